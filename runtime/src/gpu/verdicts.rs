//! What a browser says of calls, which it does only after they have returned.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::task::{self, Poll, Wake, Waker};

use super::{Context, Error, platform};
use crate::sync::lock;

/// Gives the error of some calls, if they had one.
type Verdict = Pin<Box<dyn Future<Output = Option<Error>> + Send>>;

/// The verdicts that the user has not been told yet. Native devices have none.
#[derive(Default)]
pub(crate) struct Verdicts {
    state: Mutex<State>,
    waiters: Arc<Waiters>,
}

#[derive(Default)]
struct State {
    /// The earliest error that has arrived. Later ones mostly follow from it, and are dropped.
    refusal: Option<Error>,
    /// Each verdict, with the pipeline that it concerns, if any.
    pending: VecDeque<(Verdict, Option<Refusal>)>,
    arrived: u64,
    /// The pipeline that is being made. A page has only one thread.
    subject: Option<Refusal>,
}

/// Why the browser has refused a pipeline, once it has said so. Its own later errors only say that
/// the pipeline is invalid.
#[derive(Default)]
pub(crate) struct Refusal(Arc<OnceLock<Error>>);

impl Refusal {
    fn share(&self) -> Self {
        Self(self.0.clone())
    }

    /// Fails if the pipeline is known to be refused.
    #[inline(always)]
    pub fn check(&self, ctx: &Context) -> Result<(), Error> {
        if !platform::IS_WEB {
            return Ok(());
        }
        // Only pending verdicts share it, so a draw takes no lock once they have arrived.
        if Arc::strong_count(&self.0) > 1 {
            drop(ctx.verdicts().collect_arrived());
        }
        self.0.get().cloned().map_or(Ok(()), Err)
    }
}

/// The tasks that wait for verdicts. A future keeps only the waker of its latest poll, so every
/// poll gives it this one.
#[derive(Default)]
struct Waiters(Mutex<Vec<Waker>>);

impl Wake for Waiters {
    fn wake(self: Arc<Self>) {
        let waiters = std::mem::take(&mut *lock(&self.0));
        waiters.into_iter().for_each(Waker::wake);
    }
}

impl Verdicts {
    /// This also keeps the queue short in a program that never awaits anything.
    fn collect_arrived(&self) -> MutexGuard<'_, State> {
        let mut state = lock(&self.state);
        while let Some((first, _)) = state.pending.front_mut()
            && let waker = Waker::from(self.waiters.clone())
            && let Poll::Ready(error) = first.as_mut().poll(&mut task::Context::from_waker(&waker))
        {
            if let (Some((_, Some(subject))), Some(error)) = (state.pending.pop_front(), &error) {
                subject.0.get_or_init(|| error.clone());
            }
            state.arrived += 1;
            state.refusal = state.refusal.take().or(error);
        }
        state
    }

    pub fn expect(&self, verdict: impl Future<Output = Option<Error>> + Send + 'static) {
        let mut state = self.collect_arrived();
        let subject = state.subject.as_ref().map(Refusal::share);
        state.pending.push_back((Box::pin(verdict), subject));
    }

    /// Makes a part of a pipeline, whose `refusal` then gets any error of those calls.
    pub fn concerning<T>(&self, refusal: &Refusal, make: impl FnOnce() -> T) -> T {
        if !platform::IS_WEB {
            return make();
        }
        lock(&self.state).subject = Some(refusal.share());
        let made = make();
        lock(&self.state).subject = None;
        made
    }

    /// Fails if a refusal has arrived by now.
    pub fn check_arrived(&self) -> Result<(), Error> {
        self.collect_arrived().refusal.take().map_or(Ok(()), Err)
    }

    /// Waits for the verdicts on all calls so far, and fails if any is a refusal. They stay in the
    /// queue meanwhile, so none is lost if the future is dropped.
    pub async fn check_all(&self) -> Result<(), Error> {
        let mut awaited = None;
        poll_fn(|task| {
            let mut state = self.collect_arrived();
            let awaited = *awaited.get_or_insert(state.arrived + state.pending.len() as u64);
            if state.arrived < awaited {
                lock(&self.waiters.0).push(task.waker().clone());
                return Poll::Pending;
            }
            Poll::Ready(state.refusal.take().map_or(Ok(()), Err))
        })
        .await
    }
}
