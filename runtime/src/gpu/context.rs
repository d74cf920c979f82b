//! A device, and what is cached for it.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use bytemuck::Pod;
use pollster::block_on;

use super::backend::Backend;
use super::bind::{BindGroupCache, Ring};
use super::compute::KernelCache;
use super::indirect::IndirectCheck;
use super::log::{Log, Silenced};
use super::platform::{self, Loss};
use super::readback::{Readback, Reports};
use super::spares::Spares;
use super::stack::DeepModules;
use super::texture::MipmapPipelines;
use super::verdicts::Verdicts;
use super::{Batch, Buffer, Error, Platform, Uniform};
use crate::sync::lock;

/// How many bytes may wait in wgpu's queue before they are submitted without being asked for.
const MAX_PENDING_BYTES: u64 = 16 << 20;
/// What a pending write is taken to cost beside its bytes, so that many small ones count too.
const WRITE_OVERHEAD: u64 = 4 << 10;

/// A device on which to run shaders. Clones share the device and its caches.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    limits: wgpu::Limits,
    api: wgpu::Backend,
    /// The platform that the context stands in for.
    platform: Option<Platform>,
    loss: Loss,
    verdicts: Verdicts,
    backend: Box<dyn Backend>,
    /// The bytes that were created or written since the last [`Context::flush`].
    pending_bytes: AtomicU64,
    // Nothing in a cache may hold a `Context`, or the device would never be freed.
    kernels: Mutex<KernelCache>,
    bind_groups: Mutex<BindGroupCache>,
    /// Whoever locks both this and `bind_groups` locks this first.
    ring: Mutex<Ring>,
    /// The values of bundles. The same order holds for its lock.
    lasting_ring: Mutex<Ring>,
    mipmap_pipelines: Mutex<MipmapPipelines>,
    indirect_check: OnceLock<IndirectCheck>,
    log: OnceLock<Log>,
    silenced: Silenced,
    has_gpu_debugging: AtomicBool,
    spares: Mutex<Spares>,
    /// For each kernel that has been timed, which of its variants was the fastest.
    #[cfg(feature = "algorithms")]
    tunings: Mutex<std::collections::HashMap<std::any::TypeId, usize>>,
    /// Whether any buffer has been empty, or has ended within a word.
    has_padded_buffers: AtomicBool,
    /// This comes last, so that it outlives the pipelines in the queue and the caches.
    deep_modules: DeepModules,
}

impl Context {
    /// A context on this device, whose commands `backend` runs.
    pub(crate) fn with_backend(
        device: wgpu::Device,
        queue: wgpu::Queue,
        backend: Box<dyn Backend>,
        platform: Option<Platform>,
    ) -> Self {
        Self(Arc::new(Shared {
            limits: device.limits(),
            api: device.adapter_info().backend,
            platform,
            loss: Loss::watch(&device),
            verdicts: Verdicts::default(),
            backend,
            device,
            queue,
            pending_bytes: AtomicU64::new(0),
            kernels: Mutex::default(),
            bind_groups: Mutex::default(),
            ring: Mutex::default(),
            lasting_ring: Mutex::new(Ring::lasting()),
            mipmap_pipelines: Mutex::default(),
            indirect_check: OnceLock::new(),
            log: OnceLock::new(),
            silenced: Silenced::default(),
            has_gpu_debugging: AtomicBool::new(true),
            spares: Mutex::default(),
            #[cfg(feature = "algorithms")]
            tunings: Mutex::default(),
            has_padded_buffers: AtomicBool::new(false),
            deep_modules: DeepModules::default(),
        }))
    }

    /// The wgpu device.
    pub fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    /// The wgpu queue. On the CPU it runs nothing, so all later work there fails with
    /// [`Error::NeedsGpu`].
    pub fn queue(&self) -> &wgpu::Queue {
        self.backend().lend_queue();
        &self.0.queue
    }

    /// Whether the interpreter runs the shaders. Such a context cannot draw.
    pub fn is_cpu(&self) -> bool {
        self.backend().is_cpu()
    }

    /// The platform whose features and limits the context has taken on, if any.
    pub fn platform(&self) -> Option<Platform> {
        self.0.platform
    }

    /// Creates a buffer that holds `data`. [`Buffer::builder`] has more options.
    pub fn buffer<T: Pod>(&self, data: &[T]) -> Result<Buffer<T>, Error> {
        Buffer::builder(self).data(data)
    }

