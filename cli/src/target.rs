//! The kinds of code that `-target` names.

use inslang_compiler::Target;
use inslang_compiler::reflect::Module;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Spirv,
    Wgsl,
    Bytecode,
    BytecodeText,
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
            "bytecode" => Ok(Self::Bytecode),
            "bytecode-asm" => Ok(Self::BytecodeText),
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
            Self::Bytecode | Self::BytecodeText => Target::Bytecode,
            _ => Target::Wgsl,
        }
    }

    /// Whether the module has a `globallycoherent` or `volatile` buffer that naga's writer cannot
    /// mark. Metal has `coherent` only from version 3.2 on.
    #[cfg(feature = "naga")]
    pub fn must_emulate_coherence(self, module: &Module) -> bool {
        use crate::translate::Language;
        use inslang_compiler::reflect::Feature;
        let lacked = match self {
            Self::Translated(Language::Hlsl) => Feature::VolatileMemory,
            Self::Translated(Language::Metal) => Feature::CoherentMemory,
            _ => return false,
        };
        module.entry_points.iter().any(|entry| entry.features.contains(&lacked))
    }

    pub fn bytes(self, module: &Module) -> Result<Vec<u8>, String> {
        Ok(match self {
            Self::Spirv => module.spirv.iter().flat_map(|word| word.to_le_bytes()).collect(),
            Self::Wgsl => module.wgsl.clone().into_bytes(),
            Self::Bytecode => bytecode(module)?.encode(),
            Self::BytecodeText => bytecode(module)?.to_string().into_bytes(),
            #[cfg(feature = "naga")]
            Self::Translated(language) => language.translate(&module.wgsl)?.into_bytes(),
        })
    }
}

fn bytecode(module: &Module) -> Result<inslang_vm::format::Module, String> {
    let mut kernels = Vec::new();
    for entry in module.entry_points.iter().filter(|entry| !entry.bytecode.is_empty()) {
        let file = inslang_vm::format::Module::decode(&entry.bytecode);
        kernels.extend(file.map_err(|error| error.to_string())?.kernels);
    }
    if kernels.is_empty() {
        return Err("there is no compute shader, and bytecode holds no other".to_owned());
    }
    Ok(inslang_vm::format::Module { kernels })
}
