//! The files in `cases/version_1/` that the first release wrote. Each is held to the comments of
//! the case beside it, which is its source.

use std::sync::Arc;

use inslang_compiler::{Disk, Optimization, Source, compile, precompile};
use inslang_vm::format;

use crate::Outcome;
use crate::case::Case;
use crate::check::{check_module, compare_diagnostics, interpret};

pub fn check_binary_module(case: &Case) -> Outcome {
    let source = Source::File(case.path.with_extension("inslang-module"));
    // This decodes and links every body, whether or not an entry point reaches it.
    compare_diagnostics(&[], precompile(&source, &case.options, Arc::new(Disk)).diagnostics)?;
    for optimization in [Optimization::Full, Optimization::None] {
        let options = case.options.clone().with_optimization(optimization);
        let compilation = compile(&source, &options, Arc::new(Disk));
        compare_diagnostics(&[], compilation.diagnostics)?;
        let module = compilation.module.expect("there are no errors");
        check_module(case, module, optimization)?;
    }
    Ok(())
}

/// Bytecode has no reflection, so the source supplies the bindings.
pub fn check_bytecode(case: &Case) -> Outcome {
    let path = case.path.with_extension("bytecode");
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    let stored = format::Module::decode(&bytes).map_err(|error| error.to_string())?;
    let compilation = case.compile(&case.text, Optimization::Full);
    let mut module = compilation.module.ok_or("its source has errors")?;
    assert_eq!(module.entry_points.len(), stored.kernels.len());
    for (entry, kernel) in module.entry_points.iter_mut().zip(stored.kernels) {
        entry.bytecode = kernel.encode();
    }
    interpret(&module, case)
}