    /// Creates a buffer of `len` elements whose bytes are all zero.
    pub fn buffer_zeroed<T: Pod>(&self, len: usize) -> Result<Buffer<T>, Error> {
        Buffer::builder(self).zeroed(len)
    }

    /// Creates a uniform buffer that holds `value`. [`Uniform::builder`] has more options.
    pub fn uniform<T: Pod>(&self, value: &T) -> Result<Uniform<T>, Error> {
        Uniform::builder(self).data(value)
    }

    /// Starts a list of commands that are submitted together.
    pub fn batch(&self) -> Batch {
        Batch::new(self)
    }

    /// Blocks until all submitted work is done. Reading a resource does so by itself.
    ///
    /// A wait or a read shows what shaders have printed since the previous one. It fails if an
    /// `assert` has failed since then, or an indirect command went past the device's limits.
    pub fn wait(&self) -> Result<(), Error> {
        platform::check_may_block("wait", "wait_async")?;
        let reports = Reports::fetch(self)?;
        self.flush()?;
        self.wait_until_idle()?;
        block_on(reports.judge(self))
    }

    /// Like [`wait`](Self::wait), without blocking. The future works under any executor.
    ///
    /// On the web, this and [`Buffer::read_async`] fail if the browser has refused an earlier call.
    pub fn wait_async(&self) -> impl Future<Output = Result<(), Error>> + Send + use<> {
        let started = if self.is_cpu() {
            self.wait().map(|()| Readback::Ready(Vec::new()))
        } else {
            // A buffer can be mapped only once the submissions up to its last use have run.
            Readback::start(self, wgpu::COPY_BUFFER_ALIGNMENT, |encoder, buffer| {
                encoder.clear_buffer(buffer, 0, Some(wgpu::COPY_BUFFER_ALIGNMENT));
            })
        };
        async { started?.wait_async(|_| ()).await }
    }

    /// Makes `assert` and `printf` do nothing on the GPU, and cost nothing, in the pipelines that are
    /// made from now on. The interpreter still runs them.
    pub fn disable_gpu_debugging(&self) {
        if self.0.has_gpu_debugging.swap(false, Ordering::Relaxed) {
            *self.kernels() = KernelCache::default();
        }
    }

    pub(crate) fn has_gpu_debugging(&self) -> bool {
        self.0.has_gpu_debugging.load(Ordering::Relaxed)
    }

    pub(crate) fn log(&self) -> Result<&Log, Error> {
        if let Some(log) = self.existing_log() {
            return Ok(log);
        }
        let log = Log::new(self)?;
        Ok(self.0.log.get_or_init(|| log))
    }

    pub(crate) fn existing_log(&self) -> Option<&Log> {
        self.0.log.get()
    }

    pub(crate) fn silenced(&self) -> &Silenced {
        &self.0.silenced
    }

    /// Frees the memory that the context keeps for later reads and algorithms.
    pub fn free_spare_memory(&self) {
        *self.spares() = Spares::default();
    }

