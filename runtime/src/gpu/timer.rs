//! The time that the device takes for each pass of a batch.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use wgpu::{BufferUsages, Features};

use super::requirements::check_features;
use super::{Buffer, Context, Error};

const WHAT: &str = "a timer";

/// Measures the passes of a batch on the device. See [`Batch::timer`](super::Batch::timer).
#[derive(Clone)]
pub struct Timer(Arc<OnceLock<Submitted>>);

/// How long the device took for one pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassTime {
    /// What [`Batch::label`](super::Batch::label) has called the pass, or an empty string.
    pub label: String,
    /// When the pass started, on a clock whose origin means nothing.
    pub start: Duration,
    /// The time from the start of the pass to its end.
    pub duration: Duration,
}

struct Submitted {
    labels: Vec<String>,
    /// The start and the end of each pass.
    ticks: Buffer<[u64; 2]>,
    nanoseconds_per_tick: f32,
}

impl Timer {
    /// Waits for the work submitted so far, and returns the time of each pass, in order.
    pub fn read(&self) -> Result<Vec<PassTime>, Error> {
        let submitted = self.submitted()?;
        Ok(submitted.times(&submitted.ticks.read()?))
    }

    /// Like [`read`](Self::read), without blocking. The future works under any executor.
    pub fn read_async(&self) -> impl Future<Output = Result<Vec<PassTime>, Error>> + Send + use<> {
        let (timer, started) = (self.clone(), self.submitted().map(|done| done.ticks.read_async()));
        async move {
            let ticks = started?.await?;
            Ok(timer.submitted()?.times(&ticks))
        }
    }

    pub(crate) fn check_supported(ctx: &Context, what: &str) -> Result<(), Error> {
        ctx.check_is_gpu(what)?;
        check_features(what, Features::TIMESTAMP_QUERY, ctx.features())
    }

    fn submitted(&self) -> Result<&Submitted, Error> {
        self.0
            .get()
            .ok_or_else(|| Error::incompatible(WHAT, "has no times until its batch is submitted"))
    }
}

impl Submitted {
    fn times(&self, ticks: &[[u64; 2]]) -> Vec<PassTime> {
        let time = |ticks: u64| {
            Duration::from_nanos((ticks as f64 * f64::from(self.nanoseconds_per_tick)) as u64)
        };
        let times = self.labels.iter().zip(ticks).map(|(label, &[start, end])| PassTime {
            label: label.clone(),
            start: time(start),
            duration: time(end.saturating_sub(start)),
        });
        times.collect()
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timer").finish_non_exhaustive()
    }
}

/// The label and the timestamps that a batch gives to its passes.
#[derive(Default)]
pub(crate) struct PassNotes {
    /// The label of the next pass.
    pub next_label: Option<String>,
    timer: Option<Timer>,
    /// The label of each pass that has been timed.
    labels: Vec<String>,
    queries: Vec<wgpu::QuerySet>,
}

/// What one pass begins with.
pub(crate) struct PassNote<'a> {
    pub label: Option<String>,
    /// The queries, and the index of the first of the pass's two.
    pub queries: Option<(&'a wgpu::QuerySet, u32)>,
}

/// The timestamps of a batch, which its timer gets once that is submitted.
pub(crate) struct Resolved(Timer, Submitted);

impl PassNotes {
    /// So many timestamps fill the least distance at which wgpu resolves them.
    const QUERIES_IN_SET: usize = wgpu::QUERY_RESOLVE_BUFFER_ALIGNMENT as usize / size_of::<u64>();

    /// Times the passes from here on.
    pub fn timer(&mut self, ctx: &Context) -> Result<Timer, Error> {
        Timer::check_supported(ctx, WHAT)?;
        Ok(self.start_timing())
    }

    /// Like [`timer`](Self::timer), for a device that is known to support that.
    pub fn start_timing(&mut self) -> Timer {
        self.timer.get_or_insert_with(|| Timer(Arc::default())).clone()
    }

    pub fn begin_pass(&mut self, ctx: &Context) -> PassNote<'_> {
        let label = self.next_label.take();
        if self.timer.is_none() {
            return PassNote { label, queries: None };
        }
        let first = 2 * self.labels.len() % Self::QUERIES_IN_SET;
        if first == 0 {
            self.queries.push(ctx.device().create_query_set(&wgpu::QuerySetDescriptor {
                label: Some("inslang timer"),
                ty: wgpu::QueryType::Timestamp,
                count: Self::QUERIES_IN_SET as u32,
            }));
        }
        self.labels.push(label.clone().unwrap_or_default());
        PassNote { label, queries: self.queries.last().map(|set| (set, first as u32)) }
    }

    /// Copies the timestamps to a buffer, after the last pass.
    pub fn resolve(
        self,
        ctx: &Context,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Option<Resolved>, Error> {
        let Self { timer: Some(timer), labels, queries, .. } = self else { return Ok(None) };
        let ticks = Buffer::builder(ctx).label("inslang timer").usage(BufferUsages::QUERY_RESOLVE);
        let ticks = ticks.zeroed(labels.len())?;
        for (set, first) in queries.iter().zip((0..).step_by(Self::QUERIES_IN_SET)) {
            let count = Self::QUERIES_IN_SET.min(2 * labels.len() - first) as u32;
            encoder.resolve_query_set(
                set,
                0..count,
                ticks.raw(),
                (first * size_of::<u64>()) as u64,
            );
        }
        let nanoseconds_per_tick = ctx.queue().get_timestamp_period();
        Ok(Some(Resolved(timer, Submitted { labels, ticks, nanoseconds_per_tick })))
    }
}

impl Resolved {
    pub fn hand_over(self) -> Timer {
        let Self(timer, submitted) = self;
        timer.0.get_or_init(|| submitted);
        timer
    }
}
