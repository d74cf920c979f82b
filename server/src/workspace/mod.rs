//! The open documents, and the programs that they are checked as part of.

mod document;
mod files;
mod index;
mod library;
mod program;
mod resolve;

pub use document::{Document, Span, View};
pub use index::{ENTRIES, Mention, file_stem};
pub use program::{Program, Unit};

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inslang_compiler::Options;
use inslang_compiler::analysis::FileId;
use lsp_types::{Location, TextDocumentPositionParams, Uri};

use crate::rust::{Body, Packages, package_folder};
use crate::text::{Encoding, uri};
use files::Files;
use index::{Index, Root};
use library::LibraryFolder;

/// A search for references checks many programs, which are not worth their memory afterwards.
const KEPT_PROGRAMS: usize = 256;

#[derive(Clone)]
pub struct Workspace {
    pub encoding: Encoding,
    /// The folders that the editor has open.
    pub folders: Vec<PathBuf>,
    pub library: Arc<LibraryFolder>,
    /// The options of files that no `shader!` module reaches.
    settings: Options,
    files: Files,
    open: BTreeMap<PathBuf, Opened>,

    packages: Packages,
    index: Option<Arc<Index>>,
    /// The program of each file that no `#[file]` names.
    owners: HashMap<PathBuf, Unit>,
    programs: HashMap<Unit, Arc<Program>>,
}

/// What the editor calls one of its buffers.
#[derive(Clone)]
pub struct Opened {
    pub uri: Uri,
    pub version: i32,
}

/// A cursor in Slang text.
pub struct Site {
    pub program: Arc<Program>,
    pub view: View,
    /// An offset in the view's text.
    pub offset: usize,
}

impl Site {
    pub fn file(&self) -> Option<FileId> {
        self.program.file_of(&self.view)
    }
}

impl Workspace {
    pub fn new(encoding: Encoding, folders: Vec<PathBuf>, settings: Options) -> Self {
        Self {
            encoding,
            folders,
            library: Arc::default(),
            settings,
            files: Files::default(),
            open: BTreeMap::new(),
            packages: Packages::default(),
            index: None,
            owners: HashMap::new(),
            programs: HashMap::new(),
        }
    }

    pub fn edit(&mut self, opened: Opened, text: String) {
        let path = uri::to_path(&opened.uri);
        let before = self.files.buffers.get(&path).map(module_list);
        self.files.set_buffer(&path, text);
        if before != Some(module_list(&self.files.buffers[&path])) {
            self.forget_index();
        }
        self.open.insert(path, opened);
    }

    pub fn close(&mut self, uri: &Uri) {
        let path = uri::to_path(uri);
        self.files.buffers.remove(&path);
        self.open.remove(&path);
        self.forget_index();
    }

    /// Forgets which files there are, and which programs they belong to.
    pub fn forget_index(&mut self) {
        self.index = None;
        self.owners.clear();
    }

    /// Forgets what cargo has said, and all that may rest on it.
    pub fn forget_packages(&mut self) {
        self.packages = Packages::default();
        self.programs.clear();
        self.forget_index();
    }

    pub fn has_lost_imports(&self) -> bool {
        self.programs.values().any(|program| !program.lost_imports.is_empty())
    }

    /// A copy in which some files have other texts.
    pub fn with_texts(&self, texts: impl Iterator<Item = (PathBuf, String)>) -> Self {
        let mut changed = self.clone();
        for (path, text) in texts {
            changed.files.set_buffer(&path, text);
        }
        changed
    }

    pub fn document(&self, path: &Path) -> Option<Arc<Document>> {
        self.files.document(path)
    }

    pub fn open_documents(&self) -> Vec<Arc<Document>> {
        self.open.keys().map(|path| self.files.buffers[path].clone()).collect()
    }

    pub fn version(&self, path: &Path) -> Option<i32> {
        Some(self.open.get(path)?.version)
    }

    pub fn uri(&self, path: &Path) -> Uri {
        self.open.get(path).map_or_else(|| uri::from_path(path), |opened| opened.uri.clone())
    }

    pub fn location(&self, span: &Span) -> Location {
        Location::new(self.uri(&span.document.path), span.positions(self.encoding))
    }

    pub fn index(&mut self) -> Arc<Index> {
        let index = self.index.get_or_insert_with(|| {
            let whole = |folder: &Path| Root { folder: folder.into(), is_recursive: true };
            let mut roots: Vec<Root> = self.folders.iter().map(|folder| whole(folder)).collect();
            for path in self.open.keys().filter(|path| path.is_absolute()) {
                if !roots.iter().any(|root| root.is_recursive && path.starts_with(&root.folder)) {
                    let beside = Root { folder: path.with_file_name(""), is_recursive: false };
                    roots.push(package_folder(path).map_or(beside, whole));
                }
            }
            Arc::new(Index::new(&roots, &self.files))
        });
        index.clone()
    }

