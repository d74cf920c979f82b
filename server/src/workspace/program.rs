//! One module with all that it imports, as the compiler is given it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use inslang_compiler::analysis::{Analysis, Completion, FileId, Place};
use inslang_compiler::{
    Compilation, Location, Options, Origin, Source, SourceModule, analyze, compile, complete,
};

use super::document::{ShaderRef, Span, View};
use super::files::{Files, Reader};
use super::resolve::Resolver;
use crate::rust::{Body, Packages};

/// Names a program, across edits.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Unit {
    /// A file that no `shader!` module reaches.
    File(PathBuf),
    Shader {
        rust_file: PathBuf,
        index: usize,
    },
}

impl Unit {
    pub fn of(shader: &ShaderRef) -> Self {
        Self::Shader { rust_file: shader.document.path.clone(), index: shader.index }
    }
}

pub struct Program {
    pub unit: Unit,
    /// The main module, if it stands in a `shader!`.
    pub shader: Option<ShaderRef>,
    pub options: Options,
    /// The names of the imports whose Rust paths lead to no source.
    pub lost_imports: Vec<String>,
    source: Source,
    /// The inline modules, by the paths that the compiler knows them by.
    inline: HashMap<PathBuf, View>,
    reader: Arc<Reader>,
    analysis: OnceLock<Analysis>,
    compilation: OnceLock<Compilation>,
}

impl Program {
    /// A file is checked under `settings`, and a `shader!` module under its own options.
    pub fn new(
        unit: &Unit,
        files: &Files,
        packages: &mut Packages,
        settings: &Options,
    ) -> Option<Self> {
        let reader = Arc::new(Reader::new(files.clone()));
        let mut gathered = Gathered::default();
        let (shader, main) = match unit {
            Unit::File(path) => {
                (None, SourceModule::new(Source::File(path.clone()), settings.clone()))
            }
            Unit::Shader { rust_file, index } => {
                let shader = reader.document(rust_file)?.shaders().nth(*index)?;
                let main =
                    gathered.module(&shader, &mut Resolver::new(&reader, packages, rust_file));
                (Some(shader), main)
            }
        };
        Some(Self {
            unit: unit.clone(),
            shader,
            options: main.options,
            lost_imports: gathered.lost_imports,
            source: main.source,
            inline: gathered.inline,
            reader,
            analysis: OnceLock::new(),
            compilation: OnceLock::new(),
        })
    }

    /// Until the program is analyzed, it is not known which files it depends on.
    pub fn is_current(&self, files: &Files) -> bool {
        self.analysis.get().is_some() && self.reader.is_current(files)
    }

    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| match &self.source {
            Source::File(path) if path.extension().is_some_and(|ending| ending == "spv") => {
                Analysis::default()
            }
            source => analyze(source, &self.options, self.reader.clone()),
        })
    }

    /// Runs the whole compiler, or waits for the thread that does.
    pub fn compile(&self) -> &Compilation {
        self.compilation.get_or_init(|| compile(&self.source, &self.options, self.reader.clone()))
    }

    pub fn compiled(&self) -> Option<&Compilation> {
        self.compilation.get()
    }

    /// Completes at the cursor in `text`, which stands in for a file or for the main module's body.
    pub fn complete(&self, view: &View, text: String) -> Option<Completion> {
        let mut files = self.reader.files.clone();
        let source = match &self.source {
            Source::Text { path, .. } if view.shader().is_some() => {
                Source::Text { path: path.clone(), text }
            }
            source => {
                files.set_buffer(&view.document.path, text);
                source.clone()
            }
        };
        complete(&source, &self.options, Arc::new(Reader::new(files)))
    }

    /// The user's text that the compiler knows by this path.
    fn view(&self, origin: Origin, path: &Path) -> Option<View> {
        // A module that comes with the compiler has a relative path.
        let is_users = origin == Origin::Root || origin == Origin::File && path.is_absolute();
        if !is_users {
            return None;
        }
        self.inline.get(path).cloned().or_else(|| self.reader.document(path).map(View::of_file))
    }

    pub fn view_of(&self, file: FileId) -> Option<View> {
        let file = &self.analysis()[file];
        self.view(file.origin, &file.path)
    }

    /// Each of the user's texts in the analysis.
    pub fn views(&self) -> impl Iterator<Item = (FileId, View)> {
        self.analysis().files().filter_map(|(file, _)| Some((file, self.view_of(file)?)))
    }

    pub fn file_of(&self, view: &View) -> Option<FileId> {
        self.views().find(|(_, known)| known == view).map(|(file, _)| file)
    }

    /// `None` where the place is not in the user's text.
    pub fn span(&self, place: &Place) -> Option<Span> {
        Some(self.view_of(place.file)?.span(&place.range))
    }

    pub fn locate(&self, location: &Location) -> Option<Span> {
        let path = location.renamed_from.as_ref().unwrap_or(&location.file);
        Some(self.view(location.origin, path)?.span(&location.range))
    }

    /// Where to report what concerns no text.
    pub fn anchor(&self) -> Option<Span> {
        let Some(shader) = &self.shader else {
            let Unit::File(path) = &self.unit else { return None };
            return Some(Span { document: self.reader.document(path)?, range: 0..0 });
        };
        Some(shader.span(match &shader.body {
            Body::File { written, .. } => written,
            Body::Inline(_) => &shader.name_range,
        }))
    }
}

/// The `shader!` modules that one program reaches.
#[derive(Default)]
struct Gathered {
    /// `None` for a module whose imports are being gathered, which ends a cycle.
    modules: HashMap<Unit, Option<Arc<SourceModule>>>,
    inline: HashMap<PathBuf, View>,
    lost_imports: Vec<String>,
}

impl Gathered {
    fn module(&mut self, shader: &ShaderRef, resolver: &mut Resolver) -> SourceModule {
        let number = self.modules.len();
        self.modules.insert(Unit::of(shader), None);
        let mut options = shader.options.clone();
        for import in &shader.imports {
            let imported = resolver.shader(shader, &import.path);
            match imported.and_then(|imported| self.import(&imported, resolver)) {
                Some(module) => options.source_modules.push((import.name.clone(), module)),
                None => self.lost_imports.push(import.name.clone()),
            }
        }
        let source = match &shader.body {
            Body::File { path, .. } => Source::File(path.clone()),
            Body::Inline(excerpt) => {
                // The stem is the module's name, and the number keeps namesakes apart.
                let name = format!("{}.inline{number}", shader.name);
                let path = shader.document.crate_folder().join(name);
                self.inline.extend(View::of_body(shader).map(|view| (path.clone(), view)));
                Source::Text { path, text: excerpt.text.clone() }
            }
        };
        SourceModule::new(source, options)
    }

    fn import(&mut self, shader: &ShaderRef, resolver: &mut Resolver) -> Option<Arc<SourceModule>> {
        if let Some(known) = self.modules.get(&Unit::of(shader)) {
            return known.clone();
        }
        let module = Arc::new(self.module(shader, resolver));
        self.modules.insert(Unit::of(shader), Some(module.clone()));
        Some(module)
    }
}
