//! The start and the end of a session, and messages that make no sense.

use inslang_language_server::Ending;
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::editor::Editor;

fn error_code(editor: &mut Editor, method: &str, params: Value) -> i32 {
    editor.try_request(method, params).unwrap_err().code
}

#[test]
fn requests_are_answered_between_initialize_and_shutdown() {
    let mut editor = Editor::connect(&[]);
    let hover = "textDocument/hover";
    assert_eq!(error_code(&mut editor, hover, json!({})), ErrorCode::ServerNotInitialized as i32);
    editor.request("initialize", json!({ "capabilities": {} }));
    editor.request("shutdown", Value::Null);
    assert_eq!(error_code(&mut editor, hover, json!({})), ErrorCode::InvalidRequest as i32);
    assert_eq!(editor.exit(), Ending::Orderly);
    assert_eq!(Editor::start(&[]).exit(), Ending::Abrupt);
}

#[test]
fn no_message_ends_the_server() {
    let mut editor = Editor::start(&[("a.slang", "static int a;")]);
    assert_eq!(error_code(&mut editor, "nonsense", json!({})), ErrorCode::MethodNotFound as i32);
    let code = error_code(&mut editor, "textDocument/hover", json!({ "position": 1 }));
    assert_eq!(code, ErrorCode::InvalidParams as i32);
    editor.notify("textDocument/didChange", json!([]));
    editor.send_bytes(b"Content-Length: 3\r\n\r\n{\xff]");
    editor.send_bytes(b"Content-Length: 2\r\n\r\n[]");

    let mut params = editor.at("a.slang", "$a;");
    params["position"] = json!({ "line": u32::MAX, "character": u32::MAX });
    assert_eq!(editor.request("textDocument/hover", params.clone()), Value::Null);
    params["textDocument"]["uri"] = editor.uri("missing.slang").into();
    assert_eq!(editor.request("textDocument/completion", params), Value::Null);
    assert!(editor.hover("a.slang", "$a;").contains("static int a"));
}

#[test]
fn deep_nests_end_in_errors() {
    let nest = "(".repeat(100_000) + &")".repeat(100_000);
    let rust = format!(
        "inslang::shader! {{ #[define(A = {nest})] mod a {{}} mod b {{ int f() {{ return {nest}; }} }} }}"
    );
    let mut editor = Editor::start(&[("lib.rs", &rust)]);
    assert_eq!(editor.diagnostics("lib.rs").len(), 2);
}
