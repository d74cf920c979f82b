//! One bind group: checking its resources against its layout, and making it.

use std::num::NonZeroU64;

use wgpu::{BindingResource, BufferUsages};

use super::arguments::{Argument, Key, Resource};
use super::cache::Identity;
use crate::gpu::buffer::Region;
use crate::gpu::error::Named;
use crate::gpu::texture::View;
use crate::gpu::{Context, Error};
use crate::table::{Binding, BindingKind, SamplerKind};

pub(super) struct GroupLayout {
    /// Layouts with the same entries have the same id, and share their groups.
    id: u64,
    pub set: u32,
    pub raw: wgpu::BindGroupLayout,
    /// The bindings, by ascending number.
    pub bindings: Vec<Binding>,
    /// The ascending numbers of the uniforms whose offsets are given each time that the group is set.
    pub dynamic: Vec<u32>,
    /// The number of one more binding, which is always the context's log.
    log: Option<u32>,
}

impl GroupLayout {
    pub fn new(
        ctx: &Context,
        set: u32,
        mut bindings: Vec<Binding>,
        mut dynamic: Vec<u32>,
        log: Option<Binding>,
    ) -> Result<Self, Error> {
        bindings.sort_by_key(|binding| binding.binding);
        dynamic.sort_unstable();
        let mut entries = Vec::from_iter(bindings.iter().chain(&log).map(Binding::to_wgpu));
        for entry in &mut entries {
            if let wgpu::BindingType::Buffer { has_dynamic_offset, .. } = &mut entry.ty {
                *has_dynamic_offset = dynamic.contains(&entry.binding);
            }
        }
        let id = ctx.bind_groups().layout_id(&entries);
        let entries = if ctx.backend().uses_bind_groups() { &entries[..] } else { &[] };
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries };
        let raw = ctx.guard(format_args!("the layout of group {set}"), |device| {
            device.create_bind_group_layout(&descriptor)
        })?;
        Ok(Self { id, set, raw, bindings, dynamic, log: log.map(|log| log.binding) })
    }

    /// What the key of each of its groups starts with.
    pub fn key(&self) -> Key {
        [self.id, 0, 0]
    }

    /// The key of a resource for this binding, and the part of its offset that is dynamic.
    fn split_offset(&self, ctx: &Context, binding: &Binding, resource: &Resource) -> (Key, u32) {
        match (binding.kind, resource) {
            (BindingKind::Uniform { size }, Resource::Buffer(region))
                if self.dynamic.contains(&binding.binding) =>
            {
                region.split_offset(size, ctx.limits().min_uniform_buffer_offset_alignment.into())
            }
            _ => (resource.key(), 0),
        }
    }

    /// Pairs each binding with its arguments, which are in ascending order too.
    pub fn pair<'s, 'a>(
        &'s self,
        arguments: &'s [Argument<'a>],
    ) -> impl Iterator<Item = (&'s Binding, &'s [Argument<'a>])> {
        self.bindings.iter().zip(arguments.chunk_by(|a, b| a.slot.binding == b.slot.binding))
    }

    /// The group that holds these arguments, made only if the context has none yet.
    pub fn cached(&self, ctx: &Context, arguments: &[Argument]) -> Result<wgpu::BindGroup, Error> {
        let mut keys = Vec::with_capacity(1 + arguments.len());
        keys.push(self.key());
        for (binding, arguments) in self.pair(arguments) {
            for argument in arguments {
                keys.push(self.split_offset(ctx, binding, &argument.resource).0);
            }
        }
        let key = keys.as_flattened();
        if let Some(group) = ctx.bind_groups().get(key) {
            return Ok(group);
        }
        let group = self.create(ctx, arguments)?;
        let tags = arguments.iter().filter_map(|argument| match &argument.resource {
            Resource::Values { page, .. } => Some(&page.tag),
            other => identity(other).map(Identity::tag),
        });
        ctx.bind_groups().insert(key, group.clone(), tags);
        Ok(group)
    }

    pub fn create(&self, ctx: &Context, arguments: &[Argument]) -> Result<wgpu::BindGroup, Error> {
        let mut checked = Vec::with_capacity(self.bindings.len());
        for (binding, arguments) in self.pair(arguments) {
            let new = checked.push_mut(Checked::new(ctx, binding, arguments)?);
            if let [buffer] = &mut new.buffers[..] {
                let (_, dynamic) = self.split_offset(ctx, binding, &arguments[0].resource);
                buffer.offset -= u64::from(dynamic);
            }
        }
        let entries = self.bindings.iter().zip(&checked).map(|(binding, checked)| {
            wgpu::BindGroupEntry { binding: binding.binding, resource: checked.resource(binding) }
        });
        let mut entries =
            if ctx.backend().uses_bind_groups() { entries.collect() } else { Vec::new() };
        if let Some(binding) = self.log {
            entries.push(wgpu::BindGroupEntry {
                binding,
                resource: ctx.log()?.buffer.as_entire_binding(),
            });
        }
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &self.raw, entries: &entries };
        ctx.guard(format_args!("the bindings of group {}", self.set), |device| {
            device.create_bind_group(&descriptor)
        })
    }
}

