//! Runs the phases in order.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::generate::generate;
use super::guard::{guarded, on_large_stack};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::options::Options;
use crate::base::reflect;
use crate::base::session::{ModuleFile, Session};
use crate::base::source::{FileSystem, Origin, Source, Span};
use crate::front::check::{Checked, Goal};
use crate::front::{lower, read_spirv, syntax};
use crate::ir;
use crate::middle::differentiate::differentiate;
use crate::middle::specialize::specialize;

/// All that a compilation gives.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Compilation {
    /// The SPIR-V and its interface. There is none exactly if a diagnostic is an error.
    pub module: Option<reflect::Module>,
    /// Errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read, also where there are errors.
    pub files: Vec<PathBuf>,
    /// The binary module, from [`precompile`] and [`compile_and_precompile`].
    pub binary: Option<Vec<u8>>,
    /// From [`compile_and_precompile`]: the error that keeps a valid program from being a binary
    /// module too.
    pub binary_error: Option<Diagnostic>,
    /// The text that [`preprocess`] gives.
    pub preprocessed: Option<String>,
    /// The IR as text, if [`Options::dump_ir`] is set.
    pub ir: String,
    /// How long each phase took.
    pub timings: Vec<(&'static str, Duration)>,
}

/// Compiles a module to SPIR-V.
///
/// The work is done on a large stack of its own. This never panics: a fault in the compiler
/// becomes an error among the diagnostics.
pub fn compile(source: &Source, options: &Options, files: Arc<dyn FileSystem>) -> Compilation {
    run(options, files, |session, clock| {
        let module = match source.spirv_path() {
            Some(path) => {
                let module = read_spirv::read(session, path)?;
                clock.lap("read SPIR-V");
                generate(session, module, &mut |phase| clock.lap(phase))?
            }
            None => {
                let mut checked = check(session, source, Goal::Program, clock)?;
                let mut generic = lower::lower_program(&mut checked)?.into_module();
                // The memory of each phase serves the later ones.
                drop(checked);
                clock.lap("lower");
                let concrete = specialize(session, &mut generic)?;
                drop(generic);
                clock.lap("specialize");
                finish_program(session, concrete, clock)?
            }
        };
        Some(Compilation { module: Some(module), ..Compilation::default() })
    })
}

/// Checks a module and gives it in binary form, for others to import.
///
/// With [`Options::dump_ir`], [`Compilation::ir`] describes a source that is itself a binary module.
pub fn precompile(source: &Source, options: &Options, files: Arc<dyn FileSystem>) -> Compilation {
    run(options, files, |session, clock| {
        if source.spirv_path().is_some() {
            session.report(
                Code::Unsupported,
                Span::NONE,
                "SPIR-V has no declarations for others to use",
            );
            return None;
        }
        let mut checked = check(session, source, Goal::BinaryModule, clock)?;
        let binary = lower::write_binary_module(&mut checked)?;
        clock.lap("lower and write");
        Some(Compilation { binary: Some(binary), ..Compilation::default() })
    })
}

/// Runs only the preprocessor, and fills [`Compilation::preprocessed`] unless there is an error.
pub fn preprocess(source: &Source, options: &Options, files: Arc<dyn FileSystem>) -> Compilation {
    run(options, files, |session, _| {
        let ModuleFile::Source(root) = session.load_source(source, Origin::Root)? else {
            session.report(Code::Unsupported, Span::NONE, "a binary module has no text");
            return None;
        };
        let preprocessed = syntax::preprocessed_text(session, root);
        Some(Compilation { preprocessed, ..Compilation::default() })
    })
}

/// Gives what [`compile`] gives and, unless that has errors, the binary module of [`precompile`].
///
/// The source is parsed and checked once for both, except where it uses `extern` declarations, which
/// a program resolves and a binary module leaves open.
pub fn compile_and_precompile(
    source: &Source,
    options: &Options,
    files: Arc<dyn FileSystem>,
) -> Compilation {
    let mut both = match source.spirv_path() {
        Some(_) => compile(source, options, files.clone()),
        None => run(options, files.clone(), |session, clock| {
            let mut checked = check(session, source, Goal::Program, clock)?;
            let mut program = lower::lower_program(&mut checked)?;
            clock.lap("lower");
            let (session, generic) = program.parts();
            let concrete = specialize(session, generic)?;
            clock.lap("specialize");
            let module = finish_program(session, concrete, clock)?;

            // Nothing that goes wrong from here on concerns the program, so it leaves no report.
            let reports = session.reports.len();
            let binary = catch_unwind(AssertUnwindSafe(|| program.into_binary_module()));
            let binary = binary.unwrap_or_default();
            checked.session().reports.truncate(reports);
            clock.lap("lower and write");
            Some(Compilation { module: Some(module), binary, ..Compilation::default() })
        }),
    };
    if both.module.is_some() && both.binary.is_none() {
        let Compilation { binary, diagnostics, .. } = precompile(source, options, files);
        both.binary = binary;
        both.binary_error = diagnostics.into_iter().find(is_error);
    }
    both
}

/// What tells a binary module from all others, by whatever way it is imported. `None` if the bytes
/// are no such module.
pub fn module_identity(binary: &[u8]) -> Option<u64> {
    crate::front::serialize::identity(binary).ok()
}

fn check<'s>(
    session: &'s mut Session,
    source: &Source,
    goal: Goal,
    clock: &mut Clock,
) -> Option<Checked<'s>> {
    let root = session.load_source(source, Origin::Root)?;
    clock.lap("read");
    let checked = Checked::new(session, root, goal)?;
    clock.lap("parse and check");
    Some(checked)
}

/// Runs the phases that follow specialization.
fn finish_program(
    session: &mut Session,
    mut module: ir::Module,
    clock: &mut Clock,
) -> Option<reflect::Module> {
    differentiate(session, &mut module);
    if session.has_errors() {
        return None;
    }
    generate(session, module, &mut |phase| clock.lap(phase))
}

/// Runs `phases`, which give `None` after an error, and adds what every compilation has.
fn run(
    options: &Options,
    files: Arc<dyn FileSystem>,
    phases: impl FnOnce(&mut Session, &mut Clock) -> Option<Compilation> + Send,
) -> Compilation {
    let compilation = on_large_stack(|| {
        let mut clock = Clock { last: Clock::now(), timings: Vec::new() };
        let mut session = Session::new(options.clone(), files);
        let mut product = guarded(&mut session, |session| phases(session, &mut clock));
        let diagnostics = session.take_diagnostics();
        // A denied warning is an error that no phase has seen.
        if diagnostics.iter().any(is_error) {
            product = None;
        }
        Compilation {
            diagnostics,
            files: session.sources.read,
            ir: session.ir_dump,
            timings: clock.timings,
            ..product.unwrap_or_default()
        }
    });
    compilation.unwrap_or_else(|diagnostics| Compilation { diagnostics, ..Compilation::default() })
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity == Severity::Error
}

struct Clock {
    last: Option<Instant>,
    timings: Vec<(&'static str, Duration)>,
}

impl Clock {
    /// In a browser the standard library has no clock, so there are no timings.
    fn now() -> Option<Instant> {
        if cfg!(target_family = "wasm") { None } else { Some(Instant::now()) }
    }

    /// Notes the end of a phase.
    fn lap(&mut self, phase: &'static str) {
        if let (Some(last), Some(now)) = (&mut self.last, Self::now()) {
            self.timings.push((phase, now - *last));
            *last = now;
        }
    }
}
