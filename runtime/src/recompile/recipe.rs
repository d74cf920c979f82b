//! A module's source and options, as the macro has left them.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use inslang_compiler::{FileSystem, Options, Profile, Source, compile, precompile};

use super::embedded::Embedded;
use super::{CompileError, Program, Variant};

/// All that it takes to compile a module again. Each is a `static`, so its address identifies it.
///
/// Its paths, and those in its options, start at the folder of the user's crate.
pub struct Recipe {
    /// The name of the Rust module.
    pub name: &'static str,
    /// The folder of the user's crate. Only hot reload gets it, and a page has no files to reload.
    pub folder: Option<&'static str>,
    /// The crate's name and version, which stand for its folder among the embedded files.
    pub package: &'static str,
    /// The path of the shader's file, or of the Rust file that holds it.
    pub path: &'static str,
    /// The source, if it is inline.
    pub text: Option<&'static str>,
    /// The path and contents of each file that the build has read, without those of imports.
    pub files: &'static [(&'static str, &'static [u8])],
    /// The further paths by which the build has reached one of `files`, with that one's index.
    pub aliases: &'static [(&'static str, usize)],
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

    /// Compiles the files on the `disk`, or else those in the program.
    pub(super) fn compile(
        &'static self,
        options: Options,
        disk: Option<Arc<dyn FileSystem>>,
    ) -> Result<Program, CompileError> {
        let mut binaries: Vec<(&Recipe, Arc<[u8]>)> = Vec::new();
        let input = |recipe: &Recipe, mut options: Options, binaries: &[(&Recipe, Arc<[u8]>)]| {
            for (name, import) in recipe.imports {
                if let Some((_, binary)) = binaries.iter().find(|(library, _)| library == import) {
                    options.modules.push((name.to_string(), binary.clone()));
                }
            }
            let (folder, files) = match (recipe.folder, &disk) {
                (Some(folder), Some(disk)) => (Path::new(folder), disk.clone()),
                _ => (Path::new(recipe.package), Arc::new(recipe.embedded()) as _),
            };
            for path in &mut options.include_dirs {
                *path = folder.join(&path);
            }
            options.source_root = Some(folder.into());
            (recipe.source(folder), options, files)
        };
        for library in self.closure().into_iter().filter(|&recipe| recipe != self) {
            let (source, options, files) = input(library, (library.options)(), &binaries);
            let compilation = precompile(&source, &options, files);
            binaries.push((
                library,
                compilation.binary.ok_or(CompileError(compilation.diagnostics))?.into(),
            ));
        }
        let (source, options, files) = input(self, options, &binaries);
        let compilation = compile(&source, &options, files);
        let is_for_wgpu = options.profile == Profile::Wgpu;
        match compilation.module {
            Some(module) => {
                Ok(Program { recipe: self, is_for_wgpu, module, warnings: compilation.diagnostics })
            }
            None => Err(CompileError(compilation.diagnostics)),
        }
    }

    fn source(&self, folder: &Path) -> Source {
        let path = folder.join(self.path);
        match self.text {
            Some(text) => Source::Text { path, text: text.into() },
            None => Source::File(path),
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

    /// The files of this module, and behind them those of all that it imports.
    fn embedded(&self) -> Embedded {
        let mut embedded = Embedded::default();
        for recipe in self.closure().into_iter().rev() {
            let folder = Path::new(recipe.package);
            let own = recipe.files.iter().enumerate().map(|(index, &(path, _))| (path, index));
            for (path, index) in own.chain(recipe.aliases.iter().copied()) {
                let (identity, bytes) = recipe.files[index];
                embedded.add(folder.join(path), folder.join(identity), bytes);
            }
        }
        embedded
    }

    /// The files of this module and of all that it imports, as far as they lie on this machine.
    #[cfg(feature = "hot-reload")]
    pub(super) fn watched_files(&self) -> impl Iterator<Item = (std::path::PathBuf, &[u8])> {
        self.closure().into_iter().flat_map(|recipe| {
            let files = recipe.files.iter();
            files.filter_map(|&(path, bytes)| Some((Path::new(recipe.folder?).join(path), bytes)))
        })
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
