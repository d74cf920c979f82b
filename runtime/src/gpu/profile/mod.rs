//! The time of every dispatch and pass, over many batches.

mod report;

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, Mutex};

pub use report::Profile;

use super::{Context, Error, PassTime, Timer};
use crate::sync::lock;

/// Collects the time of each dispatch and render pass, by name. Clones share what is collected.
///
/// Each dispatch gets a pass of its own, so dispatches that could have overlapped no longer do. A
/// [`Timer`] leaves the passes of a batch as they are.
#[derive(Clone)]
pub struct Profiler(Arc<Shared>);

struct Shared {
    ctx: Context,
    submissions: Mutex<Vec<Submission>>,
}

/// The times of one submitted batch.
pub(crate) enum Submission {
    OnDevice(Timer),
    /// The interpreter has them at once.
    Known(Vec<PassTime>),
}

thread_local! {
    /// The profilers whose `run` this thread is in, from the outermost.
    static RUNNING: RefCell<Vec<Profiler>> = const { RefCell::new(Vec::new()) };
}

impl Profiler {
    /// A profiler for work on this context. A GPU needs `TIMESTAMP_QUERY`.
    pub fn new(ctx: &Context) -> Result<Self, Error> {
        if !ctx.is_cpu() {
            Timer::check_supported(ctx, "a profiler")?;
        }
        Ok(Self(Arc::new(Shared { ctx: ctx.clone(), submissions: Mutex::default() })))
    }

    /// Calls `work`, and times all that it dispatches and draws on this thread, in the batches that
    /// it starts and without one. [`Batch::profile`](super::Batch::profile) times one batch.
    pub fn run<R>(&self, work: impl FnOnce() -> R) -> R {
        /// Ends the run, also if `work` panics.
        struct Running;
        impl Drop for Running {
            fn drop(&mut self) {
                RUNNING.with_borrow_mut(Vec::pop);
            }
        }
        RUNNING.with_borrow_mut(|running| running.push(self.clone()));
        let _running = Running;
        work()
    }

    /// Waits for the work submitted so far, and takes the times that have been collected.
    pub fn read(&self) -> Result<Profile, Error> {
        let mut passes = Vec::new();
        for submission in self.take() {
            passes.extend(match submission {
                Submission::OnDevice(timer) => timer.read()?,
                Submission::Known(known) => known,
            });
        }
        Ok(Profile::new(passes))
    }

    /// Like [`read`](Self::read), without blocking. The future works under any executor.
    pub fn read_async(&self) -> impl Future<Output = Result<Profile, Error>> + Send + use<> {
        let submissions = self.take();
        async move {
            let mut passes = Vec::new();
            for submission in submissions {
                passes.extend(match submission {
                    Submission::OnDevice(timer) => timer.read_async().await?,
                    Submission::Known(known) => known,
                });
            }
            Ok(Profile::new(passes))
        }
    }

    /// The profiler that times a batch which this thread starts now.
    pub(crate) fn running(ctx: &Context) -> Option<Self> {
        let innermost = |all: &Vec<Self>| all.iter().rfind(|each| each.0.ctx.is(ctx)).cloned();
        // A destructor of another thread-local variable may still use the context.
        RUNNING.try_with(|running| innermost(&running.borrow())).ok()?
    }

    pub(crate) fn context(&self) -> &Context {
        &self.0.ctx
    }

    pub(crate) fn add(&self, submission: Submission) {
        lock(&self.0.submissions).push(submission);
    }

    fn take(&self) -> Vec<Submission> {
        std::mem::take(&mut lock(&self.0.submissions))
    }
}

impl fmt::Debug for Profiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profiler").finish_non_exhaustive()
    }
}
