//! The command line. slangc's long flags have one dash, which rules out the usual libraries.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use inslang_compiler::{
    EntryRequest, FloatMode, Instance, MatrixOrder, Optimization, Options, Profile, Source, Stage,
};

use crate::target::Format;

pub enum Command {
    Help,
    Version,
    LanguageServer,
    Explain(String),
    Disassemble(PathBuf),
    Compile(Box<Job>),
}

#[derive(Default)]
pub struct Job {
    pub input: PathBuf,
    pub options: Options,
    pub format: Format,
    pub output: Option<PathBuf>,
    pub reflection: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
    pub error_format: ErrorFormat,
    pub reports_timings: bool,
    pub dumps_module: bool,
}

impl Job {
    pub fn writes_module(&self) -> bool {
        self.output.as_ref().is_some_and(|path| is_module(path))
    }
}

fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "inslang-module")
}

#[derive(Clone, Copy, Default)]
pub enum ErrorFormat {
    #[default]
    Human,
    Json,
}

pub fn parse(mut args: impl Iterator<Item = OsString>) -> Result<Command, String> {
    let mut job = Job::default();
    job.options.single_module = true;
    let (mut inputs, mut default_stage, mut format) = (Vec::new(), None, None);
    while let Some(arg) = args.next() {
        let Some(flag) = arg.to_str().filter(|arg| arg.starts_with('-') && *arg != "-") else {
            inputs.push(PathBuf::from(arg));
            continue;
        };
        let mut path = || args.next().map(PathBuf::from).ok_or(format!("`{flag}` needs a value"));
        let mut text = || {
            let value = path()?.into_os_string().into_string();
            value.map_err(|_| format!("the value of `{flag}` is not UTF-8"))
        };
        let options = &mut job.options;
        match flag {
            "-h" | "-help" | "--help" => return Ok(Command::Help),
            "-v" | "-version" | "--version" => return Ok(Command::Version),
            "--language-server" => return Ok(Command::LanguageServer),
            "--explain" | "-explain" => return text().map(Command::Explain),
            "--disassemble" | "-disassemble" => return path().map(Command::Disassemble),
            "--" => inputs.extend(args.by_ref().map(PathBuf::from)),

            "-entry" => options.entry_points.push(EntryRequest::new(text()?, None)),
            "-stage" | "-profile" => {
                let value = text()?;
                if value == "webgpu" {
                    options.profile = Profile::WebGpu;
                    options.denied_warnings.push("W0801".to_owned());
                }
                let stage = if flag == "-stage" { Some(stage(&value)?) } else { profile(&value)? };
                let last = options.entry_points.last_mut();
                let slot = last.map_or(&mut default_stage, |entry| &mut entry.stage);
                *slot = stage.or(*slot);
            }
            "-specialize" => specialize(options, text()?),
            "-conformance" => options.conformances.push(text()?),
            "-fvk-use-entrypoint-name" => options.keep_entry_names = true,

            "-I" => options.include_dirs.push(path()?),
            "-D" => options.defines.push(define(&text()?)),

            "-target" => format = Some(Format::named(&text()?)?),
            "-O0" => options.optimization = Optimization::None,
            "-O" | "-O1" | "-O2" | "-O3" => options.optimization = Optimization::Full,
            "-fp-mode" => {
                options.float_mode = match text()?.as_str() {
                    "fast" | "default" => FloatMode::Fast,
                    "precise" => FloatMode::Precise,
                    other => {
                        return Err(format!("unknown mode `{other}`; use `fast` or `precise`"));
                    }
                }
            }
            "-g0" => (options.debug_info, options.strip_locations) = (false, true),
            "-g" | "-g1" | "-g2" | "-g3" => {
                (options.debug_info, options.strip_locations) = (true, false)
            }
            "-matrix-layout-row-major" => options.matrix_order = MatrixOrder::RowMajor,
            "-matrix-layout-column-major" => options.matrix_order = MatrixOrder::ColumnMajor,
            "-fvk-use-scalar-layout" | "-force-glsl-scalar-layout" => options.scalar_layout = true,
            // inslang always writes SPIR-V directly.
            "-emit-spirv-directly" => {}

            "-o" if job.output.is_some() => return Err("`-o` is given twice".to_owned()),
            "-o" => job.output = Some(path()?),
            "-reflection-json" => job.reflection = Some(path()?),
            "-depfile" => job.depfile = Some(path()?),
            "-dump-ir" => options.dump_ir = true,
            "-dump-module" => (job.dumps_module, options.dump_ir) = (true, true),
            "-validate-ir" => options.verify_ir = true,
            "-report-perf-benchmark" => job.reports_timings = true,

            "-error-format" | "--error-format" => {
                job.error_format = match text()?.as_str() {
                    "human" => ErrorFormat::Human,
                    "json" => ErrorFormat::Json,
                    other => {
                        return Err(format!(
                            "unknown error format `{other}`; use `human` or `json`"
                        ));
                    }
                }
            }
            "-warnings-disable" => {
                options.disabled_warnings.extend(text()?.split(',').map(String::from))
            }
            "-warnings-as-errors" => {
                options.denied_warnings.extend(text()?.split(',').map(String::from))
            }

            _ if let Some(dir) = flag.strip_prefix("-I") => options.include_dirs.push(dir.into()),
            _ if let Some(text) = flag.strip_prefix("-D") => options.defines.push(define(text)),
            _ if let Some(code) = flag.strip_prefix("-Wno-") => {
                options.disabled_warnings.push(code.into())
            }
            _ => return Err(format!("unknown option `{flag}`; see `inslangc --help`")),
        }
    }

    job.format = match (format, job.output.as_ref().and_then(|path| path.extension()?.to_str())) {
        (None, Some(ending @ ("wgsl" | "hlsl" | "glsl" | "metal"))) => Format::named(ending)?,
        _ => format.unwrap_or_default(),
    };
    job.options.targets = vec![job.format.target()];
    if job.options.profile == Profile::WebGpu && job.format != Format::Wgsl {
        return Err("`-profile webgpu` needs `-target wgsl`".to_owned());
    }
    if let (Some(stage), []) = (default_stage, job.options.entry_points.as_slice()) {
        job.options.entry_points.push(EntryRequest::new("main", Some(stage)));
    }
    for entry in &mut job.options.entry_points {
        entry.stage = entry.stage.or(default_stage);
    }
    if job.depfile.is_some() && job.output.is_none() {
        return Err("`-depfile` needs `-o`, which is the target of its rule".to_owned());
    }
    let mut inputs = inputs.into_iter();
    job.input = inputs.next().ok_or("no input file; see `inslangc --help`")?;
    job.options.linked = inputs.map(Source::File).collect();
    if job.dumps_module && !is_module(&job.input) {
        return Err("`-dump-module` needs a `.inslang-module` file".to_owned());
    }
    if job.writes_module() && (job.reflection.is_some() || !job.options.linked.is_empty()) {
        return Err("a binary module is made from one input, and has no reflection".to_owned());
    }
    Ok(Command::Compile(Box::new(job)))
}

