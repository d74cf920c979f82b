//! The loop that reads messages, answers them, and publishes diagnostics when it is idle.

use std::collections::BTreeMap;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};

use crate::features::{self, Failure, diagnostics};
use crate::handshake;
use crate::text::uri;
use crate::workspace::{Opened, Program, Workspace};

/// How long typing must rest before modules are compiled in full.
const PAUSE: Duration = Duration::from_millis(250);

/// Paths and imports are followed by recursion. Untouched pages cost no memory.
const STACK_BYTES: usize = 256 << 20;

/// How the editor ended the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It asked for a shutdown first.
    Orderly,
    /// It did not, for which the protocol wants a failing exit status.
    Abrupt,
}

enum Event {
    Message(Message),
    Closed,
    Compiled,
}

enum Phase {
    Starting,
    Running(Box<Workspace>),
    ShutDown,
}

struct Server<W> {
    output: W,
    events: Sender<Event>,
    phase: Phase,
    /// Whether something has changed since diagnostics were last published.
    is_stale: bool,
    published: BTreeMap<PathBuf, Published>,
    /// The modules that are still to be compiled in full.
    uncompiled: Vec<Arc<Program>>,
    is_compiling: bool,
    /// The request to watch files, if the editor takes one and it is not yet sent.
    watch_request: Option<Request>,
}

#[derive(PartialEq)]
struct Published {
    uri: Uri,
    version: Option<i32>,
    diagnostics: Vec<Diagnostic>,
}

