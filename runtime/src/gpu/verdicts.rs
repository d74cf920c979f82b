//! What a browser says of calls, which it does only after they have returned.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{self, Poll, Waker};

use super::Error;
use crate::sync::lock;

/// Gives the error of some calls, if they had one.
type Verdict = Pin<Box<dyn Future<Output = Option<Error>> + Send>>;

/// The verdicts that the user has not been told yet. Native devices have none.
#[derive(Default)]
pub(crate) struct Verdicts(Mutex<State>);

#[derive(Default)]
struct State {
    /// The earliest error that has arrived. Later ones mostly follow from it, and are dropped.
    refusal: Option<Error>,
    pending: VecDeque<Verdict>,
}

impl State {
    /// This keeps the queue short in a program that never awaits anything.
    fn collect_arrived(&mut self) {
        let mut task = task::Context::from_waker(Waker::noop());
        while let Some(first) = self.pending.front_mut()
            && let Poll::Ready(error) = first.as_mut().poll(&mut task)
        {
            self.pending.pop_front();
            self.refusal = self.refusal.take().or(error);
        }
    }
}

impl Verdicts {
    pub fn expect(&self, verdict: impl Future<Output = Option<Error>> + Send + 'static) {
        let mut state = lock(&self.0);
        state.collect_arrived();
        state.pending.push_back(Box::pin(verdict));
    }

    /// Fails if a refusal has arrived by now.
    pub fn check_arrived(&self) -> Result<(), Error> {
        let mut state = lock(&self.0);
        state.collect_arrived();
        state.refusal.take().map_or(Ok(()), Err)
    }

    /// Waits for the verdicts on all calls so far, and fails if any is a refusal.
    pub async fn check_all(&self) -> Result<(), Error> {
        let State { mut refusal, pending } = std::mem::take(&mut *lock(&self.0));
        for verdict in pending {
            refusal = refusal.or(verdict.await);
        }
        refusal.map_or(Ok(()), Err)
    }
}