fn identity<'a>(resource: &Resource<'a>) -> Option<&'a Identity> {
    match *resource {
        Resource::Buffer(region) => Some(region.identity()),
        Resource::Values { .. } => None,
        Resource::Texture(view) => Some(view.identity()),
        Resource::Sampler(sampler) => Some(&sampler.identity),
        Resource::Scene(scene) => Some(scene.identity()),
    }
}

/// The arguments of one binding, which suit it.
#[derive(Default)]
struct Checked<'a> {
    buffers: Vec<wgpu::BufferBinding<'a>>,
    views: Vec<&'a wgpu::TextureView>,
    samplers: Vec<&'a wgpu::Sampler>,
    scene: Option<&'a wgpu::Tlas>,
    stand_in: Option<wgpu::Buffer>,
}

impl<'a> Checked<'a> {
    fn new(ctx: &Context, binding: &Binding, arguments: &'a [Argument<'_>]) -> Result<Self, Error> {
        let (what, mut checked) = (binding.named(), Self::default());
        for argument in arguments {
            if let Some(identity) = identity(&argument.resource) {
                ctx.check_owns(what, identity.context())?;
            }
            match argument.resource {
                Resource::Buffer(region)
                    if let (BindingKind::Storage { min_size, .. }, 0, None) =
                        (binding.kind, region.size, binding.count) =>
                {
                    checked.stand_in = Some(stand_in(ctx, binding, min_size)?);
                }
                Resource::Buffer(region) => {
                    let (buffer, offset) = (region.raw(), region.offset);
                    let size = NonZeroU64::new(bound_size(ctx, binding, region)?);
                    checked.buffers.push(wgpu::BufferBinding { buffer, offset, size });
                }
                Resource::Values { page, offset } => {
                    let BindingKind::Uniform { size } = binding.kind else {
                        unreachable!("the layout gives values a uniform binding")
                    };
                    let (buffer, offset, size) = (&page.raw, offset.into(), NonZeroU64::new(size));
                    checked.buffers.push(wgpu::BufferBinding { buffer, offset, size });
                }
                Resource::Texture(view) => {
                    view.check_suits(binding)?;
                    checked.views.push(view.for_binding());
                }
                Resource::Scene(scene) => checked.scene = Some(scene.raw()),
                Resource::Sampler(sampler) => {
                    let is_nearest =
                        binding.kind == BindingKind::Sampler(SamplerKind::NonFiltering);
                    if is_nearest && sampler.filters() {
                        return Err(Error::incompatible(
                            what,
                            "needs a sampler that does not filter",
                        ));
                    }
                    checked.samplers.push(&sampler.raw);
                }
            }
        }
        Ok(checked)
    }

    fn resource(&self, binding: &Binding) -> BindingResource<'_> {
        match (self.buffers.first(), &self.views[..], &self.samplers[..], binding.count) {
            _ if let Some(scene) = self.scene => scene.as_binding(),
            _ if let Some(buffer) = &self.stand_in => buffer.as_entire_binding(),
            (Some(buffer), .., None) => BindingResource::Buffer(buffer.clone()),
            (Some(_), ..) => BindingResource::BufferArray(&self.buffers),
            (None, [view], _, None) => BindingResource::TextureView(view),
            (None, _, [sampler], None) => BindingResource::Sampler(sampler),
            (None, [], samplers, _) => BindingResource::SamplerArray(samplers),
            (None, views, ..) => BindingResource::TextureViewArray(views),
        }
    }
}