fn stage(name: &str) -> Result<Stage, String> {
    Stage::named(name).ok_or_else(|| {
        let known = "`compute`, `vertex`, `fragment`, `amplification` and `mesh`";
        format!("unsupported stage `{name}`; wgpu runs {known}")
    })
}

/// The stage that a profile implies. Its version is of no use, as the code says what it needs.
fn profile(name: &str) -> Result<Option<Stage>, String> {
    match name.split('_').next() {
        Some("cs") => Ok(Some(Stage::Compute)),
        Some("vs") => Ok(Some(Stage::Vertex)),
        Some("as") => Ok(Some(Stage::Task)),
        Some("ms") => Ok(Some(Stage::Mesh)),
        Some("ps") => Ok(Some(Stage::Fragment)),
        Some("sm" | "lib" | "glsl" | "spirv" | "metal" | "webgpu") => Ok(None),
        _ => Err(format!("unsupported profile `{name}`")),
    }
}

fn define(text: &str) -> (String, String) {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    (name.to_owned(), value.to_owned())
}

fn specialize(options: &mut Options, argument: String) {
    let Some(EntryRequest { name, .. }) = options.entry_points.last() else {
        return options.type_arguments.push(argument);
    };
    match options.instances.last_mut().filter(|instance| instance.entry_point == *name) {
        Some(instance) => instance.arguments.push(argument),
        None => options.instances.push(Instance::new(name, name, vec![argument])),
    }
}
