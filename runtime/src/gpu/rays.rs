//! Ray-tracing pipelines.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::bind::{Arguments, Bind, Paddings, PipelineLayout, Placement, Sink};
use super::code::{Code, Overrides};
use super::shader::{
    AnyHitShader, ClosestHitShader, Constants, MissShader, RayGenerationShader, Shader,
};
use super::{Context, Error, platform, stack};
use crate::table::EntryPoint;

/// The resources for each shader of a [`RayPipeline`]: the `Bindings` of their module.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not hold the bindings of every shader of this pipeline",
    label = "expected the `Bindings` of their module"
)]
pub trait BindAll<Shaders> {
    #[doc(hidden)]
    fn bind_all<'a>(&'a self, sink: &mut impl Sink<'a>);
}

impl<B> BindAll<()> for B {
    fn bind_all<'a>(&'a self, _: &mut impl Sink<'a>) {}
}

impl<Earlier, Last, B: BindAll<Earlier> + Bind<Last>> BindAll<(Earlier, Last)> for B {
    fn bind_all<'a>(&'a self, sink: &mut impl Sink<'a>) {
        BindAll::<Earlier>::bind_all(self, sink);
        Bind::<Last>::bind(self, sink);
    }
}

/// A ray generation shader, a miss shader and hit groups, ready to trace. Clones share it.
///
/// `Shaders` lists them all, as nested pairs. It needs wgpu 31, and a context with
/// [experimental features](crate::ContextBuilder::experimental).
pub struct RayPipeline<Shaders> {
    ctx: Context,
    built: Arc<Built>,
    shaders: PhantomData<fn() -> Shaders>,
}

struct Built {
    raw: wgpu::RayTracingPipeline,
    layout: PipelineLayout,
    codes: Vec<Code>,
    tables: Vec<&'static EntryPoint>,
}

/// Gathers the shaders of a [`RayPipeline`].
#[must_use]
pub struct RayPipelineBuilder<'a, Shaders> {
    ctx: &'a Context,
    /// The ray generation shader, the miss shader, and then those of the hit groups.
    tables: Vec<&'static EntryPoint>,
    /// The index of each group's closest-hit shader, and whether an any-hit shader follows it.
    groups: Vec<(usize, bool)>,
    constants: Vec<(u32, f64)>,
    max_depth: u32,
    shaders: PhantomData<fn() -> Shaders>,
}

impl RayPipeline<()> {
    /// Starts a pipeline from the `Shader`s of the entry points' generated modules.
    pub fn builder<G: RayGenerationShader, M: MissShader>(
        ctx: &Context,
        _generation: G,
        _miss: M,
    ) -> RayPipelineBuilder<'_, (((), G), M)> {
        RayPipelineBuilder {
            ctx,
            tables: vec![G::ENTRY_POINT, M::ENTRY_POINT],
            groups: Vec::new(),
            constants: Vec::new(),
            max_depth: 1,
            shaders: PhantomData,
        }
    }
}