    pub(crate) fn spares(&self) -> MutexGuard<'_, Spares> {
        lock(&self.0.spares)
    }

    #[cfg(feature = "algorithms")]
    pub(crate) fn tunings(
        &self,
    ) -> MutexGuard<'_, std::collections::HashMap<std::any::TypeId, usize>> {
        lock(&self.0.tunings)
    }

    pub(crate) fn note_padded_buffer(&self) {
        self.0.has_padded_buffers.store(true, Ordering::Relaxed);
    }

    /// Until this is true, no draw needs to look for padding.
    #[inline(always)]
    pub(crate) fn has_padded_buffers(&self) -> bool {
        self.0.has_padded_buffers.load(Ordering::Relaxed)
    }

    pub(crate) fn wait_until_idle(&self) -> Result<(), Error> {
        platform::wait_until_idle(self.device());
        self.check_alive()
    }

    /// Submits nothing, since wgpu holds on to each buffer that it has created or written until the
    /// next submission.
    pub(crate) fn flush(&self) -> Result<(), Error> {
        self.0.pending_bytes.store(0, Ordering::Relaxed);
        self.guard("the pending writes", |_| _ = self.0.queue.submit([]))
    }

    /// Counts bytes that wgpu now holds on to, and flushes once there are many. Otherwise a program
    /// that never submits would never get back the memory of what it drops.
    pub(crate) fn note_pending(&self, bytes: u64) -> Result<(), Error> {
        let cost = bytes + WRITE_OVERHEAD;
        if self.0.pending_bytes.fetch_add(cost, Ordering::Relaxed) + cost >= MAX_PENDING_BYTES {
            self.flush()?;
        }
        Ok(())
    }

    pub(crate) fn indirect_check(&self) -> Result<&IndirectCheck, Error> {
        if let Some(check) = self.existing_indirect_check() {
            return Ok(check);
        }
        let check = IndirectCheck::new(self)?;
        Ok(self.0.indirect_check.get_or_init(|| check))
    }

    pub(crate) fn existing_indirect_check(&self) -> Option<&IndirectCheck> {
        self.0.indirect_check.get()
    }

    pub(crate) fn deep_modules(&self) -> &DeepModules {
        &self.0.deep_modules
    }

    #[inline]
    pub(crate) fn is(&self, other: &Context) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn backend(&self) -> &dyn Backend {
        &*self.0.backend
    }

    pub(crate) fn check_is_gpu(&self, what: impl Display) -> Result<(), Error> {
        if self.is_cpu() { Err(Error::NeedsGpu { what: what.to_string() }) } else { Ok(()) }
    }

    /// The features that shaders may use.
    pub(crate) fn features(&self) -> wgpu::Features {
        let features = self.backend().features(self.device());
        // The interpreter has some features that its device does not.
        self.platform().map_or(features, |platform| features & platform.features())
    }

    #[inline]
    pub(crate) fn limits(&self) -> &wgpu::Limits {
        &self.0.limits
    }

    /// The graphics API that wgpu uses.
    pub(crate) fn api(&self) -> wgpu::Backend {
        self.0.api
    }

    pub(crate) fn kernels(&self) -> MutexGuard<'_, KernelCache> {
        lock(&self.0.kernels)
    }

    #[inline]
    pub(crate) fn bind_groups(&self) -> MutexGuard<'_, BindGroupCache> {
        lock(&self.0.bind_groups)
    }

    #[inline]
    pub(crate) fn ring(&self) -> MutexGuard<'_, Ring> {
        lock(&self.0.ring)
    }

    pub(crate) fn lasting_ring(&self) -> MutexGuard<'_, Ring> {
        lock(&self.0.lasting_ring)
    }

    pub(crate) fn mipmap_pipelines(&self) -> MutexGuard<'_, MipmapPipelines> {
        lock(&self.0.mipmap_pipelines)
    }

    /// Fails unless `owner`, the context of a resource or pipeline, is this one.
    #[inline]
    pub(crate) fn check_owns(&self, what: impl Display, owner: &Context) -> Result<(), Error> {
        if !self.is(owner) {
            return Err(Error::incompatible(what, "belongs to another context"));
        }
        Ok(())
    }

    /// Makes calls to wgpu, and returns the error that it would otherwise panic with. A browser tells
    /// of an error only later, so there it goes to the [`Verdicts`].
    pub(crate) fn guard<T>(
        &self,
        what: impl Display,
        calls: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<T, Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let device = self.device();
        let scopes = [Validation, Internal, OutOfMemory].map(|kind| device.push_error_scope(kind));
        let value = calls(device);
        // Scopes end in reverse order, which also puts the likeliest root cause first.
        let [validation, internal, memory] = scopes;
        let outcomes = [memory.pop(), internal.pop(), validation.pop()];
        let first_error = async {
            let mut first = None;
            for outcome in outcomes {
                first = first.or(outcome.await);
            }
            first
        };

        self.check_alive()?;
        if platform::IS_WEB {
            let what = format!("{what} (in an earlier call)");
            self.0.verdicts.expect(async move { Some(refusal(what, first_error.await?)) });
        } else if let Some(error) = block_on(first_error) {
            return Err(refusal(what.to_string(), error));
        }
        Ok(value)
    }

    pub(crate) fn verdicts(&self) -> &Verdicts {
        &self.0.verdicts
    }

    pub(crate) fn check_alive(&self) -> Result<(), Error> {
        if self.0.loss.has_happened(self.device()) { Err(Error::DeviceLost) } else { Ok(()) }
    }
}

fn refusal(what: String, error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory { what },
        other => Error::Wgpu { what, message: other.to_string().trim_end().to_owned() },
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let adapter = self.device().adapter_info().name;
        let adapter = if self.is_cpu() { "the CPU interpreter" } else { &adapter };
        f.debug_struct("Context").field("adapter", &adapter).finish_non_exhaustive()
    }
}
