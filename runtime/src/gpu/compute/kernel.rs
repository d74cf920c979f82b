//! A compute pipeline with its type erased.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Mutex;

use super::grid::{Grid, Piece, split};
use crate::gpu::bind::{Arguments, Bound, Paddings, PipelineLayout, unique_id};
use crate::gpu::context::lock;
use crate::gpu::error::Named;
use crate::gpu::shader::Overrides;
use crate::gpu::{Context, Error, platform, stack};
use crate::table::{EntryPoint, Stage, Workgroup};

pub(crate) struct Kernel {
    pub id: u64,
    entry: &'static EntryPoint,
    pub workgroup: Workgroup,
    pub layout: PipelineLayout,
    pub raw: wgpu::ComputePipeline,
    /// `None` for a pipeline that the user made.
    recipe: Option<Recipe>,
    /// The pipelines besides `raw`: for the later pieces of split dispatches, by their base group,
    /// and for buffers that end within a word.
    others: Mutex<HashMap<([u32; 3], Paddings), wgpu::ComputePipeline>>,
    #[cfg(feature = "cpu")]
    pub on_cpu: Option<std::sync::Arc<crate::cpu::Kernel>>,
}

struct Recipe {
    module: wgpu::ShaderModule,
    constants: Vec<(u32, f64)>,
}

const GROUP_LIMIT: &str = "max_compute_workgroups_per_dimension";

/// Enough for 2³² groups along one axis. Each piece needs a pipeline of its own.
const MAX_PIECES: u64 = 65_538;

impl Kernel {
    pub fn new(
        ctx: &Context,
        entry: &'static EntryPoint,
        constants: &[(u32, f64)],
    ) -> Result<Self, Error> {
        let Stage::Compute(mut workgroup) = entry.stage else {
            return Err(Error::incompatible(entry.named(), "is not a compute shader"));
        };
        let mut constants = entry.used_values(constants);
        let mut spirv = Cow::Borrowed(entry.spirv_for(ctx).0);
        let default_size = workgroup.size;
        for (size, id) in workgroup.size.iter_mut().zip(workgroup.size_constants) {
            if let Some(&(_, value)) = constants.iter().find(|it| Some(it.0) == id) {
                if value < 1.0 {
                    let problem = format!("cannot have a workgroup size of {value}");
                    return Err(Error::incompatible(entry.named(), problem));
                }
                *size = value as u32;
            }
        }
        if workgroup.size != default_size {
            set_local_size(spirv.to_mut(), workgroup.size);
        }
        let sized = EntryPoint { stage: Stage::Compute(workgroup), ..*entry };
        let layout = PipelineLayout::new(ctx, &[&sized])?;
        #[cfg(feature = "cpu")]
        let on_cpu =
            ctx.is_cpu().then(|| crate::cpu::Kernel::new(entry, &constants)).transpose()?;
        constants.retain(|&(id, _)| entry.has_constant(id));
        let (recipe, raw) = platform::with_stack(stack::needed(&[entry]), || {
            let recipe = Recipe { module: entry.load(ctx, spirv)?, constants };
            let raw = recipe.build(ctx, entry, &layout, [])?;
            Ok((recipe, raw))
        })?;
        Ok(Self {
            id: unique_id(),
            entry,
            workgroup,
            layout,
            raw,
            recipe: Some(recipe),
            others: Mutex::default(),
            #[cfg(feature = "cpu")]
            on_cpu,
        })
    }

    pub fn wrap(
        ctx: &Context,
        entry: &'static EntryPoint,
        workgroup: Workgroup,
        raw: wgpu::ComputePipeline,
    ) -> Result<Self, Error> {
        let layout = PipelineLayout::new(ctx, &[entry])?;
        Ok(Self {
            id: unique_id(),
            entry,
            workgroup,
            layout,
            raw,
            recipe: None,
            others: Mutex::default(),
            #[cfg(feature = "cpu")]
            on_cpu: None,
        })
    }

    /// Gives what it has set. The pipeline is that of the first group.
    pub fn record(
        &self,
        ctx: &Context,
        pass: &mut wgpu::ComputePass<'_>,
        arguments: Arguments<'_>,
        grid: Grid<'_>,
    ) -> Result<(wgpu::ComputePipeline, Bound), Error> {
        let paddings = Paddings::new(&[self.entry], &arguments);
        let first = self.pipeline(ctx, [0; 3], &paddings)?;
        let groups = match grid {
            Grid::Groups(groups) => groups,
            Grid::Threads(threads) => self.covering(threads),
            Grid::Indirect(buffer) => {
                let (what, region) = (Named("indirect dispatch", None), buffer.region());
                region.check_counts(ctx, what)?;
                let bound = self.layout.bind(ctx, arguments, &[(what, region)])?;
                // The interpreter has no limit.
                if !ctx.is_cpu() {
                    let (check, counts) =
                        (ctx.indirect_check()?, region.part(0..size_of::<[u32; 3]>() as u64));
                    check.record(pass, &check.request(ctx, self.entry, &counts)?);
                }
                set_state(pass, &first, &bound);
                pass.dispatch_workgroups_indirect(region.raw(), region.offset);
                return Ok((first, bound));
            }
        };

        let bound = self.layout.bind(ctx, arguments, &[])?;
        let mut dispatch = |pipeline: &wgpu::ComputePipeline, [x, y, z]: [u32; 3]| {
            set_state(pass, pipeline, &bound);
            pass.dispatch_workgroups(x, y, z);
        };
        if self.at_once(ctx, Grid::Groups(groups)).is_some() {
            dispatch(&first, groups);
        } else if !groups.contains(&0) {
            self.pieces(ctx, groups, &paddings)?
                .iter()
                .for_each(|(pipeline, size)| dispatch(pipeline, *size));
        }
        Ok((first, bound))
    }

