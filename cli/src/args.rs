//! The command line. slangc's long flags have one dash, which rules out the usual libraries.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use inslang_compiler::{
    BindingShift, BufferLayout, EntryRequest, FloatMode, Instance, Language, LanguageVersion,
    MatrixOrder, Optimization, Options, Profile, RegisterClass, Source, Stage,
};

use crate::embed::Style;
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
    /// One file for all entry points, or one for each.
    pub outputs: Vec<Output>,
    pub embed_style: Option<Style>,
    pub embed_name: Option<String>,
    pub only_preprocesses: bool,
    pub skips_code: bool,
    pub reflection: Option<PathBuf>,
    pub depfile: Option<PathBuf>,
    pub error_format: ErrorFormat,
    pub reports_timings: bool,
    pub dumps_module: bool,
}

pub struct Output {
    pub path: PathBuf,
    /// The index of the last `-entry` before the `-o`.
    pub entry: Option<usize>,
}

impl Job {
    pub fn writes_module(&self) -> bool {
        self.outputs.iter().any(|output| is_module(&output.path))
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
                    options.denied_warnings.push(inslang_compiler::Code::NotInWebGpu.text().into());
                }
                if value == "vulkan" {
                    options.profile = Profile::Vulkan;
                }
                if let Some(version) = value.strip_prefix("spirv_1_") {
                    let digits = version.split('+').next().and_then(|digits| digits.parse().ok());
                    options.spirv_minor_version = Some(
                        digits
                            .filter(|minor| *minor <= 6)
                            .ok_or(format!("unsupported profile `{value}`"))?,
                    );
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

            "-lang" => {
                options.language = Some(match text()?.as_str() {
                    "slang" => Language::Slang,
                    "hlsl" => Language::Hlsl,
                    other => {
                        return Err(format!(
                            "unsupported language `{other}`; use `slang` or `hlsl`"
                        ));
                    }
                })
            }
            "-std" => {
                let name = text()?;
                let message =
                    format!("unknown version `{name}`; use `2018`, `2025`, `2026` or `latest`");
                options.language_version = Some(LanguageVersion::named(&name).ok_or(message)?);
            }
            "-disable-short-circuit" => options.disable_short_circuit = true,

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
            "-fvk-use-dx-layout" => options.buffer_layout = BufferLayout::Direct3d,
            "-fvk-use-gl-layout" => options.buffer_layout = BufferLayout::OpenGl,
            "-fvk-use-c-layout" => options.buffer_layout = BufferLayout::C,
            "-fvk-b-shift" | "-fvk-s-shift" | "-fvk-t-shift" | "-fvk-u-shift" => {
                options.binding_shifts.push(shift(flag, &text()?, &text()?)?)
            }
            "-bindless-space-index" => {
                options.bindless_set =
                    Some(text()?.parse().map_err(|_| format!("`{flag}` takes a number"))?)
            }
            "-fvk-invert-y" => options.invert_y = true,
            // The code gets the capabilities that it needs, and what the profile lacks is always an error.
            "-capability" => drop(text()?),
            "-ignore-capabilities" | "-restrictive-capability-check" => {}
            // inslang always writes SPIR-V directly.
            "-emit-spirv-directly" => {}

            "-o" => {
                let entry = options.entry_points.len().checked_sub(1);
                if job
                    .outputs
                    .last()
                    .is_some_and(|last| last.entry.is_none() || last.entry == entry)
                {
                    return Err("`-o` is given twice; for several outputs, give each after an `-entry` of its own".to_owned());
                }
                job.outputs.push(Output { path: path()?, entry });
            }
            "-E" | "-output-preprocessor" => job.only_preprocesses = true,
            "-no-codegen" => job.skips_code = true,
            "-source-embed-style" => job.embed_style = Style::named(&text()?)?,
            "-source-embed-name" => job.embed_name = Some(text()?),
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

    job.format =
        match (format, job.outputs.first().and_then(|first| first.path.extension()?.to_str())) {
            (None, Some("spv-asm")) => Format::SpirvText,
            (None, Some(ending @ ("wgsl" | "hlsl" | "glsl" | "metal"))) => Format::named(ending)?,
            _ => format.unwrap_or_default(),
        };
    job.options.targets = vec![job.format.target()];
    if job.options.profile == Profile::WebGpu && job.format != Format::Wgsl {
        return Err("`-profile webgpu` needs `-target wgsl`".to_owned());
    }
    if job.options.profile == Profile::Vulkan
        && !matches!(job.format, Format::Spirv | Format::SpirvText)
    {
        return Err("`-profile vulkan` needs `-target spirv` or `-target spirv-asm`".to_owned());
    }
    if let (Some(stage), []) = (default_stage, job.options.entry_points.as_slice()) {
        job.options.entry_points.push(EntryRequest::new("main", Some(stage)));
    }
    for entry in &mut job.options.entry_points {
        entry.stage = entry.stage.or(default_stage);
    }
    if job.depfile.is_some() && job.outputs.is_empty() {
        return Err("`-depfile` needs `-o`, which is the target of its rule".to_owned());
    }
    let mut inputs = inputs.into_iter();
    job.input = inputs.next().ok_or("no input file; see `inslangc --help`")?;
    job.options.linked = inputs.map(Source::File).collect();
    job.options.single_module = job.outputs.len() < 2;
    job.options.spirv_stands_alone = true;
    if job.outputs.len() > 1 && job.writes_module() {
        return Err("a binary module must be the only output".to_owned());
    }
    if job.outputs.is_empty() && (job.format == Format::SpirvText || job.embed_style.is_some()) {
        job.outputs.push(Output { path: "-".into(), entry: None });
    }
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
        let known = Vec::from_iter(Stage::ALL.iter().map(|stage| format!("`{}`", stage.name())));
        format!("unknown stage `{name}`; there are {}", known.join(", "))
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
        Some("gs") => Ok(Some(Stage::Geometry)),
        Some("hs") => Ok(Some(Stage::Hull)),
        Some("ds") => Ok(Some(Stage::Domain)),
        Some("sm" | "lib" | "glsl" | "spirv" | "metal" | "webgpu" | "vulkan") => Ok(None),
        _ => Err(format!("unsupported profile `{name}`")),
    }
}

/// `-fvk-t-shift SHIFT SPACE`
fn shift(flag: &str, shift: &str, space: &str) -> Result<BindingShift, String> {
    let class = flag.chars().nth("-fvk-".len()).and_then(RegisterClass::from_letter);
    let space = if space == "all" { Ok(None) } else { space.parse().map(Some) };
    match (class, shift.parse(), space) {
        (Some(class), Ok(shift), Ok(space)) => Ok(BindingShift::new(class, shift, space)),
        _ => Err(format!("`{flag}` takes a number, and then a space or `all`")),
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
