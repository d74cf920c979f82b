//! `initialize`: what the editor offers, and what the server does.

use std::collections::BTreeMap;
use std::path::PathBuf;

use inslang_compiler::Options;
use lsp_server::Request;
use lsp_types::notification::{DidChangeWatchedFiles, Notification as _};
use lsp_types::request::{RegisterCapability, Request as _};
use lsp_types::{InitializeParams, PositionEncodingKind};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::features::{Failure, highlighting};
use crate::text::{Encoding, uri};
use crate::workspace::Workspace;

pub struct Greeting {
    pub workspace: Workspace,
    pub reply: Value,
    pub watch_request: Option<Request>,
}

/// The options of files that no `shader!` module reaches.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    include_dirs: Vec<PathBuf>,
    defines: BTreeMap<String, Value>,
}

pub fn greet(params: Value) -> Result<Greeting, Failure> {
    let params: InitializeParams = serde_json::from_value(params)?;
    #[expect(deprecated, reason = "some editors give only the root")]
    let root = params.root_uri;
    let listed = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
    let mut folders: Vec<PathBuf> =
        root.into_iter().chain(listed).map(|uri| uri::to_path(&uri)).collect();
    folders.dedup();

    let settings: Settings =
        params.initialization_options.map_or(Ok(Settings::default()), serde_json::from_value)?;
    let base =
        folders.first().cloned().unwrap_or_else(|| std::env::current_dir().unwrap_or_default());
    let define = |(name, value): (String, Value)| match value {
        Value::String(text) => (name, text),
        other => (name, other.to_string()),
    };
    let options = Options::default()
        .with_include_dirs(settings.include_dirs.iter().map(|folder| base.join(folder)).collect())
        .with_defines(settings.defines.into_iter().map(define).collect());

    let offered = params.capabilities.general.and_then(|general| general.position_encodings);
    let (encoding, kind) = if offered.unwrap_or_default().contains(&PositionEncodingKind::UTF8) {
        (Encoding::Utf8, PositionEncodingKind::UTF8)
    } else {
        (Encoding::Utf16, PositionEncodingKind::UTF16)
    };
    let watching = params.capabilities.workspace.and_then(|offer| offer.did_change_watched_files);
    let can_watch = watching.is_some_and(|offer| offer.dynamic_registration == Some(true));
    Ok(Greeting {
        workspace: Workspace::new(encoding, folders, options),
        reply: reply(&kind),
        watch_request: if can_watch { Some(watch_request()) } else { None },
    })
}

fn reply(encoding: &PositionEncodingKind) -> Value {
    json!({
        "serverInfo": { "name": "inslang", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": encoding,
            "textDocumentSync": {
                "openClose": true,
                "change": lsp_types::TextDocumentSyncKind::FULL,
                "save": true,
            },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "completionProvider": { "triggerCharacters": [".", ":", "["] },
            "definitionProvider": true,
            "documentSymbolProvider": { "label": "Slang" },
            "hoverProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "semanticTokensProvider": { "legend": highlighting::legend(), "full": true },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
    })
}

fn watch_request() -> Request {
    let patterns = ["**/*.{rs,slang,slangh,hlsl,hlsli,h,inslang-module}", "**/Cargo.{toml,lock}"];
    let registration = json!({
        "id": "files",
        "method": DidChangeWatchedFiles::METHOD,
        "registerOptions": { "watchers": patterns.map(|pattern| json!({ "globPattern": pattern })) },
    });
    Request::new(
        0.into(),
        RegisterCapability::METHOD.into(),
        json!({ "registrations": [registration] }),
    )
}