    /// The groups of a grid that is one direct dispatch for wgpu.
    #[inline]
    pub fn at_once(&self, ctx: &Context, grid: Grid<'_>) -> Option<[u32; 3]> {
        let groups = match grid {
            Grid::Groups(groups) => groups,
            Grid::Threads(threads) => self.covering(threads),
            Grid::Indirect(_) => return None,
        };
        let limit = ctx.limits().max_compute_workgroups_per_dimension;
        groups.iter().all(|&count| count <= limit).then_some(groups)
    }

    #[inline]
    fn covering(&self, threads: [u32; 3]) -> [u32; 3] {
        [0, 1, 2].map(|axis| threads[axis].div_ceil(self.workgroup.size[axis]))
    }

    /// The pipelines and group counts that together make a dispatch past the device's limit.
    fn pieces(
        &self,
        ctx: &Context,
        groups: [u32; 3],
        paddings: &Paddings,
    ) -> Result<Vec<(wgpu::ComputePipeline, [u32; 3])>, Error> {
        let limit = ctx.limits().max_compute_workgroups_per_dimension;
        let counts = groups.map(|count| u64::from(count.div_ceil(limit.max(1))));
        let pieces = counts.into_iter().fold(1, u64::saturating_mul);
        let threads = [0, 1, 2].map(|i| u64::from(groups[i]) * u64::from(self.workgroup.size[i]));
        let ids_fit = threads.iter().all(|&count| count <= 1 << u32::BITS);
        let can_split = limit > 0 && pieces <= MAX_PIECES && ids_fit && !self.workgroup.reads_count;
        if !can_split || self.recipe.is_none() {
            return Err(Error::LimitExceeded {
                what: format!("a dispatch of {groups:?} groups of {}", self.entry.named()),
                limit: GROUP_LIMIT,
                needed: groups.into_iter().fold(0, u32::max).into(),
                available: limit.into(),
            });
        }
        let with_pipeline =
            |piece: Piece| Ok((self.pipeline(ctx, piece.base, paddings)?, piece.groups));
        split(groups, limit).map(with_pipeline).collect()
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
        // The interpreter takes its constants with each dispatch.
        if (base == [0; 3] && paddings.is_empty()) || ctx.is_cpu() {
            return Ok(self.raw.clone());
        }
        let Some(recipe) = &self.recipe else { return Err(Paddings::refusal(self.entry)) };
        let (mut others, key) = (lock(&self.others), (base, paddings.clone()));
        if let Some(pipeline) = others.get(&key) {
            return Ok(pipeline.clone());
        }
        let values = base_constants.into_iter().flatten().zip(base.map(f64::from));
        let values = Vec::from_iter(values.chain(paddings.values(self.entry)));
        let build = || recipe.build(ctx, self.entry, &self.layout, values);
        let pipeline = platform::with_stack(stack::needed(&[self.entry]), build)?;
        Ok(others.entry(key).or_insert(pipeline).clone())
    }
}

impl Recipe {
    fn build(
        &self,
        ctx: &Context,
        entry: &EntryPoint,
        layout: &PipelineLayout,
        reserved: impl IntoIterator<Item = (u32, f64)>,
    ) -> Result<wgpu::ComputePipeline, Error> {
        let values = self.constants.iter().copied().chain(reserved);
        let overrides = Overrides::new(entry, values)?;
        let overrides = if ctx.is_cpu() { Overrides::default() } else { overrides };
        ctx.guard(entry.named(), |device| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry.name),
                layout: Some(&layout.raw),
                module: &self.module,
                entry_point: (!ctx.is_cpu()).then_some(entry.loaded_name()),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &overrides.entries(),
                    ..Default::default()
                },
                cache: None,
            })
        })
    }
}

fn set_state(pass: &mut wgpu::ComputePass<'_>, pipeline: &wgpu::ComputePipeline, bound: &Bound) {
    pass.set_pipeline(pipeline);
    set_groups(pass, &bound.groups);
    if let Some(bytes) = &bound.push_constants {
        pass.set_immediates(0, bytes);
    }
}

#[inline]
pub(super) fn set_groups(pass: &mut wgpu::ComputePass<'_>, groups: &[(u32, wgpu::BindGroup)]) {
    for (set, group) in groups {
        pass.set_bind_group(*set, group, &[]);
    }
}

/// Rewrites `OpExecutionMode %entry LocalSize x y z`, since naga takes only literal sizes.
fn set_local_size(spirv: &mut [u32], size: [u32; 3]) {
    const HEADER_WORDS: usize = 5;
    const EXECUTION_MODE_OF_SIX_WORDS: u32 = 6 << 16 | 16;
    const LOCAL_SIZE: u32 = 17;

    let mut at = HEADER_WORDS;
    while let Some(rest @ &mut [first, ..]) = spirv.get_mut(at..) {
        if let [EXECUTION_MODE_OF_SIX_WORDS, _, LOCAL_SIZE, x, y, z, ..] = rest {
            [*x, *y, *z] = size;
        }
        at += (first as usize >> 16).max(1);
    }
}
