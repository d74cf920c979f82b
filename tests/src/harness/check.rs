//! Holds a case to what its comments expect, on every target.

use std::collections::BTreeMap;

use inslang_compiler::reflect::Module;
use inslang_compiler::{Diagnostic, Optimization, Origin, Target};

use crate::case::{Case, Expected};
use crate::{Outcome, cpu, gpu, reflection, reread, validate, value};

/// All that is asked of a file in `cases/`.
pub fn check_fully(case: &Case) -> Outcome {
    check(case, Optimization::Full)?;
    check(case, Optimization::None).map_err(|why| format!("without optimization: {why}"))?;
    check_binary_module(case).map_err(|why| format!("as a binary module: {why}"))
}

/// Writing the case as a binary module and loading it must not change its code.
fn check_binary_module(case: &Case) -> Outcome {
    let Some(direct) = case.compile(&case.text, Optimization::Full).module else {
        return Ok(());
    };
    let loaded = case.compile_through_binary_module(&case.text)?;
    let code = |module: Module| Vec::from_iter(module.entry_points.into_iter().map(|e| e.spirv));
    if code(direct) == code(loaded) { Ok(()) } else { Err("the SPIR-V differs".into()) }
}

pub fn check(case: &Case, optimization: Optimization) -> Outcome {
    let compilation = case.compile(&case.text, optimization);
    compare_diagnostics(&case.diagnostics, compilation.diagnostics)?;
    match compilation.module {
        Some(module) => check_module(case, module, optimization),
        None if case.runs() || !case.reflected.is_empty() => {
            Err("it has errors, so its values and its reflection cannot be checked".into())
        }
        None => Ok(()),
    }
}

pub fn check_module(case: &Case, module: Module, optimization: Optimization) -> Outcome {
    for entry in &module.entry_points {
        validate::entry_point(entry, case)
            .map_err(|why| format!("`{}`: {why}", entry.declaration.name))?;
    }
    reflection::compare(&case.reflected, &module)?;
    for target in [Target::Spirv, Target::Wgsl] {
        if !gpu::can_run(&module, case, target) {
            continue;
        }
        let outcome =
            gpu::run(&module, case, target).and_then(|buffers| compare_buffers(case, &buffers));
        outcome.map_err(|why| format!("through {target:?}: {why}"))?;
    }
    interpret(&module, case).map_err(|why| format!("on the CPU: {why}"))?;
    let reread =
        reread::rewritten(module, case, &case.options.clone().with_optimization(optimization));
    let outcome = reread.and_then(|module| {
        if gpu::can_run(&module, case, Target::Spirv) {
            compare_buffers(case, &gpu::run(&module, case, Target::Spirv)?)?;
        }
        let output = cpu::run(&module, case).map_err(|why| format!("on the CPU: {why}"))?;
        output.map_or(Ok(()), |output| compare_buffers(case, &output.buffers))
    });
    outcome.map_err(|why| format!("with its SPIR-V read and written again: {why}"))
}

pub fn interpret(module: &Module, case: &Case) -> Outcome {
    let Some(cpu::Output { buffers, printed }) = cpu::run(module, case)? else { return Ok(()) };
    if printed != case.printed {
        return Err(format!("it printed:\n{printed}"));
    }
    compare_buffers(case, &buffers)
}

pub fn compare_buffers(case: &Case, buffers: &BTreeMap<String, Vec<u8>>) -> Outcome {
    for (name, values) in &case.outputs {
        let bytes = buffers.get(name).ok_or(format!("no entry point uses a buffer `{name}`"))?;
        value::compare(values, bytes).map_err(|why| format!("in `{name}`:{why}"))?;
    }
    Ok(())
}

pub fn compare_diagnostics(expected: &[Expected], mut found: Vec<Diagnostic>) -> Outcome {
    let mut problems = String::new();
    for Expected { line, code, text } in expected {
        let matches = |diagnostic: &Diagnostic| {
            let place = diagnostic.location.as_ref().filter(|at| at.origin == Origin::Root);
            place.map(|at| at.line) == *line
                && diagnostic.code == code
                && diagnostic.to_string().contains(text)
        };
        match found.iter().position(matches) {
            Some(at) => drop(found.remove(at)),
            None => problems += &format!("\nmissing at line {}: {code} {text}", line.unwrap_or(0)),
        }
    }
    for diagnostic in found {
        problems += &format!("\nunexpected {diagnostic}");
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
