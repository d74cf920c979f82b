//! Gives the phases the stack that they need, and turns their panics into errors.

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::Span;

/// Runs `work` on a stack that holds the deepest input that the limits allow.
pub(super) fn on_large_stack<T: Send>(
    work: impl FnOnce() -> T + Send,
) -> Result<T, Vec<Diagnostic>> {
    let outcome = with_stack(|| {
        reserve_heap();
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| panic_message(&*panic))
    });
    let outcome = outcome.unwrap_or_else(|error| Err(format!("cannot get a stack: {error}")));
    outcome.map_err(|failure| {
        let mut session = Session::default();
        report_fault(&mut session, &failure);
        session.take_diagnostics()
    })
}

/// To start a thread takes as long as a third of a small shader does, so the caller's changes stacks.
#[cfg(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")))]
fn with_stack<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    Ok(corosensei::on_stack(corosensei::stack::DefaultStack::new(limits::STACK_BYTES)?, work))
}

/// Elsewhere a thread supplies the stack. WebAssembly has none, so there the limits are lower.
#[cfg(not(all(unix, any(target_arch = "x86_64", target_arch = "aarch64"))))]
fn with_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(limits::STACK_BYTES);
        Ok(builder.spawn_scoped(scope, work)?.join().expect("the work catches its panics"))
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

/// glibc grows and trims its heap by many small system calls, unless the heap has once been larger.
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
