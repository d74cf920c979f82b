//! Finding files and decoding them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Session;
use crate::base::Name;
use crate::base::diagnostic::{Code, Report};
use crate::base::limits;
use crate::base::options::{Language, Options, SourceModule};
use crate::base::source::{Origin, Source, SourceId, Span};

/// The modules that come with the compiler, by their paths.
const SHIPPED: [(&str, &str); 2] = [
    ("glsl", include_str!("../../../modules/glsl.slang")),
    ("inslang/training", include_str!("../../../modules/inslang/training.slang")),
];

const BINARY_EXTENSION: &str = "inslang-module";

/// How an import names a module.
#[derive(Clone, Debug)]
pub(crate) enum ModulePath {
    Dotted(Vec<Name>),
    Quoted(Name),
}

/// What an import leads to.
pub(crate) enum ModuleFile {
    Source(SourceId),
    /// The bytes, and what to call them in errors.
    Binary(std::rc::Rc<[u8]>, String),
}

/// Why a file was not loaded.
enum Failure {
    /// There is no such file, so the search may go on.
    Missing,
    /// The file cannot be used, and an error says why.
    Reported,
}

impl Session {
    /// What an `import` or `__include` at `span` names: a module that the options supply, else
    /// source, else a binary module, else one that comes with the compiler. The same source always has the same id. Reports why if there is
    /// none.
    pub fn load_module(&mut self, path: &ModulePath, span: Span) -> Option<ModuleFile> {
        let (written, file) = (self.spell_path(path, "."), self.spell_path(path, "/"));
        if let Some(module) = self.source_module(path) {
            return match &module.source {
                Source::Text { path, text } => {
                    self.load_text(path.clone(), text).map(ModuleFile::Source)
                }
                file => self.load_source(file, Origin::File),
            };
        }
        if let Some((_, bytes)) = self.options.modules.iter().find(|(name, _)| *name == written) {
            return Some(ModuleFile::Binary(bytes[..].into(), written));
        }
        let stem = file.strip_suffix(".slang").unwrap_or(&file);
        let mut stems = vec![stem.to_owned(), stem.replace('_', "-")];
        stems.dedup();
        let spellings =
            |ending| stems.iter().map(|stem| format!("{stem}.{ending}")).collect::<Vec<_>>();
        let (sources, binaries) = (
            self.candidates(&spellings("slang"), span),
            self.candidates(&spellings(BINARY_EXTENSION), span),
        );
        match self.load_first(&sources, span) {
            Err(Failure::Missing) => {}
            found => return found.ok().map(ModuleFile::Source),
        }
        for candidate in &binaries {
            match self.load_binary(candidate, span) {
                Err(Failure::Missing) => {}
                found => return found.ok(),
            }
        }
        if let Some(&(_, text)) = SHIPPED.iter().find(|&&(path, _)| path == stem) {
            return self.load_text(format!("{stem}.slang").into(), text).map(ModuleFile::Source);
        }
        self.report_missing(Code::ModuleNotFound, span, &format!("module `{written}`"), &sources)
            .about(written);
        None
    }

    fn spell_path(&self, path: &ModulePath, separator: &str) -> String {
        match path {
            ModulePath::Quoted(text) => self.names[*text].to_owned(),
            ModulePath::Dotted(parts) => {
                parts.iter().map(|&part| &self.names[part]).collect::<Vec<_>>().join(separator)
            }
        }
    }

    fn source_module(&self, path: &ModulePath) -> Option<Arc<SourceModule>> {
        let mut modules = self.options.source_modules.iter();
        let (_, module) = modules.find(|(name, _)| *name == self.spell_path(path, "."))?;
        Some(module.clone())
    }

    /// Puts the options of an imported module in force, if it has any of its own. It then gives the
    /// importer's, which the caller must put back once the module is read.
    pub fn enter_module(&mut self, path: &ModulePath) -> Option<Options> {
        let stated = self.source_module(path)?.options.clone();
        let own = Options {
            defines: stated.defines,
            include_dirs: stated.include_dirs,
            modules: stated.modules,
            source_modules: stated.source_modules,
            language: stated.language,
            language_version: stated.language_version,
            disable_short_circuit: stated.disable_short_circuit,
            ..self.options.clone()
        };
        Some(std::mem::replace(&mut self.options, own))
    }

    /// Whether the module in this file has HLSL's rules.
    pub fn is_hlsl(&self, source: SourceId) -> bool {
        let file = &self.sources[source];
        self.options.language_of(&file.path, file.origin == Origin::Root) == Language::Hlsl
    }

    /// Notes for an analysis that the path at `span` names a file to include.
    pub fn note_include(&mut self, span: Span, source: SourceId) {
        if self.is_analyzing {
            self.preprocessed.includes.push((span, source));
        }
    }

    fn load_text(&mut self, path: PathBuf, text: &str) -> Option<SourceId> {
        let known = self.sources.loaded.get(&path).copied();
        let source = known.or_else(|| self.add_text(&path, Origin::File, text))?;
        self.sources.loaded.insert(path, source);
        Some(source)
    }

    fn load_binary(&mut self, path: &Path, span: Span) -> Result<ModuleFile, Failure> {
        let bytes = self.read(path, Origin::File, span)?;
        Ok(ModuleFile::Binary(bytes.into(), path.display().to_string()))
    }

    /// The paths to try for a file: beside the one that names it, then in each include folder.
    fn candidates(&self, spellings: &[String], span: Span) -> Vec<PathBuf> {
        let beside = self.sources.source_of(span).and_then(|at| self.sources[at].path.parent());
        let folders = beside.into_iter().chain(self.options.include_dirs.iter().map(|dir| &**dir));
        folders
            .flat_map(|folder| spellings.iter().map(|file| folder.join(file.replace('\\', "/"))))
            .collect()
    }

