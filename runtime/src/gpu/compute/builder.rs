//! The options of a compute pipeline.

use std::any::TypeId;
use std::sync::Arc;

use super::{ComputePipeline, Kernel};
use crate::gpu::code::Code;
use crate::gpu::live::Live;
use crate::gpu::shader::Constants;
use crate::gpu::{ComputeShader, Context, Error};

/// Options for a new compute pipeline, from [`ComputePipeline::builder`].
#[must_use]
pub struct ComputePipelineBuilder<'a, S> {
    ctx: &'a Context,
    shader: S,
    constants: Vec<(u32, f64)>,
    cache: Option<&'a wgpu::PipelineCache>,
}

impl<'a, S: ComputeShader> ComputePipelineBuilder<'a, S> {
    pub(super) fn new(ctx: &'a Context, shader: S) -> Self {
        Self { ctx, shader, constants: S::Constants::default().values(), cache: None }
    }

    /// Sets the specialization constants.
    pub fn constants(self, constants: S::Constants) -> Self {
        Self { constants: constants.values(), ..self }
    }

    /// Uses a cache of the driver's compiled code. Such a pipeline is always made anew, so that the
    /// cache gets its code.
    pub fn cache(self, cache: &'a wgpu::PipelineCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Creates the pipeline, or finds it in the context as [`ComputePipeline::new`] does.
    pub fn build(self) -> Result<ComputePipeline<S>, Error> {
        ComputePipeline::of_table(self.ctx, self.shader.table()?, self.constants, self.cache)
    }
}

impl<S: ComputeShader> ComputePipeline<S> {
    pub(super) fn of_table(
        ctx: &Context,
        table: &'static crate::table::EntryPoint,
        values: Vec<(u32, f64)>,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<Self, Error> {
        // An edit may start to use any of the constants.
        let matters = |id| cfg!(feature = "hot-reload") || table.depends_on_constant(id);
        let used = values.iter().filter(|&&(id, _)| matters(id));
        let bits = Vec::from_iter(used.map(|(_, value)| value.to_bits()));
        let shader = (TypeId::of::<S>(), table.permutation.map(|permutation| permutation.index));
        let known = if cache.is_none() { ctx.kernels().get(shader, &bits) } else { None };
        if let Some(kernel) = known {
            if let Live::Fixed(kernel) = &*kernel {
                kernel.refusal.check(ctx)?;
            }
            return Ok(Self::around(ctx, kernel));
        }
        // The lock is not held meanwhile, so that threads can make pipelines side by side.
        let first = Kernel::new(ctx, Code::of(table), &values, cache)?;
        let rebuild = move |ctx: &Context, mut stages: Vec<Code>| {
            Kernel::new(ctx, stages.remove(0), &values, None)
        };
        let kernel = Live::new(first, &[table], Box::new(rebuild));
        let kernel = match cache {
            Some(_) => Arc::new(kernel),
            None => ctx.kernels().insert(shader, bits, kernel),
        };
        Ok(Self::around(ctx, kernel))
    }
}