/// What is bound for an empty buffer, since wgpu wants at least one element. It is new, so that a
/// stray write reaches nothing of the user's.
fn stand_in(ctx: &Context, binding: &Binding, min_size: u64) -> Result<wgpu::Buffer, Error> {
    let descriptor = wgpu::BufferDescriptor {
        label: Some("inslang stand-in for an empty buffer"),
        size: min_size.max(1).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT),
        usage: BufferUsages::STORAGE,
        mapped_at_creation: false,
    };
    ctx.guard(binding.named(), |device| device.create_buffer(&descriptor))
}

/// Checks that a region can be bound, and gives the size to bind.
fn bound_size(ctx: &Context, binding: &Binding, region: &Region) -> Result<u64, Error> {
    let (what, limits) = (binding.named(), ctx.limits());
    match binding.kind {
        BindingKind::Storage { min_size, .. } => {
            region.check_usage(ctx, what, BufferUsages::STORAGE)?;
            let alignment = limits.min_storage_buffer_offset_alignment;
            Error::check_aligned(what, region.offset, alignment.into())?;
            let size = region.size_in_words(what)?;
            if size < min_size {
                region.check_holds(what, min_size)?;
            }
            let limit = limits.max_storage_buffer_binding_size;
            Error::check_limit(what, "max_storage_buffer_binding_size", size, limit)?;
            Ok(size)
        }
        BindingKind::Uniform { size } => {
            let alignment = limits.min_uniform_buffer_offset_alignment;
            Error::check_aligned(what, region.offset, alignment.into())?;
            // The shader's size is rounded up, and it never reads the excess.
            let available = region.raw().size() - region.offset;
            if available < size {
                return Err(Error::BufferTooSmall {
                    what: what.to_string(),
                    needed: size,
                    size: available,
                });
            }
            Ok(size)
        }
        _ => Err(Error::incompatible(what, "does not take a buffer")),
    }
}

impl Binding {
    pub(crate) fn named(&self) -> Named<'static> {
        Named("binding", Some(self.name))
    }
}

/// What one command does to some memory.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub what: Named<'static>,
    pub memory: Memory<'a>,
    pub writes: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Memory<'a> {
    Buffer(&'a wgpu::Buffer),
    /// A texture that is not bound as storage.
    Sampled(&'a View),
    Storage(&'a View),
}

impl<'a> Use<'a> {
    pub fn of(binding: &Binding, resource: &Resource<'a>) -> Option<Self> {
        let memory = match *resource {
            Resource::Buffer(region) if region.size == 0 => return None,
            Resource::Buffer(region) => Memory::Buffer(region.raw()),
            Resource::Texture(view) if let BindingKind::Texture { .. } = binding.kind => {
                Memory::Sampled(view)
            }
            Resource::Texture(view) => Memory::Storage(view),
            Resource::Values { .. } | Resource::Sampler(_) | Resource::Scene(_) => return None,
        };
        Some(Self { what: binding.named(), memory, writes: binding.kind.is_writable() })
    }

    /// Fails if a texture is sampled through views of different mips. OpenGL keeps the range of mips
    /// with the texture, so both bindings would get the same.
    pub fn check_for_opengl(uses: &[Self]) -> Result<(), Error> {
        for (index, first) in uses.iter().enumerate() {
            for second in &uses[index + 1..] {
                if let (Memory::Sampled(a), Memory::Sampled(b)) = (first.memory, second.memory)
                    && a.texture() == b.texture()
                    && a.mips != b.mips
                {
                    let problem = format!(
                        "has other mips of the texture of {}, which OpenGL cannot sample at once",
                        first.what
                    );
                    return Err(Error::incompatible(second.what, problem));
                }
            }
        }
        Ok(())
    }

    /// Fails if anything is both read and written. wgpu tracks a buffer as a whole, so even
    /// separate slices of one conflict.
    pub fn check_all(uses: &[Self]) -> Result<(), Error> {
        for written in uses.iter().filter(|each| each.writes) {
            let conflict = |read: &&Self| match (read.memory, written.memory) {
                _ if read.writes => false,
                (Memory::Buffer(a), Memory::Buffer(b)) => a == b,
                (Memory::Sampled(a) | Memory::Storage(a), Memory::Storage(b)) => a.overlaps(b),
                _ => false,
            };
            if let Some(read) = uses.iter().find(conflict) {
                let (read, written) = (read.what.to_string(), written.what.to_string());
                return Err(Error::Aliased { read, written });
            }
        }
        Ok(())
    }
}
