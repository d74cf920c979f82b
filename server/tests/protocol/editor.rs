//! An editor with a project of its own, which talks to the server through pipes.

use std::collections::HashMap;
use std::fs;
use std::io::{BufReader, PipeWriter, Write, pipe};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use inslang_language_server::{Ending, serve};
use lsp_server::{Message, Notification, Request, ResponseError};
use percent_encoding::{CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub root: PathBuf,
    pub capabilities: Value,
    pub requests_from_server: Vec<Request>,
    input: PipeWriter,
    messages: Receiver<Message>,
    server: JoinHandle<Ending>,
    buffers: HashMap<String, String>,
    /// The latest `publishDiagnostics` of each URI.
    published: HashMap<String, Value>,
    /// Numbers both requests and versions.
    clock: i32,
    _folder: TempDir,
}

impl Editor {
    pub fn start(files: &[(&str, &str)]) -> Self {
        Self::start_with(files, json!({ "capabilities": {} }))
    }

    pub fn start_with(files: &[(&str, &str)], mut params: Value) -> Self {
        let mut editor = Self::connect(files);
        params["rootUri"] = editor.uri("").into();
        editor.capabilities = editor.request("initialize", params)["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn connect(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::with_prefix("my shäders ").unwrap();
        let ((requests, input), (output, replies)) = (pipe().unwrap(), pipe().unwrap());
        let (sender, messages) = channel();
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            while let Some(message) = Message::read(&mut output).unwrap() {
                _ = sender.send(message);
            }
        });
        let editor = Self {
            root: dunce::canonicalize(folder.path()).unwrap(),
            capabilities: Value::Null,
            requests_from_server: Vec::new(),
            input,
            messages,
            server: thread::spawn(|| serve(requests, replies).unwrap()),
            buffers: HashMap::new(),
            published: HashMap::new(),
            clock: 0,
            _folder: folder,
        };
        for (name, text) in files {
            editor.write(name, text);
        }
        editor
    }

    pub fn exit(mut self) -> Ending {
        self.notify("exit", Value::Null);
        self.server.join().unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn uri(&self, name: &str) -> String {
        if name.starts_with("untitled:") {
            return name.into();
        }
        let path = self.root.join(name).to_str().unwrap().replace('\\', "/");
        const ESCAPED: &percent_encoding::AsciiSet = &CONTROLS.add(b' ');
        format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
    }

    /// The path from the project's folder, or else the whole path.
    pub fn name(&self, uri: &str) -> String {
        let whole = uri.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" });
        let decoded = |path| percent_decode_str(path).decode_utf8().unwrap().into_owned();
        uri.strip_prefix(&self.uri("")).or(whole).map_or(uri.into(), decoded)
    }

    pub fn text(&self, name: &str) -> String {
        let saved = || fs::read_to_string(self.root.join(name)).unwrap();
        self.buffers.get(name).cloned().unwrap_or_else(saved)
    }

    pub fn open(&mut self, name: &str) {
        self.set_text(name, &self.text(name));
    }

    /// Changes the buffer, and not the file.
    pub fn set_text(&mut self, name: &str, text: &str) {
        self.clock += 1;
        let mut document = json!({ "uri": self.uri(name), "version": self.clock });
        if self.buffers.insert(name.into(), text.into()).is_some() {
            let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", params);
        } else {
            (document["text"], document["languageId"]) = (text.into(), "any".into());
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
    }

    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        assert!(text.contains(old), "no `{old}` in:\n{text}");
        self.set_text(name, &text.replacen(old, new, 1));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.notify("textDocument/didClose", self.document(name));
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.clock += 1;
        let request = Request::new(self.clock.into(), method.into(), params);
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            if let Some(response) = self.receive() {
                assert_eq!(response.id, self.clock.into());
                return response.response_result;
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    fn receive(&mut self) -> Option<lsp_server::Response> {
        match self.messages.recv_timeout(PATIENCE).expect("the server sends nothing more") {
            Message::Response(response) => return Some(response),
            Message::Request(request) => self.requests_from_server.push(request),
            Message::Notification(Notification { params, .. }) => {
                self.published.insert(params["uri"].as_str().unwrap().into(), params);
            }
        }
        None
    }

    pub fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    /// A cursor is a piece of the file's text, with `$` where the cursor stands.
    pub fn at(&self, name: &str, cursor: &str) -> Value {
        let text = self.text(name);
        let start = text.find(&cursor.replace('$', ""));
        let start = start.unwrap_or_else(|| panic!("no `{cursor}` in:\n{text}"));
        self.at_offset(name, start + cursor.find('$').unwrap())
    }

    pub fn at_offset(&self, name: &str, offset: usize) -> Value {
        let text = self.text(name);
        let line = text[..offset].rsplit('\n').next().unwrap();
        let character = if self.counts_bytes() { line.len() } else { line.encode_utf16().count() };
        let position =
            json!({ "line": text[..offset].matches('\n').count(), "character": character });
        json!({ "textDocument": { "uri": self.uri(name) }, "position": position })
    }

    fn counts_bytes(&self) -> bool {
        self.capabilities["positionEncoding"] == "utf-8"
    }

    pub fn ask(&mut self, feature: &str, name: &str, cursor: &str) -> Value {
        self.request(&format!("textDocument/{feature}"), self.at(name, cursor))
    }

    fn offset(&self, text: &str, position: &Value) -> usize {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        if self.counts_bytes() {
            return start + column;
        }
        let units: Vec<u16> =
            text[start..].trim_start_matches('\u{feff}').encode_utf16().take(column).collect();
        let mark = if start == 0 && text.starts_with('\u{feff}') { 3 } else { 0 };
        start + mark + String::from_utf16(&units).unwrap().len()
    }

    pub fn text_in(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[self.offset(&text, &range["start"])..self.offset(&text, &range["end"])].into()
    }

    /// The file's name, and the text from the start of the location to the end of its line.
    pub fn show(&self, location: &Value) -> String {
        let name = self.name(location["uri"].as_str().unwrap());
        let text = self.text(&name);
        let rest = &text[self.offset(&text, &location["range"]["start"])..];
        format!("{name}: {}", rest.lines().next().unwrap_or_default())
    }

    pub fn definition(&mut self, name: &str, cursor: &str) -> String {
        let location = self.ask("definition", name, cursor);
        if location.is_null() { String::new() } else { self.show(&location) }
    }

    pub fn hover(&mut self, name: &str, cursor: &str) -> String {
        self.ask("hover", name, cursor)["contents"]["value"].as_str().unwrap_or_default().into()
    }

    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = self.name(uri);
            let mut text = self.text(&name);
            for edit in list(edits).iter().rev() {
                let [start, end] =
                    ["start", "end"].map(|key| self.offset(&text, &edit["range"][key]));
                text.replace_range(start..end, edit["newText"].as_str().unwrap());
            }
            self.set_text(&name, &text);
        }
    }

    /// Touches an open file, and waits for the diagnostics of that version.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.open(name);
        self.diagnostics_of_last_edit(name)
    }

    pub fn diagnostics_of_last_edit(&mut self, name: &str) -> Vec<Value> {
        let version = self.clock;
        self.wait_until(name, |published| published["version"] == version)
    }

    /// Waits until what is published for a file, open or not, meets a condition.
    pub fn wait_until(&mut self, name: &str, is_met: impl Fn(&Value) -> bool) -> Vec<Value> {
        let uri = self.uri(name);
        while !self.published.get(&uri).is_some_and(&is_met) {
            self.receive();
        }
        list(&self.published[&uri]["diagnostics"]).to_vec()
    }

    /// Each diagnostic as its code and the text that it marks.
    pub fn problems(&mut self, name: &str) -> Vec<String> {
        let show = |editor: &Self, found: &Value| {
            let code = found["code"].as_str().unwrap_or("option");
            format!("{code} {}", editor.text_in(name, &found["range"]))
        };
        self.diagnostics(name).iter().map(|found| show(self, found)).collect()
    }
}

/// `null` is an empty list.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
