//! New code in the place of an entry point that Rust was compiled against.

use std::borrow::Cow;

use super::Error;
use super::code::{Code, Logging, UsedConstant};
use crate::recompile::Program;
use crate::table::{EntryPoint, Stage, ToWgpu};

impl Program {
    /// Whether this program is a variant of the module that an entry point belongs to.
    pub(crate) fn has(&self, table: &EntryPoint) -> bool {
        table.recipe == Some(self.recipe)
    }

    /// Puts this program's code in the place of each stage that is from its module.
    pub(crate) fn replace_stages(&self, mut stages: Vec<Code>) -> Result<Vec<Code>, Error> {
        if !stages.iter().any(|stage| self.has(stage.table)) {
            return Err(self.refusal(format!("is not the module of {}", stages[0].table.named())));
        }
        for stage in stages.iter_mut().filter(|stage| self.has(stage.table)) {
            *stage = self.code_for(stage.table)?;
        }
        Ok(stages)
    }

    /// This program's code for an entry point, if that still fits the generated Rust.
    pub(crate) fn code_for(&self, table: &'static EntryPoint) -> Result<Code, Error> {
        if !self.has(table) {
            return Err(self.refusal(format!("is not the module of {}", table.named())));
        }
        let contracts = self.recipe.contracts()?;
        let contract = contracts.iter().find(|contract| contract.entry_point() == table.name);
        let entry = self
            .fulfilling(contract.expect("the macro has made the table from the same source"))
            .map_err(|misfit| self.refusal(format!("does not fit its Rust types: {misfit}")))?;

        // The contract fixes the size of a workgroup, but not what the code does in it.
        let mut stage = table.stage;
        if let (Stage::Compute(workgroup), Some(new)) = (&mut stage, &entry.workgroup) {
            workgroup.memory = new.memory;
            workgroup.base_constants = new.base_ids;
            workgroup.reads_count = new.reads_count;
        }
        let constants = entry.specialization_constants.iter().map(|&index| {
            let constant = &self.reflection().specialization_constants[index];
            UsedConstant { id: constant.id, name: constant.declaration.name.clone().into() }
        });
        let stand_in =
            |words: &[u32]| if words.is_empty() { None } else { Some(Cow::Owned(words.to_vec())) };
        Ok(Code {
            table,
            stage,
            spirv: entry.spirv.clone().into(),
            spirv_without_float_atomics: stand_in(&entry.spirv_without_float_atomics),
            spirv_without_coherence: stand_in(&entry.spirv_without_coherence),
            wgsl: entry.wgsl.clone().into(),
            wgsl_name: entry.wgsl_name.clone().into(),
            bytecode: entry.bytecode.clone().into(),
            logging: entry.logging.clone().map(|code| Logging {
                spirv: code.spirv.into(),
                wgsl: code.wgsl.into(),
                messages: code.messages.into(),
                features: code.features.into(),
            }),
            constants: constants.collect(),
            padding_constants: entry.padding_constants.clone().into(),
            wave_sizes: entry.wave_sizes,
            features: entry
                .features
                .iter()
                .map(|feature| feature.to_wgpu())
                .fold(wgpu::Features::empty(), wgpu::Features::union),
            is_from_compiler: self.is_for_wgpu,
        })
    }

    fn refusal(&self, problem: String) -> Error {
        Error::incompatible(format_args!("the variant of {}", self.recipe), problem)
    }
}