    /// The file that an `#include` at `span` names. Reports why if there is none.
    pub fn load_include(&mut self, file: &str, span: Span) -> Option<SourceId> {
        let candidates = self.candidates(&[file.to_owned()], span);
        let found = self.load_first(&candidates, span);
        if let Err(Failure::Missing) = found {
            self.report_missing(Code::FileNotFound, span, &format!("file `{file}`"), &candidates);
        }
        found.ok()
    }

    /// Whether an `#include` at `span` would find the file.
    pub fn has_include(&mut self, file: &str, span: Span) -> bool {
        self.load_first(&self.candidates(&[file.to_owned()], span), span).is_ok()
    }

    /// Loads a source that the caller names. Reports why if it cannot.
    pub fn load_source(&mut self, source: &Source, origin: Origin) -> Option<ModuleFile> {
        let path = match source {
            Source::File(path) => path,
            Source::Text { path, text } => {
                return self.add_text(path, origin, text).map(ModuleFile::Source);
            }
        };
        let found = match path.extension() {
            Some(ending) if ending == BINARY_EXTENSION => self.load_binary(path, Span::NONE),
            _ => self.load(path, origin, Span::NONE).map(ModuleFile::Source),
        };
        self.require_root(path, found)
    }

    /// Reads the bytes of a SPIR-V file that the caller names. Reports why if it cannot.
    pub fn load_binary_root(&mut self, path: &Path) -> Option<Vec<u8>> {
        let found = self.read(path, Origin::Root, Span::NONE);
        self.require_root(path, found)
    }

    fn require_root<T>(&mut self, path: &Path, found: Result<T, Failure>) -> Option<T> {
        if let Err(Failure::Missing) = found {
            let message = format!("cannot find file `{}`", path.display());
            self.report(Code::FileNotFound, Span::NONE, message);
        }
        found.ok()
    }

    /// Adds text unless the compilation would then hold too much of it.
    pub fn add_text(&mut self, path: &Path, origin: Origin, text: &str) -> Option<SourceId> {
        self.check_size(path, text.len(), Span::NONE).ok()?;
        Some(self.sources.add(path.into(), origin, text.into()))
    }

    /// Loads the first of these files that exists.
    fn load_first(&mut self, candidates: &[PathBuf], span: Span) -> Result<SourceId, Failure> {
        for candidate in candidates {
            match self.load(candidate, Origin::File, span) {
                Err(Failure::Missing) => {}
                found => return found,
            }
        }
        Err(Failure::Missing)
    }

    fn report_missing(
        &mut self,
        code: Code,
        span: Span,
        what: &str,
        candidates: &[PathBuf],
    ) -> &mut Report {
        let tried: Vec<_> = candidates.iter().map(|path| format!("`{}`", path.display())).collect();
        self.report(code, span, format!("cannot find {what}"))
            .note(format!("looked for {}", tried.join(", ")))
    }

    fn load(&mut self, path: &Path, origin: Origin, span: Span) -> Result<SourceId, Failure> {
        let identity = self.files.identity(path);
        if let Some(&source) = self.sources.loaded.get(&identity) {
            return Ok(source);
        }
        let bytes = self.read(path, origin, span)?;
        self.check_is_text(path, &bytes, span)?;
        // A comment may hold anything. The lexer reports a damaged character elsewhere.
        let text = String::from_utf8_lossy(&bytes);
        self.check_size(path, text.len(), span)?;
        let source = self.sources.add(path.into(), origin, text.into());
        self.sources.loaded.insert(identity, source);
        Ok(source)
    }

    fn read(&mut self, path: &Path, origin: Origin, span: Span) -> Result<Vec<u8>, Failure> {
        let bytes = self.files.read(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Failure::Missing,
            ErrorKind::IsADirectory if origin == Origin::File => Failure::Missing,
            _ => {
                let message = format!("cannot read `{}`: {error}", path.display());
                self.report(Code::FileNotFound, span, message);
                Failure::Reported
            }
        })?;
        self.sources.read.push(path.into());
        self.check_size(path, bytes.len(), span)?;
        Ok(bytes)
    }

    fn check_size(&mut self, path: &Path, size: usize, span: Span) -> Result<(), Failure> {
        if self.sources.end() as usize + size <= limits::SOURCE_BYTES {
            return Ok(());
        }
        let (path, limit) = (path.display(), limits::SOURCE_BYTES >> 20);
        let message = format!("with `{path}`, the source is larger than {limit} MiB");
        self.report(Code::LimitExceeded, span, message);
        Err(Failure::Reported)
    }

    /// Names what a file is instead, if it is no 8-bit text at all.
    fn check_is_text(&mut self, path: &Path, bytes: &[u8], span: Span) -> Result<(), Failure> {
        let resave = "save the file as UTF-8";
        let (problem, note) = match bytes {
            [0x03, 0x02, 0x23, 0x07, ..] => (
                "holds SPIR-V, not Slang",
                "SPIR-V is read from a file whose name ends in `.spv`, and cannot be imported",
            ),
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => ("is encoded as UTF-32", resave),
            [0xff, 0xfe, ..]
            | [0xfe, 0xff, ..]
            | [1..=127, 0, 1..=127, 0, ..]
            | [0, 1..=127, 0, 1..=127, ..] => ("is encoded as UTF-16", resave),
            _ => return Ok(()),
        };
        self.report(Code::Encoding, span, format!("`{}` {problem}", path.display())).note(note);
        Err(Failure::Reported)
    }
}
