//! A compute pipeline with its type erased.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::grid::{Grid, Piece, split};
use crate::gpu::backend::BackendData;
use crate::gpu::bind::{Arguments, Group, Paddings, PipelineLayout, Placed, Placement, unique_id};
use crate::gpu::code::{Code, Overrides};
use crate::gpu::error::Named;
use crate::gpu::verdicts::Refusal;
use crate::gpu::{Context, Error, platform, stack};
use crate::sync::lock;
use crate::table::{Stage, Workgroup};

pub(crate) struct Kernel {
    pub id: u64,
    pub code: Arc<Code>,
    /// The workgroup, with the size that this kernel's constants give it.
    pub workgroup: Workgroup,
    pub layout: PipelineLayout,
    pub loaded: LoadedKernel,
    pub refusal: Refusal,
    /// The pipelines besides the loaded one: for the later pieces of split dispatches, by their
    /// base group, and for buffers that end within a word.
    others: Mutex<HashMap<([u32; 3], Paddings), wgpu::ComputePipeline>>,
    /// The kernel with its values where the tables say, once it has been asked for.
    declared: OnceLock<Option<Box<Kernel>>>,
}

/// What a dispatch has set first in its pass.
pub(crate) struct Recorded {
    pub pipeline: wgpu::ComputePipeline,
    pub groups: Vec<Group>,
    /// The page of the ring that the groups hold, if any.
    pub page: Option<u64>,
}

/// What a back end has made of a kernel's code.
pub(crate) struct LoadedKernel {
    pub raw: wgpu::ComputePipeline,
    /// This is `None` unless the runtime has compiled `raw` from the kernel's code.
    source: Option<Source>,
    pub backend_data: BackendData,
}

/// What it takes to make further pipelines from the same code.
struct Source {
    module: wgpu::ShaderModule,
    constants: Vec<(u32, f64)>,
    cache: Option<wgpu::PipelineCache>,
}

/// Enough pieces for 2³² groups along one axis. Each needs a pipeline of its own.
const MAX_PIECES: u64 = 65_538;