    pub fn program(&mut self, unit: &Unit) -> Option<Arc<Program>> {
        if let Some(kept) = self.programs.get(unit).filter(|kept| kept.is_current(&self.files)) {
            return Some(kept.clone());
        }
        if self.programs.len() >= KEPT_PROGRAMS {
            // A module whose compilation is lost would be compiled again and again.
            self.programs
                .retain(|_, kept| kept.compiled().is_some() || Arc::strong_count(kept) > 1);
        }
        let program = Program::new(unit, &self.files, &mut self.packages, &self.settings)?;
        Some(self.programs.entry(unit.clone()).insert_entry(Arc::new(program)).get().clone())
    }

    /// The modules of a Rust file, or the programs that a shader file is checked as part of.
    pub fn programs_of(&mut self, document: &Arc<Document>) -> Vec<Arc<Program>> {
        self.units_of(document).iter().filter_map(|unit| self.program(unit)).collect()
    }

    fn units_of(&mut self, document: &Arc<Document>) -> Vec<Unit> {
        if document.is_rust() || self.library.holds(&document.path) {
            return document.shaders().map(|shader| Unit::of(&shader)).collect();
        }
        let naming = self.index().modules_naming(&document.path).to_vec();
        if !naming.is_empty() {
            return naming;
        }
        let alone = Unit::File(document.path.clone());
        // An edit may have removed the line that led here.
        if let Some(known) = self.owners.get(&document.path).cloned()
            && (known == alone || self.reaches(&known, document))
        {
            return vec![known];
        }
        // While the search runs, a file that includes itself stands alone.
        self.owners.insert(document.path.clone(), alone.clone());
        let owner = self.includer(document).unwrap_or(alone);
        self.owners.insert(document.path.clone(), owner.clone());
        vec![owner]
    }

    fn reaches(&mut self, unit: &Unit, document: &Arc<Document>) -> bool {
        let view = View::of_file(document.clone());
        self.program(unit).is_some_and(|program| program.file_of(&view).is_some())
    }

    /// A `shader!` module that reaches the file, or else a file that includes it. A header may rely
    /// on the text before it, and any file on a module's options.
    fn includer(&mut self, document: &Arc<Document>) -> Option<Unit> {
        let mut candidates = Vec::new();
        for Mention { by, is_include, .. } in self.index().mentions_of(document) {
            let units = match by {
                Unit::File(path) => self.document(path).map_or(vec![], |by| self.units_of(&by)),
                Unit::Shader { .. } => vec![by.clone()],
            };
            let is_wanted = |unit: &Unit| *is_include || matches!(unit, Unit::Shader { .. });
            candidates.extend(units.into_iter().filter(is_wanted));
        }
        candidates.sort_by_key(|unit| matches!(unit, Unit::File(_)));
        candidates.into_iter().find(|unit| self.reaches(unit, document))
    }

    /// Each stretch of Slang in a document, with a cursor at its start.
    pub fn sites(&mut self, uri: &Uri) -> Vec<Site> {
        let Some(document) = self.document(&uri::to_path(uri)) else { return Vec::new() };
        let views = self.views(&document).into_iter();
        views
            .filter_map(|(unit, view)| {
                Some(Site { program: self.program(&unit)?, view, offset: 0 })
            })
            .collect()
    }

    /// `None` in the Rust part of a file.
    pub fn site(&mut self, at: &TextDocumentPositionParams) -> Option<Site> {
        let document = self.document(&uri::to_path(&at.text_document.uri))?;
        let offset = document.offset(at.position, self.encoding);
        self.views(&document).into_iter().find_map(|(unit, view)| {
            let offset = view.offset(offset)?;
            Some(Site { program: self.program(&unit)?, view, offset })
        })
    }

    /// The inline modules of a Rust file, or the whole of any other file.
    pub fn texts(document: &Arc<Document>) -> Vec<(Unit, View)> {
        if document.is_rust() {
            let view = |shader| Some((Unit::of(&shader), View::of_body(&shader)?));
            return document.shaders().filter_map(view).collect();
        }
        vec![(Unit::File(document.path.clone()), View::of_file(document.clone()))]
    }

    /// Each text of a document, with the program that answers for it.
    fn views(&mut self, document: &Arc<Document>) -> Vec<(Unit, View)> {
        if document.is_rust() {
            return Self::texts(document);
        }
        let first = self.units_of(document).into_iter().next();
        Vec::from_iter(first.map(|unit| (unit, View::of_file(document.clone()))))
    }
}

/// The file of each `shader!` module in a document. The index holds while this stays the same.
fn module_list(document: &Arc<Document>) -> Vec<Option<PathBuf>> {
    let files = document.shaders().map(|shader| match &shader.body {
        Body::File { path, .. } => Some(path.clone()),
        Body::Inline(_) => None,
    });
    files.collect()
}