impl<'a, Earlier, Last: Shader> RayPipelineBuilder<'a, (Earlier, Last)> {
    /// Adds a hit group. The groups count from 0, and a `wgpu::TlasInstance` chooses one by its
    /// `intersection_index`.
    pub fn hit_group<C: ClosestHitShader>(
        mut self,
        _closest: C,
    ) -> RayPipelineBuilder<'a, ((Earlier, Last), C)> {
        self.groups.push((self.tables.len(), false));
        self.with()
    }

    /// Gives the latest hit group a shader for each hit on a triangle that is not opaque.
    pub fn any_hit<A: AnyHitShader>(
        mut self,
        _any: A,
    ) -> RayPipelineBuilder<'a, ((Earlier, Last), A)>
    where
        Last: ClosestHitShader,
    {
        self.groups.last_mut().expect("the last shader has started a group").1 = true;
        self.with()
    }

    /// Sets the module's specialization constants.
    pub fn constants(self, constants: Last::Constants) -> Self {
        Self { constants: constants.values(), ..self }
    }

    /// Sets how many calls of `TraceRay` can be under way at once. The default is 1.
    pub fn max_depth(self, max_depth: u32) -> Self {
        Self { max_depth, ..self }
    }

    fn with<S: Shader>(self) -> RayPipelineBuilder<'a, ((Earlier, Last), S)> {
        let Self { ctx, mut tables, groups, constants, max_depth, .. } = self;
        tables.push(S::ENTRY_POINT);
        RayPipelineBuilder { ctx, tables, groups, constants, max_depth, shaders: PhantomData }
    }

    /// Compiles the pipeline.
    pub fn build(self) -> Result<RayPipeline<(Earlier, Last)>, Error> {
        let ctx = self.ctx;
        ctx.check_is_gpu("a ray-tracing pipeline")?;
        let codes = Vec::from_iter(self.tables.iter().map(|table| Code::of(table)));
        let layout = PipelineLayout::new(ctx, &Vec::from_iter(&codes), Placement::Chosen)?;
        let limit = ctx.limits().max_ray_recursion_depth;
        Error::check_limit(codes[0].named(), "max_ray_recursion_depth", self.max_depth, limit)?;
        let raw = platform::with_stack(stack::needed(&codes), || self.compile(&codes, &layout))?;
        let built = Arc::new(Built { raw, layout, codes, tables: self.tables });
        Ok(RayPipeline { ctx: ctx.clone(), built, shaders: PhantomData })
    }

    fn compile(
        &self,
        codes: &[Code],
        layout: &PipelineLayout,
    ) -> Result<wgpu::RayTracingPipeline, Error> {
        let (mut modules, mut overrides) = (Vec::new(), Vec::new());
        for code in codes {
            modules.push(code.load(self.ctx, layout)?);
            overrides.push(Overrides::new(code.used_values(&self.constants)?));
        }
        let constants = Vec::from_iter(overrides.iter().map(Overrides::entries));
        let stage = |index: usize| wgpu::RayTracingStage {
            module: &modules[index],
            entry_point: Some(codes[index].loaded_name()),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants[index],
                ..Default::default()
            },
        };
        let groups = self.groups.iter().map(|&(closest, has_any)| {
            wgpu::RayTracingIntersectionDescriptor::Triangle {
                closest_hit: stage(closest),
                any_hit: has_any.then(|| stage(closest + 1)),
            }
        });
        let descriptor = wgpu::RayTracingPipelineDescriptor {
            label: Some(codes[0].table.name),
            layout: Some(&layout.raw),
            ray_generation: stage(0),
            miss: stage(1),
            intersections: &Vec::from_iter(groups),
            max_recursion_depth: self.max_depth,
            cache: None,
        };
        self.ctx.guard(codes[0].named(), |device| device.create_ray_tracing_pipeline(&descriptor))
    }
}

impl<Shaders> RayPipeline<Shaders> {
    /// Submits one run of the ray generation shader for each point of a grid of this size.
    pub fn trace(&self, bindings: &impl BindAll<Shaders>, size: [u32; 3]) -> Result<(), Error> {
        let mut batch = self.ctx.batch();
        self.record(batch.encoder(), bindings, size)?;
        batch.submit()
    }

    /// Records that as a pass of your own encoder, or of [a batch's](super::Batch::encoder).
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        bindings: &impl BindAll<Shaders>,
        [x, y, z]: [u32; 3],
    ) -> Result<(), Error> {
        let (ctx, Built { raw, layout, codes, tables }) = (&self.ctx, &*self.built);
        let count = u64::from(x).saturating_mul(u64::from(y) * u64::from(z));
        Error::check_limit(
            codes[0].named(),
            "max_ray_dispatch_count",
            count,
            ctx.limits().max_ray_dispatch_count,
        )?;
        let (values, mut placed);
        let mut arguments = Arguments::collect(tables, |arguments| bindings.bind_all(arguments))?;
        if !Paddings::new(codes, &arguments).is_empty() {
            let problem = "asks for the length of a buffer that ends within a word; add an element";
            return Err(Error::incompatible(codes[0].named(), problem));
        }
        layout.place_blocks(&mut arguments);
        values = std::mem::take(&mut arguments.values);
        let mut pass =
            (encoder.begin_ray_tracing_pass(&Default::default()).forget_lifetime(), &*encoder);
        placed = None;
        let sent = layout.values.place(ctx, &pass, &values, &mut placed)?;
        let groups = layout.groups_for(ctx, &mut arguments, sent.placed, &[])?;
        pass.0.set_pipeline(raw);
        layout.set_resources(&mut pass, &groups);
        layout.set_values(&mut pass, &groups, &sent);
        pass.0.trace_rays(x, y, z);
        Ok(())
    }
}

impl<Shaders> Clone for RayPipeline<Shaders> {
    fn clone(&self) -> Self {
        Self { ctx: self.ctx.clone(), built: self.built.clone(), shaders: PhantomData }
    }
}

impl<Shaders> fmt::Debug for RayPipeline<Shaders> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.built.tables.iter().map(|table| table.name));
        f.debug_struct("RayPipeline").field("shaders", &names).finish_non_exhaustive()
    }
}

impl<Shaders> fmt::Debug for RayPipelineBuilder<'_, Shaders> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RayPipelineBuilder").finish_non_exhaustive()
    }
}
