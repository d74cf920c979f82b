//! Watches the files of the modules in use, and compiles a module again when one changes.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::Duration;

use inslang_compiler::{Disk, FileSystem};
use notify::{RecursiveMode, Watcher};

use super::{Program, Recipe};
use crate::sync::lock;

/// A save is several events, between which the file may be missing or half written.
const SETTLING: Duration = Duration::from_millis(40);

/// A watch ends with its folder, as on a switch of branches, and nothing tells when that is back.
const RECHECK: Duration = Duration::from_millis(500);

static EDITS: AtomicU64 = AtomicU64::new(0);
/// The last good edit of each module that has had one.
static PROGRAMS: Mutex<Vec<Program>> = Mutex::new(Vec::new());
static THREAD: LazyLock<Sender<Message>> = LazyLock::new(|| {
    let (sender, receiver) = channel();
    let events = sender.clone();
    std::thread::spawn(move || {
        let Err(error) = run(events, &receiver);
        eprintln!("inslang: cannot watch shader files: {error}");
    });
    sender
});

enum Message {
    Watch(&'static Recipe),
    FolderChanged,
}

/// Starts to watch these modules, and tells whether any of them has files on this machine.
pub(crate) fn start(recipes: impl Iterator<Item = &'static Recipe>) -> bool {
    let mut is_watching = false;
    for recipe in recipes {
        if recipe.watched_files().next().is_some() {
            is_watching |= THREAD.send(Message::Watch(recipe)).is_ok();
        }
    }
    is_watching
}

/// A count that grows with each good edit of any module.
pub(crate) fn edits() -> u64 {
    EDITS.load(Ordering::Acquire)
}

/// The last good edit of each module that has had one. No edit lands while the guard lives.
pub(crate) fn programs() -> MutexGuard<'static, Vec<Program>> {
    lock(&PROGRAMS)
}

fn run(events: Sender<Message>, messages: &Receiver<Message>) -> notify::Result<Infallible> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Reading the files is an event too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            _ = events.send(Message::FolderChanged);
        }
    })?;
    let mut modules = Vec::<Module>::new();
    // The watcher holds a sender, so the channel never closes.
    loop {
        let first = messages.recv_timeout(RECHECK).ok();
        std::thread::sleep(SETTLING);
        for message in first.into_iter().chain(messages.try_iter()) {
            if let Message::Watch(recipe) = message
                && modules.iter().all(|module| module.recipe != recipe)
            {
                let files = recipe.watched_files().map(|(path, bytes)| (path, Some(bytes.into())));
                modules.push(Module { recipe, files: files.collect() });
            }
        }
        for module in &mut modules {
            // Watching comes before comparing, so that no edit falls between the two.
            loop {
                module.watch_folders(&mut watcher);
                if !module.has_changed() {
                    break;
                }
                module.reload();
            }
        }
    }
}

/// The contents of each file that a compilation has asked for, or `None` if there was none.
type Snapshot = HashMap<PathBuf, Option<Vec<u8>>>;

struct Module {
    recipe: &'static Recipe,
    files: Snapshot,
}

impl Module {
    /// An editor that saves by renaming replaces the file, so a watch on that would be lost.
    fn watch_folders(&self, watcher: &mut impl Watcher) {
        for file in self.files.keys().flat_map(|path| [path.clone(), Disk.identity(path)]) {
            // A folder on the search path need not exist, nor need any once the program is
            // installed.
            if let Some(folder) = file.parent() {
                _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
    }

    fn has_changed(&self) -> bool {
        self.files.iter().any(|(path, old)| Disk.read(path).ok() != *old)
    }

    fn reload(&mut self) {
        // A save may be under way, or the program installed without its shaders.
        let is_only_lacking = self
            .files
            .iter()
            .all(|(path, old)| Disk.read(path).ok().is_none_or(|new| Some(new) == *old));
        let (recipe, files) = (self.recipe, Arc::new(Recorder::default()));
        let program = recipe
            .compile(recipe.all_options(), Some(files.clone()))
            .map_err(|error| error.to_string());
        let snapshot = std::mem::take(&mut *lock(&files.0));
        // An error may have kept the compiler from reaching files that still matter.
        if program.is_ok() {
            self.files.clear();
        }
        for (path, bytes) in &mut self.files {
            *bytes = Disk.read(path).ok();
        }
        self.files.extend(snapshot);

        let program = program.and_then(|program| {
            for contract in recipe.contracts().map_err(|error| error.to_string())?.iter() {
                if let Err(misfit) = program.fulfilling(contract) {
                    return Err(format!(
                        "error: {misfit}; build the program again for this change"
                    ));
                }
            }
            Ok(program)
        });
        match program {
            Ok(program) => {
                let warnings: String =
                    program.warnings.iter().map(|warning| format!("{warning}\n")).collect();
                let mut programs = lock(&PROGRAMS);
                programs.retain(|old| old.recipe != recipe);
                programs.push(program);
                EDITS.fetch_add(1, Ordering::Release);
                eprintln!("{warnings}inslang: reloaded {recipe}");
            }
            Err(_) if is_only_lacking => {}
            Err(error) => {
                eprintln!("{error}\ninslang: kept the last good version of {recipe}")
            }
        }
    }
}

/// The disk, with a note of all that is read.
#[derive(Default)]
struct Recorder(Mutex<Snapshot>);

impl FileSystem for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = Disk.read(path);
        lock(&self.0).insert(path.into(), bytes.as_ref().ok().cloned());
        bytes
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}
