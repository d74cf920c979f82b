//! A device, and what is cached for it.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use bytemuck::Pod;
use pollster::block_on;

use super::backend::Backend;
use super::bind::BindGroupCache;
use super::compute::KernelCache;
use super::indirect::IndirectCheck;
use super::stack::DeepModules;
use super::texture::MipmapPipelines;
use super::{Batch, Buffer, Error, Uniform, platform};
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
    backend: Box<dyn Backend>,
    /// The bytes that were created or written since the last [`Context::flush`].
    pending_bytes: AtomicU64,
    // Nothing in a cache may hold a `Context`, or the device would never be freed.
    kernels: Mutex<KernelCache>,
    bind_groups: Mutex<BindGroupCache>,
    mipmap_pipelines: Mutex<MipmapPipelines>,
    indirect_check: OnceLock<IndirectCheck>,
    /// This comes last, so that it outlives the pipelines in the queue and the caches.
    deep_modules: DeepModules,
}

impl Context {
    /// A context on this device, whose commands `backend` runs.
    pub(crate) fn with_backend(
        device: wgpu::Device,
        queue: wgpu::Queue,
        backend: Box<dyn Backend>,
    ) -> Self {
        Self(Arc::new(Shared {
            limits: device.limits(),
            backend,
            device,
            queue,
            pending_bytes: AtomicU64::new(0),
            kernels: Mutex::default(),
            bind_groups: Mutex::default(),
            mipmap_pipelines: Mutex::default(),
            indirect_check: OnceLock::new(),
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
    /// A wait or a read fails if an indirect command since the previous one went past the device's
    /// limits.
    pub fn wait(&self) -> Result<(), Error> {
        platform::check_may_block("wait", "read_async")?;
        let report = IndirectCheck::fetch(self)?;
        self.flush()?;
        self.wait_until_idle()?;
        match report {
            Some(report) => block_on(report.arrival(|bytes| IndirectCheck::judge(self, bytes)))?,
            None => Ok(()),
        }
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
        self.backend().features(self.device())
    }

    #[inline]
    pub(crate) fn limits(&self) -> &wgpu::Limits {
        &self.0.limits
    }

    pub(crate) fn kernels(&self) -> MutexGuard<'_, KernelCache> {
        lock(&self.0.kernels)
    }

    pub(crate) fn bind_groups(&self) -> MutexGuard<'_, BindGroupCache> {
        lock(&self.0.bind_groups)
    }

    pub(crate) fn mipmap_pipelines(&self) -> MutexGuard<'_, MipmapPipelines> {
        lock(&self.0.mipmap_pipelines)
    }

    /// Fails unless `owner`, the context of a resource or pipeline, is this one.
    pub(crate) fn check_owns(&self, what: impl Display, owner: &Context) -> Result<(), Error> {
        if !self.is(owner) {
            return Err(Error::incompatible(what, "belongs to another context"));
        }
        Ok(())
    }

    /// Makes calls to wgpu, and returns the error that it would otherwise panic with.
    pub(crate) fn guard<T>(
        &self,
        what: impl Display,
        calls: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<T, Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let device = self.device();
        // A browser tells of an error only later, and shows in its console what no scope catches.
        if platform::IS_WEB {
            return Ok(calls(device));
        }
        let scopes = [Validation, Internal, OutOfMemory].map(|kind| device.push_error_scope(kind));
        let value = calls(device);
        // Scopes end in reverse order, which also puts the likeliest root cause first.
        let errors = scopes.into_iter().rev().map(|scope| block_on(scope.pop()));
        let error = errors.fold(None, Option::or);

        self.check_alive()?;
        match error {
            None => Ok(value),
            Some(wgpu::Error::OutOfMemory { .. }) => {
                Err(Error::OutOfMemory { what: what.to_string() })
            }
            Some(error) => {
                let message = error.to_string().trim_end().to_owned();
                Err(Error::Wgpu { what: what.to_string(), message })
            }
        }
    }

    pub(crate) fn check_alive(&self) -> Result<(), Error> {
        if platform::is_lost(self.device()) { Err(Error::DeviceLost) } else { Ok(()) }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let adapter = self.device().adapter_info().name;
        let adapter = if self.is_cpu() { "the CPU interpreter" } else { &adapter };
        f.debug_struct("Context").field("adapter", &adapter).finish_non_exhaustive()
    }
}
