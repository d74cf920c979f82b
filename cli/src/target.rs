//! The kinds of code that `-target` names.

use inslang_compiler::Target;
use inslang_compiler::reflect::Module;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Spirv,
    Wgsl,
    #[cfg(feature = "naga")]
    Translated(crate::translate::Language),
}

impl Format {
    pub fn named(name: &str) -> Result<Self, String> {
        #[cfg(feature = "naga")]
        if let Some(language) = crate::translate::Language::named(name) {
            return Ok(Self::Translated(language));
        }
        match name {
            "spirv" => Ok(Self::Spirv),
            "wgsl" => Ok(Self::Wgsl),
            _ if cfg!(not(feature = "naga")) && ["hlsl", "glsl", "metal"].contains(&name) => {
                Err(format!("`-target {name}` needs an inslangc built with its feature `naga`"))
            }
            _ => Err(format!("unsupported target `{name}`; see `inslangc --help`")),
        }
    }

    /// What the compiler must write for it.
    pub fn target(self) -> Target {
        match self {
            Self::Spirv => Target::Spirv,
            _ => Target::Wgsl,
        }
    }

    pub fn bytes(self, module: &Module) -> Result<Vec<u8>, String> {
        Ok(match self {
            Self::Spirv => module.spirv.iter().flat_map(|word| word.to_le_bytes()).collect(),
            Self::Wgsl => module.wgsl.clone().into_bytes(),
            #[cfg(feature = "naga")]
            Self::Translated(language) => language.translate(&module.wgsl)?.into_bytes(),
        })
    }
}
