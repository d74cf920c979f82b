//! The editor's buffers, laid over the disk.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use inslang_compiler::{Disk, FileSystem};

use super::document::Document;
use crate::text::uri::canonical;

/// A clone keeps the buffers as they are now.
#[derive(Clone, Default)]
pub struct Files {
    pub buffers: HashMap<PathBuf, Arc<Document>>,
    saved: Arc<Mutex<HashMap<PathBuf, Saved>>>,
}

struct Saved {
    stamp: Stamp,
    document: Arc<Document>,
}

#[derive(PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    len: u64,
}

impl Files {
    pub fn set_buffer(&mut self, path: &Path, text: String) {
        self.buffers.insert(path.into(), Document::new(path.into(), text));
    }

    /// The result is the same allocation for as long as the file is unchanged.
    pub fn document(&self, path: &Path) -> Option<Arc<Document>> {
        let path = canonical(path);
        if let Some(buffer) = self.buffers.get(&path) {
            return Some(buffer.clone());
        }
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        let stamp = Stamp { modified: metadata.modified().ok(), len: metadata.len() };
        if let Some(saved) = lock(&self.saved).get(&path).filter(|saved| saved.stamp == stamp) {
            return Some(saved.document.clone());
        }
        let text = String::from_utf8_lossy(&Disk.read(&path).ok()?).into_owned();
        let document = Document::new(path.clone(), text);
        lock(&self.saved).insert(path, Saved { stamp, document: document.clone() });
        Some(document)
    }
}

/// Reads files for one program, and remembers what it saw, missing files included.
pub struct Reader {
    pub files: Files,
    seen: Mutex<HashMap<PathBuf, Option<Arc<Document>>>>,
}

impl Reader {
    pub fn new(files: Files) -> Self {
        Self { files, seen: Mutex::default() }
    }

    pub fn document(&self, path: &Path) -> Option<Arc<Document>> {
        lock(&self.seen).entry(path.into()).or_insert_with(|| self.files.document(path)).clone()
    }

    /// Whether reading the same paths now would give the same texts.
    pub fn is_current(&self, files: &Files) -> bool {
        let address = |document: &Option<Arc<Document>>| document.as_ref().map(Arc::as_ptr);
        lock(&self.seen).iter().all(|(path, seen)| address(seen) == address(&files.document(path)))
    }
}

impl FileSystem for Reader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.document(path) {
            Some(document) if self.files.buffers.contains_key(&document.path) => {
                Ok(document.text.clone().into_bytes())
            }
            // Reading a pipe or a terminal might never end.
            None if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) => {
                Err(io::Error::other("it is no regular file"))
            }
            // The file may be binary.
            _ => Disk.read(path),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        canonical(path)
    }
}

/// These maps are whole between any two calls, so a panic in some request does them no harm.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
