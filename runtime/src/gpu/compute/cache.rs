//! The kernels of a context, by their shader and specialization constants.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use super::kernel::Kernel;
use crate::gpu::live::Live;

/// Keeps each kernel that is in use, and for each shader the latest few that are not. A program
/// may run through any number of values.
#[derive(Default)]
pub(crate) struct KernelCache {
    /// The kernels by shader, and then by the bits of the constants.
    shaders: HashMap<ShaderKey, HashMap<Vec<u64>, Entry>>,
    clock: u64,
}

/// The type of a shader, and the index of its permutation.
type ShaderKey = (TypeId, Option<u32>);

struct Entry {
    kernel: Arc<Live<Kernel>>,
    last_asked: u64,
}

impl KernelCache {
    /// This many small kernels take about 10 MB.
    const MOST_UNUSED: usize = 64;

    pub(super) fn get(&mut self, shader: ShaderKey, values: &[u64]) -> Option<Arc<Live<Kernel>>> {
        let entry = self.shaders.get_mut(&shader)?.get_mut(values)?;
        self.clock += 1;
        entry.last_asked = self.clock;
        Some(entry.kernel.clone())
    }

    /// Adds a kernel and gives it back, unless another thread has added the same one meanwhile.
    pub(super) fn insert(
        &mut self,
        shader: ShaderKey,
        values: Vec<u64>,
        kernel: Live<Kernel>,
    ) -> Arc<Live<Kernel>> {
        self.clock += 1;
        let entries = self.shaders.entry(shader).or_default();
        let entry = Entry { kernel: Arc::new(kernel), last_asked: self.clock };
        let kernel = entries.entry(values).or_insert(entry).kernel.clone();

        let is_unused = |entry: &Entry| Arc::strong_count(&entry.kernel) == 1;
        let unused = entries.values().filter(|entry| is_unused(entry));
        let mut times = Vec::from_iter(unused.map(|entry| entry.last_asked));
        times.sort_unstable();
        if let Some(&stale) = times.iter().nth_back(Self::MOST_UNUSED) {
            entries.retain(|_, entry| entry.last_asked > stale || !is_unused(entry));
        }
        kernel
    }
}
