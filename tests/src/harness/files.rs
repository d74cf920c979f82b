//! Files in memory.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use inslang_compiler::{Disk, FileSystem};

pub struct Files(pub HashMap<String, Vec<u8>>);

impl FileSystem for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path.to_str().unwrap()).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Files in memory, which hide those on the disk.
pub struct Overlay(pub HashMap<PathBuf, Vec<u8>>);

impl FileSystem for Overlay {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().map_or_else(|| Disk.read(path), Ok)
    }
}
