//! Which files of the project there are, and which of them may name which.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::document::{Document, View};
use super::files::Files;
use super::program::Unit;
use crate::rust::Body;
use crate::text::lexer::is_in_word;
use crate::text::uri::canonical;

const EXTENSIONS: [&str; 5] = ["rs", "slang", "slangh", "hlsl", "hlsli"];

/// An editor may be started in a folder as large as a whole home.
pub const ENTRIES: usize = 200_000;

#[derive(Default)]
pub struct Index {
    /// The shader files, and the Rust files that have a `shader!`.
    pub paths: Vec<PathBuf>,
    pub rust_paths: Vec<PathBuf>,
    /// Whether the search gave up after [`ENTRIES`].
    pub is_partial: bool,
    folders: Vec<PathBuf>,
    /// The modules whose `#[file]` names a file.
    named: HashMap<PathBuf, Vec<Unit>>,
    /// The lines that include or import something, by the [`stem`] of what they name.
    mentions: HashMap<String, Vec<Mention>>,
}

#[derive(Clone)]
pub struct Mention {
    /// The file or the inline module that has the line.
    pub by: Unit,
    pub is_include: bool,
    /// Where the keyword stood in that Slang text, when the index was made.
    pub offset: usize,
}

/// A folder to search.
pub struct Root {
    pub folder: PathBuf,
    pub is_recursive: bool,
}

impl Index {
    pub fn new(roots: &[Root], files: &Files) -> Self {
        let mut entries = roots.iter().flat_map(|root| {
            let depth = if root.is_recursive { usize::MAX } else { 1 };
            WalkDir::new(&root.folder).max_depth(depth).into_iter().filter_entry(is_of_project)
        });
        let found = entries.by_ref().take(ENTRIES).flatten().map(DirEntry::into_path);
        let is_source = |path: &PathBuf| {
            path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found == *known))
        };
        let mut paths: Vec<PathBuf> =
            found.filter(is_source).map(|path| canonical(&path)).collect();
        paths.extend(files.buffers.keys().cloned());
        paths.sort();
        paths.dedup();

        let mut index = Self { is_partial: entries.next().is_some(), ..Self::default() };
        index.folders.extend(roots.iter().map(|root| root.folder.clone()));
        for document in paths.iter().filter_map(|path| files.document(path)) {
            for shader in document.shaders() {
                if let Body::File { path, .. } = &shader.body {
                    index.named.entry(canonical(path)).or_default().push(Unit::of(&shader));
                } else if let Some(view) = View::of_body(&shader) {
                    index.add_mentions(view.text(), &Unit::of(&shader));
                }
            }
            if document.is_rust() {
                index.rust_paths.push(document.path.clone());
            } else {
                index.add_mentions(&document.text, &Unit::File(document.path.clone()));
            }
            if !document.is_rust() || document.shaders().next().is_some() {
                index.paths.push(document.path.clone());
            }
        }
        index
    }

    /// Only checking a program shows which file a line really names, so a wrong guess does no harm.
    fn add_mentions(&mut self, text: &str, by: &Unit) {
        for (keyword, is_include) in [("include", true), ("import", false)] {
            for (at, _) in text.match_indices(keyword) {
                let rest = &text[at + keyword.len()..];
                let rest = rest.trim_start_matches([' ', '\t', '"', '<']);
                let written = rest.split(['"', '>', ';', '\r', '\n']).next().unwrap_or_default();
                let name = written.rsplit(['/', '\\']).next().unwrap_or_default();
                // In `a.b`, the stem may be either part.
                for part in name.split('.') {
                    let mention = Mention { by: by.clone(), is_include, offset: at };
                    self.mentions.entry(stem(part)).or_default().push(mention);
                }
            }
        }
    }

    /// Whether the file is part of the project, whatever its extension.
    pub fn covers(&self, file: &Path) -> bool {
        self.paths.iter().any(|path| path == file)
            || self.folders.iter().any(|folder| file.starts_with(folder))
    }

    pub fn modules_naming(&self, file: &Path) -> &[Unit] {
        self.named.get(file).map_or(&[], Vec::as_slice)
    }

    pub fn mentions_of(&self, document: &Document) -> &[Mention] {
        self.mentions.get(&file_stem(&document.path)).map_or(&[], Vec::as_slice)
    }
}

/// What every way to name a file has in common.
pub fn file_stem(path: &Path) -> String {
    stem(&path.file_prefix().unwrap_or_default().to_string_lossy())
}

/// `import a_b` finds `a-b.slang` too.
fn stem(name: &str) -> String {
    name.trim().replace(|character| !is_in_word(character), "_")
}

/// Leaves out hidden folders, and those that cargo and npm fill.
fn is_of_project(entry: &DirEntry) -> bool {
    if entry.depth() == 0 || !entry.file_type().is_dir() {
        return true;
    }
    let name = entry.file_name().to_string_lossy();
    let is_target = name == "target" && entry.path().with_file_name("Cargo.toml").exists();
    !(name.starts_with('.')
        || name == "node_modules"
        || is_target
        || entry.path().join("CACHEDIR.TAG").exists())
}
