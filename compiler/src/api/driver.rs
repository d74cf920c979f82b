//! Runs the phases in order.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::limits;
use crate::base::options::Options;
use crate::base::reflect;
use crate::base::session::Session;
use crate::base::source::{FileSystem, Origin, Source, Span};
use crate::ir;

/// All that a compilation gives.
#[derive(Debug, Default)]
pub struct Compilation {
    /// The SPIR-V and its interface. There is none exactly if a diagnostic is an error.
    pub module: Option<reflect::Module>,
    /// Errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read, also where there are errors.
    pub files: Vec<PathBuf>,
    /// The binary module, from [`precompile`] alone.
    pub binary: Option<Vec<u8>>,
    /// The IR as text, if [`Options::dump_ir`] is set.
    pub ir: String,
    /// How long each phase took.
    pub timings: Vec<(&'static str, Duration)>,
}

/// Compiles a module to SPIR-V.
///
/// The work is done on a thread with a large stack. This never panics: a fault in the compiler
/// becomes an error among the diagnostics.
pub fn compile(source: &Source, options: &Options, files: Arc<dyn FileSystem>) -> Compilation {
    on_own_thread(source, options, files, |session, source, clock| {
        Some(Compilation {
            module: Some(run_phases(session, source, clock)?),
            ..Compilation::default()
        })
    })
}

/// Checks a module and gives it in binary form, for others to import.
///
/// With [`Options::dump_ir`], [`Compilation::ir`] describes a source that is itself a binary module.
pub fn precompile(source: &Source, options: &Options, files: Arc<dyn FileSystem>) -> Compilation {
    on_own_thread(source, options, files, |session, source, clock| {
        if source.spirv_path().is_some() {
            session.report(
                Code::Unsupported,
                Span::NONE,
                "SPIR-V has no declarations for others to use",
            );
            return None;
        }
        let root = session.load_source(source, Origin::Root)?;
        let binary =
            crate::front::lower::precompile(session, root, || clock.lap("parse and check"))?;
        clock.lap("lower and write");
        Some(Compilation { binary: Some(binary), ..Compilation::default() })
    })
}

/// What tells a binary module from all others, by whatever way it is imported. `None` if the bytes
/// are no such module.
pub fn module_identity(binary: &[u8]) -> Option<u64> {
    crate::front::serialize::identity(binary).ok()
}

/// Gives the product of a compilation, or `None` after errors.
type Phases = fn(&mut Session, &Source, &mut Clock) -> Option<Compilation>;

fn on_own_thread(
    source: &Source,
    options: &Options,
    files: Arc<dyn FileSystem>,
    phases: Phases,
) -> Compilation {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("inslang".into());
        let thread = thread.stack_size(limits::STACK_BYTES);
        let failure =
            match thread.spawn_scoped(scope, || compile_here(source, options, files, phases)) {
                Ok(thread) => match thread.join() {
                    Ok(compilation) => return compilation,
                    Err(panic) => panic_message(&*panic),
                },
                Err(error) => format!("cannot start a thread: {error}"),
            };
        let mut session = Session::default();
        report_fault(&mut session, &failure);
        Compilation { diagnostics: session.take_diagnostics(), ..Compilation::default() }
    })
}

fn compile_here(
    source: &Source,
    options: &Options,
    files: Arc<dyn FileSystem>,
    phases: Phases,
) -> Compilation {
    let mut clock = Clock { last: Instant::now(), timings: Vec::new() };
    reserve_heap();
    let mut session = Session::new(options.clone(), files);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        session.check_warning_options();
        phases(&mut session, source, &mut clock)
    }));
    let product = outcome.unwrap_or_else(|panic| {
        report_fault(&mut session, &panic_message(&*panic));
        None
    });
    if product.is_none() && !session.has_errors() {
        report_fault(&mut session, "a phase stopped without saying why");
    }
    let diagnostics = session.take_diagnostics();
    let product = product.filter(|_| diagnostics.iter().all(|it| it.severity != Severity::Error));
    Compilation {
        diagnostics,
        files: session.sources.read,
        ir: session.ir_dump,
        timings: clock.timings,
        ..product.unwrap_or_default()
    }
}

/// glibc grows a new thread's heap by a system call for each page, unless it has once been larger.
/// The first block only makes it take the second from that heap. Neither is touched.
fn reserve_heap() {
    for bytes in [4 << 20, 3 << 20] {
        std::hint::black_box(Vec::<u8>::with_capacity(bytes));
    }
}

fn run_phases(
    session: &mut Session,
    source: &Source,
    clock: &mut Clock,
) -> Option<reflect::Module> {
    let module = match source.spirv_path() {
        Some(path) => {
            let module = crate::front::read_spirv::read(session, path)?;
            clock.lap("read SPIR-V");
            module
        }
        None => from_slang(session, source, clock)?,
    };
    super::generate::generate(session, module, &mut |phase| clock.lap(phase))
}

fn from_slang(session: &mut Session, source: &Source, clock: &mut Clock) -> Option<ir::Module> {
    let root = session.load_source(source, Origin::Root)?;
    clock.lap("read");
    let generic =
        crate::front::lower::check_and_lower(session, root, || clock.lap("parse and check"))?;
    clock.lap("lower");
    let mut module = crate::middle::specialize::specialize(session, generic)?;
    clock.lap("specialize");
    crate::middle::differentiate::differentiate(session, &mut module);
    (!session.has_errors()).then_some(module)
}

struct Clock {
    last: Instant,
    timings: Vec<(&'static str, Duration)>,
}

impl Clock {
    /// Notes the end of a phase.
    fn lap(&mut self, phase: &'static str) {
        let now = Instant::now();
        self.timings.push((phase, now - self.last));
        self.last = now;
    }
}

fn panic_message(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic").to_owned()
}

fn report_fault(session: &mut Session, what: &str) {
    session
        .report(Code::Internal, Span::NONE, format!("internal compiler error: {what}"))
        .note("this is a bug in inslang; please report it with the shader");
}
