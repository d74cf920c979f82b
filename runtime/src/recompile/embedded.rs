//! The files of a module as they were during the build.

use std::io;
use std::path::{Path, PathBuf};

use inslang_compiler::{FileSystem, normalize};

/// Files in the program, each under every path by which the build has reached it.
#[derive(Default)]
pub(super) struct Embedded(Vec<Entry>);

struct Entry {
    path: PathBuf,
    /// The path by which the build has read the file, which it did only once.
    identity: PathBuf,
    bytes: &'static [u8],
}

impl Embedded {
    /// Adds a file, which hides any later one of that path.
    pub fn add(&mut self, path: PathBuf, identity: PathBuf, bytes: &'static [u8]) {
        self.0.push(Entry { path, identity, bytes });
    }

    /// After a link, `..` need not undo the name before it, so the build's spelling comes first.
    fn find(&self, path: &Path) -> Option<&Entry> {
        let normal = normalize(path);
        let exact = self.0.iter().find(|entry| entry.path == path);
        exact.or_else(|| self.0.iter().find(|entry| normalize(&entry.path) == normal))
    }
}

impl FileSystem for Embedded {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.find(path).ok_or(io::ErrorKind::NotFound)?.bytes.into())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.find(path).map_or_else(|| normalize(path), |entry| entry.identity.clone())
    }
}
