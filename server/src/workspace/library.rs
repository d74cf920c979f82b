//! Gives the standard library files of its own, which an editor can open.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use inslang_compiler::analysis::File;
use tempfile::TempDir;

use crate::text::uri::canonical;

/// The folder is made when it is first needed, and removed when the server ends.
#[derive(Default)]
pub struct LibraryFolder(OnceLock<TempDir>);

impl LibraryFolder {
    pub fn write(&self, file: &File) -> io::Result<PathBuf> {
        let folder = match self.0.get() {
            Some(folder) => folder,
            None => {
                let folder = TempDir::with_prefix("inslang-library-")?;
                self.0.get_or_init(|| folder)
            }
        };
        let name = Path::new(file.path.file_name().unwrap_or_default()).with_extension("slang");
        let path = folder.path().join(name);
        if !path.exists() {
            fs::write(&path, &file.text)?;
            let mut permissions = path.metadata()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions)?;
        }
        Ok(path)
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.0.get().is_some_and(|folder| path.starts_with(canonical(folder.path())))
    }
}
