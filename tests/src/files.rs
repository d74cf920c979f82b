//! Files in memory.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use inslang_compiler::FileSystem;

pub struct Files(pub HashMap<String, Vec<u8>>);

impl FileSystem for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path.to_str().unwrap()).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}
