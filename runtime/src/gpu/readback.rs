//! Bringing bytes back from the device.

use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

use super::indirect::IndirectCheck;
use super::log::Log;
use super::{Context, Error, platform};
use crate::sync::lock;

/// Bytes that are on their way to the host.
pub(crate) enum Readback {
    Copying {
        data: Copying,
        reports: Reports,
    },
    /// The interpreter has the bytes at once.
    Ready(Vec<u8>),
}

/// What the device has noted about the work that came before a read or a wait.
pub(crate) struct Reports {
    log: Option<Copying>,
    indirect: Option<Copying>,
}

/// A submitted copy into memory that the host can read.
pub(crate) struct Copying {
    ctx: Context,
    staging: wgpu::Buffer,
    /// How much of it is mapped.
    size: u64,
    signal: Arc<Mutex<Signal>>,
}

#[derive(Default)]
struct Signal {
    done: bool,
    waker: Option<Waker>,
}

const WHAT: &str = "a read from the device";

impl Readback {
    /// Submits `copy`, which must fill the first `size` bytes of the buffer that it is given.
    pub fn start(
        ctx: &Context,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Self, Error> {
        let data = Copying::start(ctx, size, copy)?;
        Ok(Self::Copying { data, reports: Reports::fetch(ctx)? })
    }

    /// Blocks until the bytes have arrived, and decodes them.
    pub fn wait<T>(self, decode: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        if let Some(data) = self.copies().next() {
            platform::check_may_block("read", "read_async")?;
            data.ctx.wait_until_idle()?;
        }
        // Another thread that polls the device may still be running the callbacks.
        pollster::block_on(self.arrival(decode))
    }

    /// Decodes the bytes once they have arrived, under any executor.
    pub async fn wait_async<T>(self, decode: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        let signals = Vec::from_iter(self.copies().map(|copy| copy.signal.clone()));
        if let Some(data) = self.copies().next() {
            platform::poll_in_background(&data.ctx, move || {
                for signal in &signals {
                    raise(signal);
                }
            });
        }
        self.arrival(decode).await
    }

    fn copies(&self) -> impl Iterator<Item = &Copying> {
        let copies = match self {
            Self::Copying { data, reports } => {
                [Some(data), reports.log.as_ref(), reports.indirect.as_ref()]
            }
            Self::Ready(_) => [None; 3],
        };
        copies.into_iter().flatten()
    }

    async fn arrival<T>(self, decode: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        match self {
            Self::Copying { data, reports } => {
                reports.judge(&data.ctx).await?;
                data.arrival(decode).await
            }
            Self::Ready(bytes) => Ok(decode(&bytes)),
        }
    }
}

impl Reports {
    pub fn fetch(ctx: &Context) -> Result<Self, Error> {
        Ok(Self { log: Log::fetch(ctx)?, indirect: IndirectCheck::fetch(ctx)? })
    }

    /// Fails with the first mistake that they tell of. Any other comes up at the next read.
    pub async fn judge(self, ctx: &Context) -> Result<(), Error> {
        if let Some(log) = self.log {
            log.arrival(|bytes| Log::judge(ctx, bytes)).await??;
        }
        if let Some(report) = self.indirect {
            report.arrival(|bytes| IndirectCheck::judge(ctx, bytes)).await??;
        }
        Ok(())
    }
}

impl Copying {
    /// Submits `copy`, which must fill the first `size` bytes of the buffer that it is given.
    pub fn start(
        ctx: &Context,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Self, Error> {
        Error::check_limit(WHAT, "max_buffer_size", size, ctx.limits().max_buffer_size)?;
        let signal = Arc::<Mutex<Signal>>::default();
        let spare = ctx.spares().staging.take(size);
        let staging = ctx.guard(WHAT, |device| {
            let staging = spare.unwrap_or_else(|| {
                device.create_buffer(&wgpu::BufferDescriptor {
                    label: Some("inslang readback"),
                    size,
                    usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                    mapped_at_creation: false,
                })
            });
            let mut encoder = device.create_command_encoder(&Default::default());
            copy(&mut encoder, &staging);
            ctx.queue().submit([encoder.finish()]);
            let signal = signal.clone();
            staging.map_async(wgpu::MapMode::Read, ..size, move |_| raise(&signal));
            staging
        })?;
        Ok(Self { ctx: ctx.clone(), staging, size, signal })
    }

    /// Decodes the bytes once they have arrived. Someone else must poll the device meanwhile.
    pub async fn arrival<T>(self, decode: impl FnOnce(&[u8]) -> T) -> Result<T, Error> {
        poll_fn(|task| {
            let mut signal = lock(&self.signal);
            signal.waker = Some(task.waker().clone());
            if signal.done { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        let verdict = self.ctx.verdicts().check_all().await;
        self.ctx.check_alive()?;
        verdict?;
        let bytes = self.staging.get_mapped_range(..self.size);
        let refused = |error| Error::Wgpu { what: WHAT.into(), message: format!("{error}") };
        let value = decode(&bytes.map_err(refused)?);
        self.staging.unmap();
        self.ctx.spares().staging.give(self.staging.size(), self.staging);
        Ok(value)
    }
}

fn raise(signal: &Mutex<Signal>) {
    let waker = {
        let mut signal = lock(signal);
        signal.done = true;
        signal.waker.take()
    };
    if let Some(waker) = waker {
        waker.wake();
    }
}
