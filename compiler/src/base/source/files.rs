//! How the compiler reaches files.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::limits;

/// The files that a compilation can read.
pub trait FileSystem: Send + Sync {
    /// The bytes of a file. With [`io::ErrorKind::NotFound`], the search goes on in the next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A path that is the same for every way to name this file.
    fn identity(&self, path: &Path) -> PathBuf {
        normalize(path)
    }
}

/// The machine's own files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Without room to start with, a short file would take several system calls.
        let mut bytes = Vec::with_capacity(16 << 10);
        // One byte past the limit shows that it is exceeded, also for a file without an end.
        std::fs::File::open(path)?.take(limits::SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| normalize(path))
    }
}

/// Files in memory, by path.
impl FileSystem for HashMap<PathBuf, String> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let text = self.get(&normalize(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(text.clone().into_bytes())
    }
}

/// Removes `.` and `name/..` from a path, without asking the disk.
pub fn normalize(path: &Path) -> PathBuf {
    use std::path::Component::{CurDir, ParentDir};
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            CurDir => {}
            ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}
