//! A module's source and options, as the macro has left them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use inslang_compiler::{Disk, FileSystem, Options, Source, compile, precompile};

use super::{CompileError, Program, Variant};

/// All that it takes to compile a module again. Each is a `static`, so its address identifies it.
pub struct Recipe {
    /// The name of the Rust module.
    pub name: &'static str,
    /// The path of the shader's file, or of the Rust file that holds it.
    pub path: &'static str,
    /// The source, if it is inline.
    pub text: Option<&'static str>,
    /// The path and contents of each file that the build has read, without those of imports.
    pub files: &'static [(&'static str, &'static [u8])],
    /// The imported modules, each with the name that the shader knows it by.
    pub imports: &'static [(&'static str, &'static Recipe)],
    /// Gives the options of the build, without the switches.
    pub options: fn() -> Options,
    /// What a permutation adds to those.
    pub switches: Switches,
}

/// How the switches of one permutation are set.
#[derive(Clone, Copy)]
pub struct Switches {
    label: &'static str,
    defines: &'static [(&'static str, &'static str)],
    exports: &'static str,
}

impl Switches {
    /// For a module without permutations.
    pub const NONE: Self = Self { label: "", defines: &[], exports: "" };
}

impl Recipe {
    /// The recipe of a permutation, which has these macros, and this Slang linked in.
    pub const fn permuted(
        &self,
        label: &'static str,
        defines: &'static [(&'static str, &'static str)],
        exports: &'static str,
    ) -> Self {
        Self { switches: Switches { label, defines, exports }, ..*self }
    }

    /// The options of the build.
    pub(super) fn all_options(&self) -> Options {
        let (mut options, Switches { defines, exports, .. }) = ((self.options)(), self.switches);
        options.defines.extend(defines.iter().map(|&(name, value)| (name.into(), value.into())));
        if !exports.is_empty() {
            let path = "permutation.slang".into();
            options.linked.push(Source::Text { path, text: exports.into() });
        }
        options
    }

    /// The module as it was built, to be changed.
    pub fn variant(&'static self) -> Variant {
        Variant { recipe: self, options: self.all_options() }
    }

    pub(super) fn compile(
        &'static self,
        options: Options,
        files: Arc<dyn FileSystem>,
    ) -> Result<Program, CompileError> {
        let mut binaries: Vec<(&Recipe, Arc<[u8]>)> = Vec::new();
        let with_imports = |recipe: &Recipe,
                            mut options: Options,
                            binaries: &[(&Recipe, Arc<[u8]>)]| {
            for (name, import) in recipe.imports {
                if let Some((_, binary)) = binaries.iter().find(|(library, _)| library == import) {
                    options.modules.push((name.to_string(), binary.clone()));
                }
            }
            options
        };
        for library in self.closure().into_iter().filter(|&recipe| recipe != self) {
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

    /// This module and all that it imports, each after its own imports.
    fn closure(&self) -> Vec<&Recipe> {
        fn visit<'a>(recipe: &'a Recipe, all: &mut Vec<&'a Recipe>) {
            if !all.contains(&recipe) {
                for (_, import) in recipe.imports {
                    visit(import, all);
                }
                all.push(recipe);
            }
        }
        let mut all = Vec::new();
        visit(self, &mut all);
        all
    }

    /// The files of this module and of all that it imports.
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

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.switches.label {
            "" => write!(f, "`{}`", self.name),
            label => write!(f, "`{}` {label}", self.name),
        }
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
        let wanted = self.identity(path);
        let found = self.0.all_files().find(|(embedded, _)| self.identity(embedded) == wanted);
        let (_, bytes) = found.ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes.into())
    }

    /// The build has read a file only once, even if links gave it several paths.
    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}
