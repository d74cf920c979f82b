//! Compiling a generated module again while the program runs.

#[cfg(any(feature = "wgpu", feature = "wgpu-30"))]
mod contract;
mod embedded;
mod recipe;
#[cfg(all(feature = "hot-reload", any(feature = "wgpu", feature = "wgpu-30")))]
pub(crate) mod watch;

use std::fmt::{self, Display};

use inslang_compiler::{Diagnostic, Options, Source, reflect};

pub use recipe::{Recipe, Switches};

/// Changes to a module, from the `variant()` that is generated for it.
///
/// The program carries the module's source and imports, so it needs no files to compile one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Variant {
    recipe: &'static Recipe,
    options: Options,
}

impl Variant {
    /// Defines a macro, in the place of a `#[define]` of that name.
    pub fn define(mut self, name: &str, value: impl Display) -> Self {
        self.options.defines.retain(|(other, _)| other != name);
        self.options.defines.push((name.into(), value.to_string()));
        self
    }

    /// Links in more Slang, whose `export`s supply `extern`s. It sees the module's own names.
    pub fn link(mut self, source: impl Into<String>) -> Self {
        let path = format!("linked{}.slang", self.options.linked.len()).into();
        self.options.linked.push(Source::Text { path, text: source.into() });
        self
    }

    /// Compiles the module with these changes.
    pub fn compile(self) -> Result<Program, CompileError> {
        self.recipe.compile(self.options, None)
    }
}

/// A compiled [`Variant`].
#[derive(Clone, Debug)]
pub struct Program {
    #[cfg_attr(not(feature = "runtime"), expect(dead_code))]
    pub(crate) recipe: &'static Recipe,
    /// Safe code can write a recipe for another profile, whose assembly can say anything.
    #[cfg_attr(not(feature = "runtime"), expect(dead_code))]
    pub(crate) is_for_wgpu: bool,
    module: reflect::Module,
    warnings: Vec<Diagnostic>,
}

impl Program {
    /// The variant's code, bindings and layouts, as the macro sees them.
    pub fn reflection(&self) -> &reflect::Module {
        &self.module
    }

    /// The compiler's warnings about the variant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// Why a [`Variant`] does not compile. It prints its diagnostics as `inslangc` does.
#[derive(Clone, PartialEq)]
pub struct CompileError(Vec<Diagnostic>);

impl CompileError {
    /// The errors and warnings, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Debug for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for CompileError {}
