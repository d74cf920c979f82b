//! The kinds of code that `-target` names.

use inslang_compiler::Target;
use inslang_compiler::reflect::{EntryPoint, Module};
use rspirv::binary::Disassemble;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Spirv,
    SpirvText,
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
            "spirv-asm" | "spirv-assembly" => Ok(Self::SpirvText),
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
            Self::Spirv | Self::SpirvText => Target::Spirv,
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

    /// The size of the code's words, unless it is text.
    pub fn unit(self) -> Option<usize> {
        match self {
            Self::Spirv => Some(4),
            Self::Bytecode => Some(1),
            _ => None,
        }
    }

    /// The code of one entry point, or else of all.
    pub fn bytes(self, module: &Module, entry: Option<&EntryPoint>) -> Result<Vec<u8>, String> {
        let (spirv, wgsl, entries) = match entry {
            Some(entry) => (&entry.spirv, &entry.wgsl, std::slice::from_ref(entry)),
            None => (&module.spirv, &module.wgsl, &*module.entry_points),
        };
        Ok(match self {
            Self::Spirv => spirv.iter().flat_map(|word| word.to_le_bytes()).collect(),
            Self::SpirvText => {
                let read = rspirv::dr::load_words(spirv).map_err(|error| error.to_string())?;
                (read.disassemble() + "\n").into_bytes()
            }
            Self::Wgsl => wgsl.clone().into_bytes(),
            Self::Bytecode => bytecode(entries)?.encode(),
            Self::BytecodeText => bytecode(entries)?.to_string().into_bytes(),
            #[cfg(feature = "naga")]
            Self::Translated(language) => language.translate(wgsl)?.into_bytes(),
        })
    }
}

fn bytecode(entries: &[EntryPoint]) -> Result<inslang_vm::format::Module, String> {
    let mut kernels = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.bytecode.is_empty()) {
        let file = inslang_vm::format::Module::decode(&entry.bytecode);
        kernels.extend(file.map_err(|error| error.to_string())?.kernels);
    }
    if kernels.is_empty() {
        return Err("there is no compute shader, and bytecode holds no other".to_owned());
    }
    Ok(inslang_vm::format::Module { kernels })
}
