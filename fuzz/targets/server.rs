//! Slang in an editor, as a file or in a `shader!`, through every request of the language server.
#![no_main]

use std::io::{BufReader, PipeReader, PipeWriter, pipe};
use std::sync::{LazyLock, Mutex};
use std::thread;

use inslang_fuzz::{collecting, mutate_source};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const FEATURES: [&str; 10] = [
    "codeAction",
    "completion",
    "definition",
    "documentSymbol",
    "hover",
    "prepareRename",
    "references",
    "rename",
    "semanticTokens/full",
    "signatureHelp",
];

/// One server gets all inputs, as it gets all edits.
static EDITOR: LazyLock<Mutex<Editor>> = LazyLock::new(|| Mutex::new(Editor::start()));

fuzz_target!(|bytes: &[u8]| collecting("edited.slang", bytes, || edit(bytes)));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_source(data, size, max_size, seed)
});

/// The server answers a panic with an error, so it is the panic hook that notices one.
fn edit(bytes: &[u8]) {
    let mut random = fastrand::Rng::with_seed(bytes.iter().map(|&byte| u64::from(byte)).sum());
    let source = String::from_utf8_lossy(bytes);
    let (uri, text) = if random.bool() {
        ("file:///no/such/folder/a.slang", source.into_owned())
    } else {
        ("file:///no/such/folder/a.rs", format!("inslang::shader! {{ mod a {{\n{source}\n}} }}"))
    };
    let before = &text[..text.floor_char_boundary(random.usize(..=text.len()))];
    let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
    let position = json!({ "line": before.matches('\n').count(), "character": column });

    let mut editor = EDITOR.lock().unwrap();
    let document = json!({ "uri": uri, "version": 1, "languageId": "any", "text": text });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let params = json!({
        "textDocument": { "uri": uri },
        "position": position,
        "range": { "start": position, "end": position },
        "context": { "diagnostics": [], "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false },
        "newName": "renamed",
    });
    for feature in FEATURES {
        editor.request(&format!("textDocument/{feature}"), params.clone());
    }
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
}

struct Editor {
    input: PipeWriter,
    output: BufReader<PipeReader>,
}

impl Editor {
    fn start() -> Self {
        let ((requests, input), (output, replies)) = (pipe().unwrap(), pipe().unwrap());
        thread::spawn(|| inslang_language_server::serve(requests, replies).unwrap());
        let mut editor = Self { input, output: BufReader::new(output) };
        editor.request("initialize", json!({ "capabilities": {} }));
        editor
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    /// Waits for the answer.
    fn request(&mut self, method: &str, params: Value) {
        let request = Request::new(1.into(), method.into(), params);
        Message::from(request).write(&mut self.input).unwrap();
        loop {
            let message = Message::read(&mut self.output).unwrap().expect("the server goes on");
            if let Message::Response(response) = message {
                let is_malformed = |code| code == lsp_server::ErrorCode::InvalidParams as i32;
                assert!(!response.response_result.is_err_and(|error| is_malformed(error.code)));
                return;
            }
        }
    }
}
