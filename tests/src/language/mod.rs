//! Runs the files in `cases/`, whose README describes them.

mod binary;
mod bytecode;
mod case;
mod cpu;

mod damaged_spirv;
mod derivatives;
mod foreign;
mod gpu;
mod mutation;
mod optimizer;
mod program;
mod random;
mod reflection;
mod reread;
mod textures;
mod validate;
mod value;

use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use case::{Case, Expected};
use inslang_compiler::reflect::Module;
use inslang_compiler::{Diagnostic, Optimization, Options, Origin, Target};

type Outcome = Result<(), String>;

/// The folder of the cases that need ray queries or mesh shaders.
const EXPERIMENTAL: &str = "experimental";

fn cases_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")
}

fn case_files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("support") && !path.ends_with(EXPERIMENTAL) {
            files.extend(case_files(&path, ending));
        } else if path.extension().is_some_and(|it| it == ending) {
            files.push(path);
        }
    }
    files.sort();
    files
}

fn for_each_case(check: fn(&Case) -> Outcome) {
    for_each_file(case_files(&cases_folder(), "slang"), check);
}

/// Checks each case that `CASE` selects, on all cores, and fails with all that went wrong.
fn for_each_file(mut files: Vec<PathBuf>, check: fn(&Case) -> Outcome) {
    let (folder, filter) = (cases_folder(), std::env::var("CASE").unwrap_or_default());
    let name = |path: &Path| path.strip_prefix(&folder).unwrap().display().to_string();
    files.retain(|path| name(path).contains(&filter));
    assert!(!files.is_empty(), "no case matches `{filter}`");

    let (queue, failures) = (Mutex::new(files.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(path) = next() {
                    let outcome = catch_unwind(|| check(&Case::read(path)?));
                    if let Err(why) = outcome.unwrap_or_else(|_| Err("panicked".to_owned())) {
                        failures.lock().unwrap().push(format!("FAIL {}: {why}", name(path)));
                    }
                }
            });
        }
    });
    let mut failures = failures.into_inner().unwrap();
    failures.sort();
    let (failed, all) = (failures.len(), files.len());
    assert!(failed == 0, "\n{}\n\n{failed} of {all} cases fail", failures.join("\n\n"));
}

#[test]
fn cases() {
    for_each_case(check_both_ways);
}

#[test]
#[ignore = "needs ray queries and mesh shaders"]
fn experimental_cases() {
    for_each_file(case_files(&cases_folder().join(EXPERIMENTAL), "slang"), check_both_ways);
}

fn check_both_ways(case: &Case) -> Outcome {
    check(case, Optimization::Full)?;
    check(case, Optimization::None).map_err(|why| format!("without optimization: {why}"))
}

fn check(case: &Case, optimization: Optimization) -> Outcome {
    let compilation = case.compile(&case.text, optimization);
    compare_diagnostics(&case.diagnostics, compilation.diagnostics)?;
    compilation.module.map_or(Ok(()), |module| check_module(case, module, optimization))
}

fn check_module(case: &Case, module: Module, optimization: Optimization) -> Outcome {
    for entry in &module.entry_points {
        validate::entry_point(entry)
            .map_err(|why| format!("`{}`: {why}", entry.declaration.name))?;
    }
    reflection::compare(&case.reflected, &module)?;
    for target in [Target::Spirv, Target::Wgsl] {
        let outcome = gpu::run(&module, case, target).and_then(|it| compare_buffers(case, &it));
        outcome.map_err(|why| format!("through {target:?}: {why}"))?;
    }
    interpret(&module, case).map_err(|why| format!("on the CPU: {why}"))?;
    let reread = reread::rewritten(module, &Options { optimization, ..case.options.clone() });
    let outcome = reread.and_then(|module| {
        compare_buffers(case, &gpu::run(&module, case, Target::Spirv)?)?;
        let output = cpu::run(&module, case).map_err(|why| format!("on the CPU: {why}"))?;
        output.map_or(Ok(()), |it| compare_buffers(case, &it.buffers))
    });
    outcome.map_err(|why| format!("with its SPIR-V read and written again: {why}"))
}

fn interpret(module: &inslang_compiler::reflect::Module, case: &Case) -> Outcome {
    let Some(cpu::Output { buffers, printed }) = cpu::run(module, case)? else { return Ok(()) };
    if printed != case.printed {
        return Err(format!("it printed:\n{printed}"));
    }
    compare_buffers(case, &buffers)
}

fn compare_buffers(case: &Case, buffers: &BTreeMap<String, Vec<u8>>) -> Outcome {
    for (name, values) in &case.outputs {
        let bytes = buffers.get(name).ok_or(format!("no entry point uses a buffer `{name}`"))?;
        value::compare(values, bytes).map_err(|why| format!("in `{name}`:{why}"))?;
    }
    Ok(())
}

fn compare_diagnostics(expected: &[Expected], mut found: Vec<Diagnostic>) -> Outcome {
    let mut problems = String::new();
    for Expected { line, code, text } in expected {
        let matches = |it: &Diagnostic| {
            let place = it.location.as_ref().filter(|at| at.origin == Origin::Root);
            place.map(|at| at.line) == *line && it.code == code && it.to_string().contains(text)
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
