//! Finds indirect commands with more groups than the device allows.
//!
//! wgpu skips such a dispatch in silence, and hands such a draw to the driver unchecked. Only the
//! device knows the counts, so a small kernel of ours looks at them and leaves a report, which
//! each later read and wait fetches.

mod draws;

use std::num::NonZeroU64;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, ShaderStages};

pub(crate) use draws::PassDraws;

use super::bind::unique_id;
use super::buffer::Region;
use super::error::Named;
use super::readback::Copying;
use super::{Context, Error, platform};
use crate::sync::lock;
use crate::table::{EntryPoint, Stage};

const WHAT: &str = "the check of indirect counts";

/// The words of `Report` in the kernel.
type Report = [u32; 5];

/// A context makes it for its first indirect command.
pub(crate) struct IndirectCheck {
    id: u64,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
    report: wgpu::Buffer,
    /// How many failures the user has been told of. The device's count is never reset, so a read
    /// that is abandoned loses nothing.
    reported: AtomicU32,
    /// A report names its shader by an index into these.
    shaders: Mutex<Vec<&'static EntryPoint>>,
    /// The requests of draws in the user's own passes, which wait for the next read.
    waiting: Mutex<Vec<wgpu::BindGroup>>,
}

impl IndirectCheck {
    pub fn new(ctx: &Context) -> Result<Self, Error> {
        use wgpu::BufferBindingType::{Storage, Uniform};
        let types = [Uniform, Storage { read_only: true }, Storage { read_only: false }];
        let entries = (0..).zip(types).map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        });
        let (label, entries) = (Some("inslang indirect check"), &Vec::from_iter(entries));
        let create = |device: &wgpu::Device| {
            let layout = device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
            let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            });
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&pipeline_layout),
                module: &device.create_shader_module(wgpu::include_wgsl!("check.wgsl")),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            });
            let report = device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: size_of::<Report>() as u64,
                usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            });
            Self {
                id: unique_id(),
                layout,
                pipeline,
                report,
                reported: AtomicU32::new(0),
                shaders: Mutex::default(),
                waiting: Mutex::default(),
            }
        };
        platform::with_stack(super::stack::LEAST, || ctx.guard(WHAT, create))
    }

    /// What it takes to check the commands of a shader whose counts fill `counts`.
    pub fn request(
        &self,
        ctx: &Context,
        shader: &'static EntryPoint,
        counts: &Region,
    ) -> Result<wgpu::BindGroup, Error> {
        let index = {
            let mut shaders = lock(&self.shaders);
            let is_same =
                |known: &&EntryPoint| (known.name, known.stage) == (shader.name, shader.stage);
            shaders.iter().position(is_same).unwrap_or_else(|| {
                shaders.push(shader);
                shaders.len() - 1
            })
        };
        let key = [self.id, counts.identity().id(), counts.offset, counts.size, index as u64];
        if let Some(group) = ctx.bind_groups().get(&key) {
            return Ok(group);
        }

        let lead = counts.offset % u64::from(ctx.limits().min_storage_buffer_offset_alignment);
        let GroupLimits { along_one_axis, in_all } = GroupLimits::of(ctx, shader);
        let (first, commands) = (lead as u32 / 4, (counts.size / 12) as u32);
        let in_all = in_all.map_or(0, |limit| limit.value);
        let request = [first, commands, along_one_axis.value, in_all, index as u32, 0, 0, 0];
        let group = ctx.guard(WHAT, |device| {
            let request = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::bytes_of(&request),
                usage: BufferUsages::UNIFORM,
            });
            let counts = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: counts.raw(),
                offset: counts.offset - lead,
                size: NonZeroU64::new(lead + counts.size),
            });
            let resources = [request.as_entire_binding(), counts, self.report.as_entire_binding()];
            let entries = (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.layout,
                entries: &Vec::from_iter(entries),
            })
        })?;
        ctx.bind_groups().insert(&key, group.clone(), [counts.identity().tag()].into_iter());
        Ok(group)
    }

    /// Replaces the pipeline and the first bind group of the pass.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>, request: &wgpu::BindGroup) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, request, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    /// Starts to fetch the report on all that has been submitted, if there can be one.
    pub fn fetch(ctx: &Context) -> Result<Option<Copying>, Error> {
        let Some(check) = ctx.existing_indirect_check() else { return Ok(None) };
        let waiting = std::mem::take(&mut *lock(&check.waiting));
        let copy = Copying::start(ctx, check.report.size(), |encoder, staging| {
            check.record_all(encoder, &waiting);
            encoder.copy_buffer_to_buffer(&check.report, 0, staging, 0, None);
        });
        copy.map(Some)
    }

    /// Fails if the bytes of a report tell of a command that no earlier report has.
    pub fn judge(ctx: &Context, report: &[u8]) -> Result<(), Error> {
        let Some(check) = ctx.existing_indirect_check() else { return Ok(()) };
        let [failures, shader, groups @ ..]: Report = bytemuck::pod_read_unaligned(report);
        if check.reported.fetch_max(failures, Relaxed) >= failures {
            return Ok(());
        }
        let shader = lock(&check.shaders)[shader as usize];
        let command = if let Stage::Compute(_) = shader.stage { "dispatch" } else { "draw" };
        let name = shader.named();
        let what = format_args!("an earlier indirect {command} of {groups:?} groups of {name}");
        GroupLimits::of(ctx, shader).check(what, groups)
    }
}

impl Region {
    /// Fails unless the region can hold the counts of groups for an indirect command.
    pub(crate) fn check_counts(&self, ctx: &Context, what: Named<'_>) -> Result<(), Error> {
        self.check_indirect(ctx, what, size_of::<[u32; 3]>())?;
        self.check_usage(ctx, what, BufferUsages::STORAGE)
    }
}

/// How many groups of a compute, task or mesh shader one command can have.
pub(crate) struct GroupLimits {
    along_one_axis: Limit,
    in_all: Option<Limit>,
}

struct Limit {
    name: &'static str,
    value: u32,
}

impl GroupLimits {
    pub fn of(ctx: &Context, shader: &EntryPoint) -> Self {
        macro_rules! limit {
            ($name:ident) => {
                Limit { name: stringify!($name), value: ctx.limits().$name }
            };
        }
        let (along_one_axis, in_all) = match shader.stage {
            Stage::Task { .. } => (
                limit!(max_task_workgroups_per_dimension),
                Some(limit!(max_task_workgroup_total_count)),
            ),
            Stage::Mesh { .. } => (
                limit!(max_mesh_workgroups_per_dimension),
                Some(limit!(max_mesh_workgroup_total_count)),
            ),
            _ => (limit!(max_compute_workgroups_per_dimension), None),
        };
        Self { along_one_axis, in_all }
    }

    pub fn check(
        &self,
        what: impl std::fmt::Display + Copy,
        groups: [u32; 3],
    ) -> Result<(), Error> {
        let Limit { name, value } = self.along_one_axis;
        Error::check_limit(what, name, groups.into_iter().fold(0, u32::max), value)?;
        let Some(Limit { name, value }) = self.in_all else { return Ok(()) };
        let count = groups.map(u64::from).into_iter().fold(1, u64::saturating_mul);
        Error::check_limit(what, name, count, value)
    }
}