impl Kernel {
    pub fn new(
        ctx: &Context,
        mut code: Code,
        constants: &[(u32, f64)],
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<Self, Error> {
        let Stage::Compute(mut workgroup) = code.stage else {
            return Err(Error::incompatible(code.named(), "is not a compute shader"));
        };
        let constants = code.used_values(constants)?;
        for (size, constant) in workgroup.size.iter_mut().zip(workgroup.size_constants) {
            if let Some(&(_, value)) = constants.iter().find(|&&(id, _)| Some(id) == constant) {
                if value < 1.0 {
                    let problem = format!("cannot have a workgroup size of {value}");
                    return Err(Error::incompatible(code.named(), problem));
                }
                *size = value as u32;
            }
        }
        code.stage = Stage::Compute(workgroup);
        let refusal = Refusal::default();
        let load =
            || Self::load(ctx, Arc::new(code), workgroup, constants, Placement::Chosen, cache);
        let kernel = ctx.verdicts().concerning(&refusal, load)?;
        Ok(Self { refusal, ..kernel })
    }

    fn load(
        ctx: &Context,
        code: Arc<Code>,
        workgroup: Workgroup,
        constants: Vec<(u32, f64)>,
        placement: Placement,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<Self, Error> {
        let layout = PipelineLayout::new(ctx, &[&code], placement)?;
        let loaded = ctx.backend().load_kernel(ctx, &code, constants, &layout, cache)?;
        Ok(Self::assemble(code, workgroup, layout, loaded))
    }

    fn assemble(
        code: Arc<Code>,
        workgroup: Workgroup,
        layout: PipelineLayout,
        loaded: LoadedKernel,
    ) -> Self {
        let (refusal, others, declared) = Default::default();
        Self { id: unique_id(), code, workgroup, layout, loaded, refusal, others, declared }
    }

    /// A kernel around a pipeline that the user has made.
    pub fn wrap(
        ctx: &Context,
        code: Code,
        workgroup: Workgroup,
        raw: wgpu::ComputePipeline,
    ) -> Result<Self, Error> {
        let layout = PipelineLayout::new(ctx, &[&code], Placement::Declared)?;
        let loaded = LoadedKernel::from_pipeline(raw, None);
        Ok(Self::assemble(Arc::new(code), workgroup, layout, loaded))
    }

    /// The kernel with the layout that the tables describe, if the device allows that.
    pub fn as_declared(&self, ctx: &Context) -> &Self {
        let Some(source) = &self.loaded.source else { return self };
        if self.layout.is_as_declared {
            return self;
        }
        let load = |placement| {
            let (code, constants) = (self.code.clone(), source.constants.clone());
            Self::load(ctx, code, self.workgroup, constants, placement, source.cache.as_ref())
        };
        let nearest = || load(Placement::Declared).or_else(|_| load(Placement::Lent)).ok();
        self.declared.get_or_init(|| nearest().map(Box::new)).as_deref().unwrap_or(self)
    }

    /// Checks the arguments and the grid of a dispatch, and finds its bind groups.
    pub fn bind<'a>(
        &self,
        ctx: &Context,
        arguments: &mut Arguments<'a>,
        placed: Option<&'a Placed>,
        grid: Grid<'_>,
    ) -> Result<Vec<Group>, Error> {
        if let Grid::Indirect(buffer) = grid {
            let (what, region) = (Named("indirect dispatch", None), buffer.region());
            region.check_counts(ctx, what)?;
            return self.layout.groups_for(ctx, arguments, placed, &[(what, region)]);
        }
        let bound = self.layout.groups_for(ctx, arguments, placed, &[])?;
        if let Some(groups) = self.groups(grid)
            && self.at_once(ctx, grid).is_none()
            && !groups.contains(&0)
            && !self.can_split(ctx, groups)
        {
            return Err(self.too_many_groups(ctx, groups));
        }
        Ok(bound)
    }

    /// Checks a dispatch and records it.
    pub fn record(
        &self,
        ctx: &Context,
        pass: &mut wgpu::ComputePass<'_>,
        arguments: Arguments<'_>,
        grid: Grid<'_>,
    ) -> Result<Recorded, Error> {
        let (values, mut placed);
        let mut arguments = arguments;
        let paddings = Paddings::new([&*self.code], &arguments);
        let first = self.pipeline(ctx, [0; 3], &paddings)?;
        values = std::mem::take(&mut arguments.values);
        placed = None;
        let sent = self.layout.values.place(ctx, pass, &values, &mut placed)?;
        let bound = self.bind(ctx, &mut arguments, sent.placed, grid)?;
        let set_state = |pass: &mut wgpu::ComputePass<'_>, pipeline: &wgpu::ComputePipeline| {
            pass.set_pipeline(pipeline);
            self.layout.set_resources(pass, &bound);
            self.layout.set_values(pass, &bound, &sent);
        };
        if let Grid::Indirect(buffer) = grid {
            let (check, region) = (ctx.indirect_check()?, buffer.region());
            let counts = region.part(0..size_of::<[u32; 3]>() as u64);
            check.record(pass, &check.request(ctx, self.code.table, &counts)?);
            set_state(pass, &first);
            pass.dispatch_workgroups_indirect(region.raw(), region.offset);
        } else if let Some([x, y, z]) = self.at_once(ctx, grid) {
            set_state(pass, &first);
            pass.dispatch_workgroups(x, y, z);
        } else if let Some(groups) = self.groups(grid)
            && !groups.contains(&0)
        {
            for (pipeline, [x, y, z]) in self.pieces(ctx, groups, &paddings)? {
                set_state(pass, &pipeline);
                pass.dispatch_workgroups(x, y, z);
            }
        }
        let page = sent.placed.map(Placed::page_id);
        Ok(Recorded { pipeline: first, groups: bound, page })
    }

    /// The groups of a grid, unless it is indirect.
    #[inline]
    pub fn groups(&self, grid: Grid<'_>) -> Option<[u32; 3]> {
        match grid {
            Grid::Groups(groups) => Some(groups),
            Grid::Threads(threads) => {
                let along = |axis: usize| threads[axis].div_ceil(self.workgroup.size[axis]);
                Some([along(0), along(1), along(2)])
            }
            Grid::Indirect(_) => None,
        }
    }

    /// The groups of a grid that is one direct dispatch for wgpu.
    #[inline]
    pub fn at_once(&self, ctx: &Context, grid: Grid<'_>) -> Option<[u32; 3]> {
        let limit = ctx.limits().max_compute_workgroups_per_dimension;
        self.groups(grid).filter(|&[x, y, z]| x <= limit && y <= limit && z <= limit)
    }

