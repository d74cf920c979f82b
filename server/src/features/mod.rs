//! The answers to requests. In the Rust part of a file each is empty, and left to rust-analyzer.

mod completion;
mod definition;
pub mod diagnostics;
pub mod highlighting;
mod hover;
mod layouts;
mod probe;
mod references;
mod rename;
mod signature_help;
mod symbols;
mod unseen;

use std::sync::LazyLock;

use inslang_compiler::analysis::Vocabulary;
use lsp_server::ErrorCode;
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentSymbolRequest, GotoDefinition, HoverRequest,
    PrepareRenameRequest, References, Rename, Request, SemanticTokensFullRequest,
    SignatureHelpRequest,
};
use lsp_types::{MarkupContent, MarkupKind};
use serde_json::Value;

use crate::workspace::Workspace;

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(inslang_compiler::vocabulary);

/// Why a request has no answer.
pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
}

impl Failure {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// The request is well-formed, but cannot be carried out. Editors show the message.
    fn refusal(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::RequestFailed, message)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::new(ErrorCode::InvalidParams, error.to_string())
    }
}

pub fn answer(workspace: &mut Workspace, method: &str, params: Value) -> Result<Value, Failure> {
    match method {
        CodeActionRequest::METHOD => {
            reply::<CodeActionRequest>(params, |asked| Ok(diagnostics::fixes(workspace, &asked)))
        }
        Completion::METHOD => {
            reply::<Completion>(params, |asked| Ok(completion::complete(workspace, &asked)))
        }
        DocumentSymbolRequest::METHOD => reply::<DocumentSymbolRequest>(params, |asked| {
            Ok(Some(symbols::list(workspace, &asked)))
        }),
        GotoDefinition::METHOD => {
            reply::<GotoDefinition>(params, |asked| definition::find(workspace, &asked))
        }
        HoverRequest::METHOD => {
            reply::<HoverRequest>(params, |asked| Ok(hover::hover(workspace, &asked)))
        }
        PrepareRenameRequest::METHOD => {
            reply::<PrepareRenameRequest>(params, |asked| rename::prepare(workspace, &asked))
        }
        References::METHOD => {
            reply::<References>(params, |asked| Ok(references::find(workspace, &asked)))
        }
        Rename::METHOD => reply::<Rename>(params, |asked| rename::rename(workspace, &asked)),
        SemanticTokensFullRequest::METHOD => reply::<SemanticTokensFullRequest>(params, |asked| {
            Ok(Some(highlighting::tokens(workspace, &asked).into()))
        }),
        SignatureHelpRequest::METHOD => reply::<SignatureHelpRequest>(params, |asked| {
            Ok(signature_help::help(workspace, &asked))
        }),
        _ => Err(Failure::new(ErrorCode::MethodNotFound, format!("unknown method `{method}`"))),
    }
}

fn reply<R: Request>(
    params: Value,
    handler: impl FnOnce(R::Params) -> Result<R::Result, Failure>,
) -> Result<Value, Failure> {
    Ok(serde_json::to_value(handler(serde_json::from_value(params)?)?)?)
}

fn markdown(value: impl Into<String>) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value: value.into() }
}

/// The vocabulary's lists are sorted.
fn is_among(words: &[String], word: &str) -> bool {
    words.binary_search_by(|known| known.as_str().cmp(word)).is_ok()
}
