//! New code in the place of an entry point that Rust was compiled against.

use std::sync::Mutex;

use inslang_compiler::reflect;

use super::Program;
use crate::Error;
use crate::gpu::lock;
use crate::table::{Constant, EntryPoint, Feature, Stage};

/// Tables are `'static`, so each distinct one is made once and kept.
static TABLES: Mutex<Vec<&'static EntryPoint>> = Mutex::new(Vec::new());

impl Program {
    pub(crate) fn has(&self, original: &EntryPoint) -> bool {
        original.recipe == Some(self.recipe)
    }

    /// Each program must be of the module of some stage.
    pub(crate) fn replace_all(
        programs: &[&Self],
        originals: Vec<&'static EntryPoint>,
    ) -> Result<Vec<&'static EntryPoint>, Error> {
        let mut stages = originals.clone();
        for program in programs {
            let is_stray = !originals.iter().any(|original| program.has(original));
            for (stage, original) in stages.iter_mut().zip(&originals) {
                if is_stray || program.has(original) {
                    *stage = program.replace(original)?;
                }
            }
        }
        Ok(stages)
    }

    /// The table of `original`, with this program's code.
    pub(crate) fn replace(&self, original: &EntryPoint) -> Result<&'static EntryPoint, Error> {
        let what = format!("the variant of `{}`", self.recipe.name);
        if !self.has(original) {
            return Err(Error::incompatible(
                what,
                format!("is not the module of {}", original.named()),
            ));
        }
        let contracts = self.recipe.contracts()?;
        let contract = contracts.iter().find(|contract| contract.entry_point() == original.name);
        let entry = self.fulfilling(contract.expect("the module has this entry point"));
        let entry = entry.map_err(|reason| {
            Error::incompatible(what, format!("does not fit its Rust types: {reason}"))
        })?;

        let (mut tables, bytecode) = (lock(&TABLES), entry.bytecode.clone());
        let wave_sizes = entry.wave_sizes;
        let code =
            (Some(self.recipe), original.name, &entry.spirv[..], &*entry.wgsl, &bytecode[..]);
        let is_same = |table: &&&EntryPoint| {
            (table.recipe, table.name, table.spirv, table.wgsl, table.bytecode) == code
                && table.wave_sizes == wave_sizes
        };
        if let Some(known) = tables.iter().find(is_same) {
            return Ok(known);
        }
        let constants = entry.specialization_constants.iter().map(|&index| {
            let constant = &self.module.specialization_constants[index];
            Constant { name: constant.declaration.name.clone().leak(), id: constant.id }
        });
        let mut stage = original.stage;
        if let (Stage::Compute(old), Some(new)) = (&mut stage, &entry.workgroup) {
            (old.memory, old.base_constants, old.reads_count) =
                (new.memory, new.base_ids, new.reads_count);
        }
        let stand_in = |words: &[u32]| (!words.is_empty()).then(|| &*words.to_vec().leak());

        // These choose the code to load. wgpu itself refuses code that needs another missing one.
        let features = entry.features.iter().filter_map(|feature| match feature {
            reflect::Feature::CoherentMemory => Some(Feature::CoherentMemory),
            reflect::Feature::VolatileMemory => Some(Feature::VolatileMemory),
            _ => None,
        });
        let table = Box::leak(Box::new(EntryPoint {
            spirv: entry.spirv.clone().leak(),
            spirv_without_float_atomics: stand_in(&entry.spirv_without_float_atomics),
            spirv_without_coherence: stand_in(&entry.spirv_without_coherence),
            wgsl: entry.wgsl.clone().leak(),
            wgsl_name: entry.wgsl_name.clone().leak(),
            bytecode: bytecode.leak(),
            stage,
            constants: constants.collect::<Vec<_>>().leak(),
            padding_constants: entry.padding_constants.clone().leak(),
            wave_sizes,
            features: features.collect::<Vec<_>>().leak(),
            ..*original
        }));
        Ok(tables.push_mut(table))
    }
}