    /// Whether several dispatches can stand for one of this many groups.
    fn can_split(&self, ctx: &Context, groups: [u32; 3]) -> bool {
        let limit = ctx.limits().max_compute_workgroups_per_dimension;
        let counts = groups.map(|count| u64::from(count.div_ceil(limit.max(1))));
        let pieces = counts.into_iter().fold(1, u64::saturating_mul);
        let threads = |axis: usize| u64::from(groups[axis]) * u64::from(self.workgroup.size[axis]);
        let ids_fit = (0..3).all(|axis| threads(axis) <= 1 << u32::BITS);
        limit > 0 && pieces <= MAX_PIECES && ids_fit && !self.workgroup.reads_count
    }

    fn too_many_groups(&self, ctx: &Context, groups: [u32; 3]) -> Error {
        Error::LimitExceeded {
            what: format!("a dispatch of {groups:?} groups of {}", self.code.named()),
            limit: "max_compute_workgroups_per_dimension",
            needed: groups.into_iter().fold(0, u32::max).into(),
            available: ctx.limits().max_compute_workgroups_per_dimension.into(),
        }
    }

    /// The pipelines and group counts that together make a dispatch past the device's limit.
    fn pieces(
        &self,
        ctx: &Context,
        groups: [u32; 3],
        paddings: &Paddings,
    ) -> Result<Vec<(wgpu::ComputePipeline, [u32; 3])>, Error> {
        if self.loaded.source.is_none() {
            return Err(self.too_many_groups(ctx, groups));
        }
        let with_pipeline =
            |piece: Piece| Ok((self.pipeline(ctx, piece.base, paddings)?, piece.groups));
        split(groups, ctx.limits().max_compute_workgroups_per_dimension)
            .map(with_pipeline)
            .collect()
    }

    /// The pipeline whose first group is `base`.
    fn pipeline(
        &self,
        ctx: &Context,
        base: [u32; 3],
        paddings: &Paddings,
    ) -> Result<wgpu::ComputePipeline, Error> {
        let base_constants = self.workgroup.base_constants;
        let base = if base_constants.is_some() { base } else { [0; 3] };
        if base == [0; 3] && paddings.is_empty() {
            return Ok(self.loaded.raw.clone());
        }
        let Some(source) = &self.loaded.source else { return Err(Paddings::refusal(&self.code)) };
        let (mut others, key) = (lock(&self.others), (base, paddings.clone()));
        if let Some(pipeline) = others.get(&key) {
            return Ok(pipeline.clone());
        }
        let values = base_constants.into_iter().flatten().zip(base.map(f64::from));
        let values = Vec::from_iter(values.chain(paddings.values(&self.code)));
        let build = || source.build(ctx, &self.code, &self.layout, &values);
        let pipeline = platform::with_stack(stack::needed([&*self.code]), build)?;
        Ok(others.entry(key).or_insert(pipeline).clone())
    }
}

impl LoadedKernel {
    /// A pipeline that does not come from the kernel's code.
    pub fn from_pipeline(raw: wgpu::ComputePipeline, backend_data: BackendData) -> Self {
        Self { raw, source: None, backend_data }
    }

    /// Has wgpu compile the code.
    pub fn compile(
        ctx: &Context,
        code: &Code,
        mut constants: Vec<(u32, f64)>,
        layout: &PipelineLayout,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<Self, Error> {
        constants.retain(|&(id, _)| code.constant(id).is_some());
        platform::with_stack(stack::needed([code]), || {
            let source =
                Source { module: code.load(ctx, layout)?, constants, cache: cache.cloned() };
            let raw = source.build(ctx, code, layout, &[])?;
            Ok(Self { raw, source: Some(source), backend_data: None })
        })
    }
}

impl Source {
    /// `reserved` has the values of the constants that the compiler has added for the runtime.
    fn build(
        &self,
        ctx: &Context,
        code: &Code,
        layout: &PipelineLayout,
        reserved: &[(u32, f64)],
    ) -> Result<wgpu::ComputePipeline, Error> {
        let overrides = Overrides::new(self.constants.iter().chain(reserved).copied());
        ctx.guard(code.named(), |device| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(code.table.name),
                layout: Some(&layout.raw),
                module: &self.module,
                entry_point: Some(code.loaded_name()),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &overrides.entries(),
                    ..Default::default()
                },
                cache: self.cache.as_ref(),
            })
        })
    }
}
