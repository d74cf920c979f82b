//! Gives the phases the stack that they need, and turns their panics into errors.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::Span;

/// Runs `work` on a thread whose stack holds the deepest input that the limits allow.
pub(super) fn on_large_stack<T: Send>(
    work: impl FnOnce() -> T + Send,
) -> Result<T, Vec<Diagnostic>> {
    // WebAssembly has no threads, so there the program's own stack must do.
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    let outcome = thread::scope(|scope| {
        let builder = thread::Builder::new().name("inslang".into()).stack_size(limits::STACK_BYTES);
        let started = builder.spawn_scoped(scope, || {
            reserve_heap();
            work()
        });
        let thread = started.map_err(|error| format!("cannot start a thread: {error}"))?;
        thread.join().map_err(|panic| panic_message(&*panic))
    });
    outcome.map_err(|failure| {
        let mut session = Session::default();
        report_fault(&mut session, &failure);
        session.take_diagnostics()
    })
}

/// Runs `phases`. If the result is `None`, the session has an error that says why.
pub(super) fn guarded<T>(
    session: &mut Session,
    phases: impl FnOnce(&mut Session) -> Option<T>,
) -> Option<T> {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        session.check_warning_options();
        phases(session)
    }));
    let product = outcome.unwrap_or_else(|panic| {
        report_fault(session, &panic_message(&*panic));
        None
    });
    if product.is_none() && !session.has_errors() {
        report_fault(session, "a phase stopped without saying why");
    }
    product
}

/// glibc grows a new thread's heap by a system call for each page, unless it has once been larger.
/// The first block only makes it take the second from that heap. Neither is touched.
fn reserve_heap() {
    for bytes in [4 << 20, 3 << 20] {
        std::hint::black_box(Vec::<u8>::with_capacity(bytes));
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("panic").to_owned()
}

fn report_fault(session: &mut Session, what: &str) {
    session
        .report(Code::Internal, Span::NONE, format!("internal compiler error: {what}"))
        .note("this is a bug in inslang; please report it with the shader");
}
