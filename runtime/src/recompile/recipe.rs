//! A module's source and options, as the macro has left them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use inslang_compiler::{Disk, FileSystem, Options, Source, compile, precompile};

use super::{CompileError, Program, Variant};

/// Each is a `static`, so its address tells it from others.
pub struct Recipe {
    /// The Rust module's.
    pub name: &'static str,
    /// Of the shader's file, or of the Rust file that holds it.
    pub path: &'static str,
    /// `None` unless the source is inline.
    pub text: Option<&'static str>,
    /// Those that the build has read, without the imports' own.
    pub files: &'static [(&'static str, &'static [u8])],
    /// By the name that the shader knows each by.
    pub imports: &'static [(&'static str, &'static Recipe)],
    /// Those of the build.
    pub options: fn() -> Options,
}

impl Recipe {
    /// The module as it was built, to be changed.
    pub fn variant(&'static self) -> Variant {
        Variant { recipe: self, options: (self.options)() }
    }

    pub(super) fn compile(
        &'static self,
        options: Options,
        files: Arc<dyn FileSystem>,
    ) -> Result<Program, CompileError> {
        let mut binaries: Vec<(&Recipe, Arc<[u8]>)> = Vec::new();
        let with_imports =
            |recipe: &Recipe, mut options: Options, binaries: &[(&Recipe, Arc<[u8]>)]| {
                for (name, import) in recipe.imports {
                    let found = binaries.iter().filter(|it| it.0 == *import);
                    options.modules.extend(found.map(|it| (name.to_string(), it.1.clone())));
                }
                options
            };
        for library in self.closure().into_iter().filter(|&it| it != self) {
            let options = with_imports(library, (library.options)(), &binaries);
            let compilation = precompile(&library.source(), &options, files.clone());
            binaries.push((
                library,
                compilation.binary.ok_or(CompileError(compilation.diagnostics))?.into(),
            ));
        }
        let compilation = compile(&self.source(), &with_imports(self, options, &binaries), files);
        match compilation.module {
            Some(module) => Ok(Program { recipe: self, module, warnings: compilation.diagnostics }),
            None => Err(CompileError(compilation.diagnostics)),
        }
    }

    fn source(&self) -> Source {
        match self.text {
            Some(text) => Source::Text { path: self.path.into(), text: text.into() },
            None => Source::File(self.path.into()),
        }
    }

    /// Itself and all that it imports, each after its own imports.
    fn closure(&self) -> Vec<&Recipe> {
        fn visit<'a>(recipe: &'a Recipe, all: &mut Vec<&'a Recipe>) {
            if !all.contains(&recipe) {
                recipe.imports.iter().for_each(|import| visit(import.1, all));
                all.push(recipe);
            }
        }
        let mut all = Vec::new();
        visit(self, &mut all);
        all
    }

    /// With those of its imports.
    pub(super) fn all_files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.closure()
            .into_iter()
            .flat_map(|recipe| recipe.files)
            .map(|&(path, bytes)| (Path::new(path), bytes))
    }
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The files as they were during the build.
pub(super) struct Embedded(pub &'static Recipe);

impl FileSystem for Embedded {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.all_files().find(|file| self.identity(file.0) == self.identity(path));
        Ok(found.ok_or(io::ErrorKind::NotFound)?.1.into())
    }

    /// The build has read a file only once, even if links gave it several paths.
    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}