/// Speaks the Language Server Protocol until the editor exits or closes the input.
///
/// # Errors
///
/// Only if the output cannot be written, or no thread started. A fault in a request is an error
/// reply, and a message that cannot be read is skipped.
pub fn serve(input: impl Read + Send + 'static, output: impl Write + Send) -> io::Result<Ending> {
    let (events, inbox) = channel();
    let messages = events.clone();
    thread::Builder::new().spawn(move || read_messages(input, &messages))?;
    let run = move || {
        let server = Server {
            output,
            events,
            phase: Phase::Starting,
            is_stale: false,
            published: BTreeMap::new(),
            uncompiled: Vec::new(),
            is_compiling: false,
            watch_request: None,
        };
        server.run(&inbox)
    };
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// lsp-server's own reader ends at the first message that is not JSON.
fn read_messages(input: impl Read, events: &Sender<Event>) {
    let mut input = BufReader::new(input);
    loop {
        match catch_unwind(AssertUnwindSafe(|| Message::read(&mut input))) {
            Ok(Ok(Some(message))) => _ = events.send(Event::Message(message)),
            Ok(Err(error)) if error.kind() == ErrorKind::InvalidData => log(&error.to_string()),
            _ => break,
        }
    }
    _ = events.send(Event::Closed);
}

impl<W: Write> Server<W> {
    fn run(mut self, inbox: &Receiver<Event>) -> io::Result<Ending> {
        loop {
            let event = if self.is_stale {
                inbox.try_recv().ok()
            } else if !self.uncompiled.is_empty() && !self.is_compiling {
                inbox.recv_timeout(PAUSE).ok()
            } else {
                inbox.recv().ok()
            };
            match event {
                None if self.is_stale => self.publish()?,
                None => self.compile()?,
                Some(Event::Compiled) => (self.is_compiling, self.is_stale) = (false, true),
                Some(Event::Message(Message::Request(request))) => self.answer(request)?,
                Some(Event::Message(Message::Notification(notification)))
                    if notification.method != notification::Exit::METHOD =>
                {
                    self.notice(notification)?
                }
                Some(Event::Message(Message::Response(_))) => {}
                Some(Event::Message(Message::Notification(_)) | Event::Closed) => {
                    let is_orderly = matches!(self.phase, Phase::ShutDown);
                    return Ok(if is_orderly { Ending::Orderly } else { Ending::Abrupt });
                }
            }
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let result = guarded(|| match (&mut self.phase, &*method) {
            (Phase::Starting, request::Initialize::METHOD) => {
                let greeting = handshake::greet(params)?;
                self.phase = Phase::Running(Box::new(greeting.workspace));
                self.watch_request = greeting.watch_request;
                Ok(greeting.reply)
            }
            (Phase::Starting, _) => {
                Err(Failure::new(ErrorCode::ServerNotInitialized, "`initialize` must come first"))
            }
            (Phase::Running(_), request::Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                Ok(serde_json::Value::Null)
            }
            (Phase::Running(workspace), _) => features::answer(workspace, &method, params),
            (Phase::ShutDown, _) => {
                Err(Failure::new(ErrorCode::InvalidRequest, "the server has shut down"))
            }
        });
        self.send(match result {
            Ok(value) => Response { id, response_result: Ok(value) },
            Err(Failure { code, message }) => Response::new_err(id, code as i32, message),
        })
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let Phase::Running(workspace) = &mut self.phase else { return Ok(()) };
        match guarded(|| apply(workspace, &method, params)) {
            Ok(()) => self.is_stale |= !method.starts_with("$/"),
            Err(failure) => log(&format!("{method}: {}", failure.message)),
        }
        match self.watch_request.take() {
            Some(request) => self.send(request),
            None => Ok(()),
        }
    }

    fn publish(&mut self) -> io::Result<()> {
        self.is_stale = false;
        let Phase::Running(workspace) = &mut self.phase else { return Ok(()) };
        let Ok(report) = guarded(|| Ok(diagnostics::of_open_documents(workspace))) else {
            return Ok(());
        };
        self.uncompiled = report.uncompiled;
        let mut current = BTreeMap::new();
        for (path, diagnostics) in report.by_file {
            let (uri, version) = (workspace.uri(&path), workspace.version(&path));
            current.insert(path, Published { uri, version, diagnostics });
        }
        let mut messages = Vec::new();
        for (path, Published { uri, .. }) in &self.published {
            if current.get(path).is_none_or(|now| now.uri != *uri) {
                messages.push(PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None));
            }
        }
        for (path, now @ Published { uri, version, diagnostics }) in &current {
            if self.published.get(path) != Some(now) {
                messages.push(PublishDiagnosticsParams::new(
                    uri.clone(),
                    diagnostics.clone(),
                    *version,
                ));
            }
        }
        self.published = current;
        let method = notification::PublishDiagnostics::METHOD;
        messages
            .into_iter()
            .try_for_each(|params| self.send(Notification::new(method.into(), params)))
    }

    /// Compiling can take seconds, so it has a thread of its own.
    fn compile(&mut self) -> io::Result<()> {
        let (programs, events) = (std::mem::take(&mut self.uncompiled), self.events.clone());
        self.is_compiling = true;
        thread::Builder::new().spawn(move || {
            for program in programs {
                program.compile();
            }
            _ = events.send(Event::Compiled);
        })?;
        Ok(())
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }
}

/// Takes in a change that the editor has announced.
fn apply(
    workspace: &mut Workspace,
    method: &str,
    params: serde_json::Value,
) -> Result<(), Failure> {
    use notification::{
        DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders,
        DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
    };
    match method {
        DidOpenTextDocument::METHOD => {
            let document = parameters::<DidOpenTextDocument>(params)?.text_document;
            workspace.edit(Opened { uri: document.uri, version: document.version }, document.text);
        }
        DidChangeTextDocument::METHOD => {
            let mut params = parameters::<DidChangeTextDocument>(params)?;
            let opened =
                Opened { uri: params.text_document.uri, version: params.text_document.version };
            // The server asks for whole texts, so one lost message does no lasting harm.
            if let Some(change) = params.content_changes.pop() {
                workspace.edit(opened, change.text);
            }
        }
        DidCloseTextDocument::METHOD => {
            workspace.close(&parameters::<DidCloseTextDocument>(params)?.text_document.uri)
        }
        // Not every editor watches files, and cargo may since have fetched what was missing.
        DidSaveTextDocument::METHOD if workspace.has_lost_imports() => workspace.forget_packages(),
        DidSaveTextDocument::METHOD => workspace.forget_index(),
        DidChangeWatchedFiles::METHOD => {
            let changes = parameters::<DidChangeWatchedFiles>(params)?.changes;
            if changes.iter().any(|change| change.uri.as_str().contains("/Cargo.")) {
                workspace.forget_packages();
            }
            workspace.forget_index();
        }
        DidChangeWorkspaceFolders::METHOD => {
            let event = parameters::<DidChangeWorkspaceFolders>(params)?.event;
            for removed in &event.removed {
                workspace.folders.retain(|folder| *folder != uri::to_path(&removed.uri));
            }
            workspace.folders.extend(event.added.iter().map(|added| uri::to_path(&added.uri)));
            workspace.forget_index();
        }
        _ => {}
    }
    Ok(())
}

fn parameters<N: notification::Notification>(
    params: serde_json::Value,
) -> Result<N::Params, Failure> {
    Ok(serde_json::from_value(params)?)
}

/// Turns a panic into a failure. The panic hook has printed its message by then.
fn guarded<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let message = "this is a bug in inslang; please report it with the server's log";
        Err(Failure::new(ErrorCode::InternalError, message))
    })
}

/// Editors keep standard error as the server's log.
fn log(message: &str) {
    _ = writeln!(io::stderr(), "inslang: {message:.500}");
}
