//! Our own SPIR-V, read and written again.

use std::collections::HashMap;
use std::sync::Arc;

use inslang_compiler::reflect::{Binding, BindingKind, Feature, Module};
use inslang_compiler::{Compilation, Options, Source, Target, compile};

use crate::case::Case;
use crate::files::Files;
use crate::validate;

pub fn compile_spirv(bytes: &[u8], options: &Options) -> Compilation {
    let files = Files(HashMap::from([("a.spv".into(), bytes.to_vec())]));
    compile(&Source::File("a.spv".into()), options, Arc::new(files))
}

/// The same module, whose SPIR-V has been through the reader. Its bindings must still fit.
pub fn rewritten(mut module: Module, case: &Case, options: &Options) -> Result<Module, String> {
    let Options { optimization, verify_ir, .. } = *options;
    let options = Options::default()
        .with_targets(vec![Target::Spirv, Target::Bytecode])
        .with_optimization(optimization)
        .with_verify_ir(verify_ir);
    for entry in &mut module.entry_points {
        if entry.needs_wgsl || entry.features.contains(&Feature::PerVertexInputs) {
            continue;
        }
        let compilation = compile_spirv(bytemuck::cast_slice(&entry.spirv), &options);
        let Some(mut read) = compilation.module else {
            return Err(compilation
                .diagnostics
                .iter()
                .map(|diagnostic| format!("\n{diagnostic}"))
                .collect());
        };
        // SPIR-V cannot demand read-write access, so the reader asks for as little as it can.
        for index in &mut entry.bindings {
            let mut own = module.bindings[*index].clone();
            let found = read
                .bindings
                .iter()
                .find(|other| (other.set, other.binding) == (own.set, own.binding));
            if let Some(Binding { kind: kind @ BindingKind::StorageTexture { .. }, .. }) = found
                && *kind != own.kind
            {
                *index = module.bindings.len();
                own.kind = *kind;
                module.bindings.push(own);
            }
        }
        entry.specialization_constants.retain(|&index| {
            let id = module.specialization_constants[index].id;
            let used = read.entry_points[0].specialization_constants.iter();
            used.map(|&index| read.specialization_constants[index].id).any(|used_id| used_id == id)
        });
        let read = read.entry_points.remove(0);
        validate::entry_point(&read, case)?;
        (entry.spirv, entry.bytecode) = (read.spirv, read.bytecode);
    }
    Ok(module)
}
