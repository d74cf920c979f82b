//! An editor that has this workspace open in the real rust-analyzer.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{env, thread};

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

/// Only a server that hangs takes this long, though it may have to build the macro.
const PATIENCE: Duration = Duration::from_secs(1200);

pub fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().into()
}

fn uri(path: &str) -> String {
    let path = workspace().join(path).to_str().unwrap().replace('\\', "/");
    format!("file:///{}", path.trim_start_matches('/').replace('%', "%25").replace(' ', "%20"))
}

pub struct Editor {
    server: Child,
    messages: Receiver<Message>,
    /// Numbers both requests and versions.
    clock: i32,
    /// The URI and the text of the one open buffer.
    uri: String,
    pub text: String,
}

impl Editor {
    /// Starts `$RUST_ANALYZER`, or else the one on the `PATH`, and waits until it has loaded all.
    pub fn start() -> Self {
        let mut server = Command::new(env::var("RUST_ANALYZER").unwrap_or("rust-analyzer".into()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("rust-analyzer starts; scripts/test-rust-analyzer installs it");
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), channel());
        thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let mut editor =
            Self { server, messages, clock: 0, uri: String::new(), text: String::new() };
        // No setting concerns macros. Two spare work, and one finds unknown names and fields too.
        let settings = json!({
            "checkOnSave": false,
            "cachePriming": { "enable": false },
            "diagnostics": { "experimental": { "enable": true } },
        });
        let capabilities = json!({
            "general": { "positionEncodings": ["utf-8"] },
            "textDocument": { "diagnostic": {} },
            "experimental": { "serverStatusNotification": true },
        });
        editor.request(
            "initialize",
            json!({ "rootUri": uri(""), "capabilities": capabilities, "initializationOptions": settings }),
        );
        editor.notify("initialized", json!({}));
        loop {
            if let Message::Notification(Notification { method, params }) = editor.receive()
                && method == "experimental/serverStatus"
                && params["quiescent"] == true
            {
                assert_eq!(params["health"], "ok", "{params}");
                return editor;
            }
        }
    }

    /// Makes this the unsaved text of a file, and closes any other.
    pub fn show(&mut self, path: &str, text: &str) {
        self.clock += 1;
        let (uri, version) = (uri(path), self.clock);
        if uri == self.uri {
            let document = json!({ "uri": uri, "version": version });
            let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            self.notify("textDocument/didChange", params);
        } else {
            if !self.uri.is_empty() {
                self.notify(
                    "textDocument/didClose",
                    json!({ "textDocument": { "uri": self.uri } }),
                );
            }
            let document =
                json!({ "uri": uri, "version": version, "languageId": "rust", "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        }
        (self.uri, self.text) = (uri, text.into());
    }

    /// Each error, as the text that it marks and its message.
    pub fn errors(&mut self) -> Vec<String> {
        let params = json!({ "textDocument": { "uri": self.uri } });
        let report = self.request("textDocument/diagnostic", params);
        let errors =
            report["items"].as_array().unwrap().iter().filter(|item| item["severity"] == 1);
        let describe = |error: &Value| {
            let [start, end] = ["start", "end"].map(|side| self.offset(&error["range"][side]));
            let marked = self.text[start..end].lines().next().unwrap_or_default();
            format!("{marked}: {}", error["message"].as_str().unwrap())
        };
        errors.map(describe).collect()
    }

    pub fn hover(&mut self, offset: usize) -> String {
        let hover = self.request_at("textDocument/hover", offset);
        hover["contents"]["value"].as_str().unwrap_or_default().into()
    }

    /// The offset of the one definition of what stands at an offset. The call of the macro that has
    /// generated it may follow.
    pub fn definition(&mut self, offset: usize) -> usize {
        let places = self.request_at("textDocument/definition", offset);
        let starts = places.as_array().unwrap().iter().map(|place| {
            assert_eq!(place["uri"], self.uri);
            self.offset(&place["range"]["start"])
        });
        match Vec::from_iter(starts)[..] {
            [start] => start,
            [start, call] if self.text[call..].starts_with("inslang::shader!") => start,
            _ => panic!("not one place: {places}"),
        }
    }

    /// Whether the server declines to start a rename at an offset.
    pub fn refuses_rename(&mut self, offset: usize) -> bool {
        self.try_request("textDocument/prepareRename", self.position(offset)).is_err()
    }

    pub fn completions(&mut self, offset: usize) -> Vec<String> {
        let list = self.request_at("textDocument/completion", offset);
        let items = list["items"].as_array().unwrap();
        items.iter().map(|item| item["label"].as_str().unwrap().into()).collect()
    }

    fn offset(&self, position: &Value) -> usize {
        let [line, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        self.text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column
    }

    fn position(&self, offset: usize) -> Value {
        let lines = Vec::from_iter(self.text[..offset].split('\n'));
        let position =
            json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].len() });
        json!({ "textDocument": { "uri": self.uri }, "position": position })
    }

    fn request_at(&mut self, method: &str, offset: usize) -> Value {
        self.request(method, self.position(offset))
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    fn try_request(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        /// The errors that ask for another try: `ContentModified` and `ServerCancelled`.
        const RETRY: [i64; 2] = [-32801, -32802];

        self.clock += 1;
        self.send(Request::new(self.clock.into(), method.into(), &params).into());
        loop {
            let Message::Response(response) = self.receive() else { continue };
            let mut response = serde_json::to_value(response).unwrap();
            return match response["error"]["code"].as_i64() {
                None => Ok(response["result"].take()),
                Some(code) if RETRY.contains(&code) => self.try_request(method, params),
                Some(_) => Err(response["error"].take()),
            };
        }
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = self.messages.recv_timeout(PATIENCE).expect("rust-analyzer answers");
        if let Message::Request(request) = &message {
            self.send(Response::new_ok(request.id.clone(), ()).into());
        }
        message
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
