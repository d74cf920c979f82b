//! `inslangc`: the compiler as a command, with slangc's flags.

#[cfg(target_os = "linux")]
mod allocator;
mod args;
mod diagnostics;
mod embed;
mod output;
mod reflection;
mod target;
#[cfg(feature = "naga")]
mod translate;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use args::{Command, Job, Output};
use inslang_compiler::{
    Compilation, Disk, EntryRequest, Language, Source, compile, precompile, preprocess,
};

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator::new();

fn main() -> ExitCode {
    run().unwrap_or_else(|message| {
        print_to_stderr(&format!("error: {message}\n"));
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode, String> {
    let text = match args::parse(std::env::args_os().skip(1))? {
        Command::Compile(job) => return run_job(&job),
        Command::LanguageServer => return run_language_server(),
        Command::Help => include_str!("usage.txt").to_owned(),
        Command::Version => format!("inslangc {}\n", env!("CARGO_PKG_VERSION")),
        Command::Disassemble(path) => disassemble(&path)
            .map_err(|error| format!("cannot read `{}`: {error}", path.display()))?,
        Command::Explain(code) => inslang_compiler::explain(&code.to_uppercase())
            .ok_or_else(|| format!("`{code}` is not the code of an error or a warning"))?
            .to_owned(),
    };
    output::write_all(&[(Path::new("-"), text.into_bytes())])?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(feature = "language-server")]
fn run_language_server() -> Result<ExitCode, String> {
    use inslang_language_server::{Ending, serve};
    match serve(io::stdin(), io::stdout()) {
        Ok(Ending::Orderly) => Ok(ExitCode::SUCCESS),
        Ok(Ending::Abrupt) => Ok(ExitCode::FAILURE),
        Err(error) => Err(format!("the language server cannot go on: {error}")),
    }
}

#[cfg(not(feature = "language-server"))]
fn run_language_server() -> Result<ExitCode, String> {
    Err("this inslangc was built without the feature `language-server`".into())
}

fn disassemble(path: &Path) -> Result<String, Box<dyn std::error::Error>> {
    Ok(inslang_vm::format::Module::decode(&std::fs::read(path)?)?.to_string())
}

fn run_job(job: &Job) -> Result<ExitCode, String> {
    let source = if job.input == Path::new("-") {
        let text = io::read_to_string(io::stdin());
        let text = text.map_err(|error| format!("cannot read standard input: {error}"))?;
        Source::Text { path: "<stdin>".into(), text }
    } else {
        Source::File(job.input.clone())
    };
    let run = match job {
        Job { only_preprocesses: true, .. } => preprocess,
        _ if job.writes_module() || job.dumps_module => precompile,
        _ => compile,
    };
    let mut options = job.options.clone();
    let mut compilation = run(&source, &options, Arc::new(Disk));
    // In HLSL, `main` is the entry point where nothing else is.
    if options.language_of(&job.input, true) == Language::Hlsl
        && !job.outputs.is_empty()
        && compilation.module.as_ref().is_some_and(|module| module.entry_points.is_empty())
    {
        options.entry_points.push(EntryRequest::new("main", None));
        compilation = compile(&source, &options, Arc::new(Disk));
    }
    #[cfg(feature = "naga")]
    if compilation.module.as_ref().is_some_and(|module| job.format.must_emulate_coherence(module)) {
        compilation = compile(&source, &options.with_emulate_coherence(true), Arc::new(Disk));
    }

    let (mut outputs, mut log) = (Vec::new(), std::mem::take(&mut compilation.ir));
    if job.dumps_module {
        outputs.push((Path::new("-"), std::mem::take(&mut log).into_bytes()));
    }
    log += &diagnostics::render(&compilation.diagnostics, job.error_format);
    if job.reports_timings {
        for (phase, time) in &compilation.timings {
            log += &format!("{:9.3} ms  {phase}\n", time.as_secs_f64() * 1e3);
        }
    }
    print_to_stderr(&log);
    if let Some(text) = compilation.preprocessed.take() {
        outputs.push((Path::new("-"), text.into_bytes()));
    } else if compilation.module.is_none() && compilation.binary.is_none() {
        return Ok(ExitCode::FAILURE);
    }

    let wanted = if job.skips_code || job.only_preprocesses { &[] } else { &*job.outputs };
    let paths = Vec::from_iter(wanted.iter().map(|Output { path, .. }| match job.embed_style {
        Some(_) => embed::header_path(path),
        None => path.clone(),
    }));
    let mut rules = Vec::new();
    for (output, path) in wanted.iter().zip(&paths) {
        outputs.push((path, contents(job, &compilation, output)?));
        if job.depfile.is_some() {
            rules.extend(output::make_rule(path, &compilation.files)?);
        }
    }
    if let Some(depfile) = &job.depfile {
        outputs.push((depfile, rules));
    }
    if let (Some(path), Some(module)) = (&job.reflection, &compilation.module) {
        outputs.push((path, format!("{:#}\n", reflection::module(module)).into_bytes()));
    }
    if let Some((path, _)) =
        outputs.iter().find(|(path, _)| output::is_one_of(path, &compilation.files))
    {
        return Err(format!("`{}` is a source file, and is not overwritten", path.display()));
    }
    output::write_all(&outputs)?;
    Ok(ExitCode::SUCCESS)
}

/// What one `-o` gets.
fn contents(job: &Job, compilation: &Compilation, output: &Output) -> Result<Vec<u8>, String> {
    let (code, unit) = match (&compilation.binary, &compilation.module) {
        (Some(binary), _) => (binary.clone(), Some(1)),
        (None, Some(module)) if job.outputs.len() > 1 => {
            if module.entry_points.len() != job.options.entry_points.len() {
                return Err("with several outputs, no `-entry` may be repeated".into());
            }
            let entry = output.entry.map(|index| &module.entry_points[index]);
            (job.format.bytes(module, entry)?, job.format.unit())
        }
        (None, Some(module)) if !module.entry_points.is_empty() => {
            (job.format.bytes(module, None)?, job.format.unit())
        }
        _ => {
            return Err(
                "there is no entry point; mark a function `[shader(…)]`, or pass `-entry`".into()
            );
        }
    };
    Ok(match job.embed_style {
        Some(style) => style.embed(job.embed_name.as_deref().unwrap_or("data"), &code, unit),
        None => code,
    })
}

/// Unlike `eprint!`, this does not panic when the reader has gone.
fn print_to_stderr(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}
