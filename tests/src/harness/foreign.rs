//! The cases in `cases/spirv/`, whose SPIR-V other tools make.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use inslang_compiler::reflect::Module;
use inslang_compiler::{Optimization, Stage};

use super::case::{Case, Expected};
use super::check::{check_module, compare_diagnostics};
use super::reread::compile_spirv;
use super::{Outcome, case_files, cases_folder};

type Binary = Vec<u8>;

pub fn files(ending: &str) -> Vec<PathBuf> {
    case_files(&cases_folder().join("spirv"), ending)
}

pub fn check_assembled(case: &Case) -> Outcome {
    // A diagnostic's line is the number of its instruction.
    let is_instruction = |line: &&str| line.trim_start().starts_with(['%', 'O']);
    let number = |line| case.text.lines().take(line as usize).filter(is_instruction).count();
    let expected = case.diagnostics.iter().map(|diagnostic| Expected {
        line: diagnostic.line.map(|line| number(line) as u32),
        code: diagnostic.code.clone(),
        text: diagnostic.text.clone(),
    });
    check(case, &Vec::from_iter(expected), &[assemble(&case.text)?])
}

pub fn check_from_slangc(case: &Case) -> Outcome {
    let mut command = Command::new("slangc");
    command.args(["-O0", "-target", "spirv", "-fvk-use-entrypoint-name", "-I"]);
    command.arg(cases_folder().join("support")).arg(&case.path).arg("-o");
    check_with_optimized(case, &[write_file(command)?])
}

pub fn check_from_glslang(case: &Case) -> Outcome {
    let stages = case.options.entry_points.iter().map(|entry| {
        let (stage, define) = match entry.stage {
            Some(Stage::Vertex) => ("vert", "-DVERTEX"),
            Some(Stage::Fragment) => ("frag", "-DFRAGMENT"),
            _ => ("comp", "-DCOMPUTE"),
        };
        let mut command = Command::new("glslangValidator");
        command.args(["-V", "--target-env", "vulkan1.1", "-S", stage, define]);
        command.args(["--source-entrypoint", "main", "-e", &entry.name]);
        command.arg(&case.path).arg("-o");
        write_file(command)
    });
    check_with_optimized(case, &stages.collect::<Result<Vec<_>, _>>()?)
}

/// `spirv-opt` brings the phis and the inlining that DXC's and rust-gpu's output has.
fn check_with_optimized(case: &Case, binaries: &[Binary]) -> Outcome {
    check(case, &[], binaries)?;
    let args = ["-O", "--scalar-block-layout", "--preserve-interface", "--preserve-bindings"];
    let optimized = binaries.iter().map(|binary| spirv_tool("spirv-opt", &args, binary));
    check(case, &[], &optimized.collect::<Result<Vec<_>, _>>()?)
        .map_err(|why| format!("after spirv-opt: {why}"))
}

fn check(case: &Case, expected: &[Expected], binaries: &[Binary]) -> Outcome {
    for optimization in [Optimization::Full, Optimization::None] {
        let options =
            case.options.clone().with_optimization(optimization).with_entry_points(Vec::new());
        let mut whole = Module::default();
        for binary in binaries {
            let compilation = compile_spirv(binary, &options);
            compare_diagnostics(expected, compilation.diagnostics)?;
            join(&mut whole, compilation.module.ok_or("it has errors")?);
        }
        check_module(case, whole, optimization)
            .map_err(|why| format!("{optimization:?}: {why}"))?;
    }
    Ok(())
}

/// Adds the entry points of a module that was compiled apart, as a pipeline would.
fn join(whole: &mut Module, part: Module) {
    let places = Vec::from_iter(part.bindings.into_iter().map(|binding| {
        let number = (binding.set, binding.binding);
        let known = whole.bindings.iter().position(|other| (other.set, other.binding) == number);
        let Some(place) = known else {
            whole.bindings.push(binding);
            return whole.bindings.len() - 1;
        };
        let shared = &mut whole.bindings[place];
        assert_eq!(shared.path, binding.path, "two resources have one binding");
        shared.visibility = shared.visibility.union(binding.visibility);
        place
    }));
    for mut entry in part.entry_points {
        entry.bindings.iter_mut().for_each(|index| *index = places[*index]);
        entry.push_constant.iter_mut().for_each(|index| *index += whole.push_constants.len());
        whole.entry_points.push(entry);
    }
    whole.push_constants.extend(part.push_constants);
    whole.specialization_constants.extend(part.specialization_constants);
}

pub fn assemble(text: &str) -> Result<Binary, String> {
    spirv_tool("spirv-as", &["--target-env", "vulkan1.2"], text.as_bytes())
}

/// Runs one of the programs that come with `spirv-val`, as a filter.
fn spirv_tool(name: &str, args: &[&str], input: &[u8]) -> Result<Binary, String> {
    let program =
        Path::new(&std::env::var_os("SPIRV_VAL").unwrap_or_default()).with_file_name(name);
    let mut command = Command::new(program);
    command.args(args).args(["-o", "-", "-"]);
    run(command, input)
}

/// Ends the command with a path, and gives what it writes there.
fn write_file(mut command: Command) -> Result<Binary, String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let path = folder.path().join("output.spv");
    command.arg(&path);
    run(command, &[])?;
    std::fs::read(path).map_err(|error| error.to_string())
}

fn run(mut command: Command, input: &[u8]) -> Result<Binary, String> {
    let name = command.get_program().display().to_string();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| format!("cannot run {name}: {error}"))?;
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(format!(
            "{name}: {}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        ))
    }
}
