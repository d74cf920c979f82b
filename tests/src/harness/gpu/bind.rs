//! Pipeline layouts and bind groups, from reflection alone.

use inslang_compiler::Stage;
use inslang_compiler::reflect::*;
use wgpu::{BindingResource, BindingType, BufferBindingType, BufferUsages, ShaderStages};

use super::{Case, GPU, Run, create_buffer, texture};

pub struct Layout<'a> {
    pub pipeline: wgpu::PipelineLayout,
    pub immediates: Vec<u8>,
    sets: Vec<(wgpu::BindGroupLayout, Vec<&'a Binding>)>,
}

pub fn name_of(role: Role, path: String) -> String {
    match role {
        Role::LooseUniforms => "globals".to_owned(),
        Role::EntryUniforms => "uniforms".to_owned(),
        _ => path,
    }
}

/// How it is bound, and its least size.
pub fn buffer_type(binding: &Binding) -> Option<(BufferBindingType, u32)> {
    match binding.kind {
        BindingKind::Uniform { size } => Some((BufferBindingType::Uniform, size as u32)),
        BindingKind::Storage { writable, .. } => {
            #[warn(clippy::wildcard_enum_match_arm)]
            let size = match binding.contents.as_ref()? {
                Contents::Elements { stride, .. } => *stride,
                Contents::Whole(ty) => ty.size.next_multiple_of(16),
                Contents::Bytes => 4,
                _ => unreachable!("every kind of contents is listed"),
            };
            Some((BufferBindingType::Storage { read_only: !writable }, size))
        }
        _ => None,
    }
}

fn count(binding: &Binding) -> Option<u32> {
    match binding.count {
        Count::One => None,
        Count::Fixed(len) => Some(len),
        Count::Unbounded => Some(4),
    }
}

/// The numbers of its textures within their array.
pub fn elements(binding: &Binding) -> std::ops::Range<u32> {
    let first = binding.path.iter().find_map(|step| step.parse().ok()).unwrap_or(0);
    first..first + count(binding).unwrap_or(1)
}

pub fn push_constant(module: &Module, case: &Case, entries: &[&EntryPoint]) -> Vec<u8> {
    entries.iter().find_map(|entry| entry.push_constant).map_or(Vec::new(), |index| {
        let constant = &module.push_constants[index];
        let name = name_of(constant.role, constant.declaration.name.clone());
        case.initial_bytes(&name, constant.ty.size.next_multiple_of(constant.ty.alignment))
    })
}

fn layout_entry(binding: &Binding) -> wgpu::BindGroupLayoutEntry {
    let stages = [
        (Stage::Compute, ShaderStages::COMPUTE),
        (Stage::Vertex, ShaderStages::VERTEX),
        (Stage::Fragment, ShaderStages::FRAGMENT),
        (Stage::Task, ShaderStages::TASK),
        (Stage::Mesh, ShaderStages::MESH),
    ];
    let ty = match buffer_type(binding) {
        Some((ty, _)) => {
            BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
        }
        None => texture::binding_type(&binding.kind),
    };
    wgpu::BindGroupLayoutEntry {
        binding: binding.binding,
        visibility: stages
            .into_iter()
            .filter(|(stage, _)| binding.visibility.contains(stage.mask()))
            .map(|(_, flag)| flag)
            .fold(ShaderStages::NONE, |all, stage| all | stage),
        ty,
        count: count(binding).and_then(|count| count.try_into().ok()),
    }
}

enum Resource {
    Buffers(Vec<wgpu::Buffer>),
    Samplers(Vec<wgpu::Sampler>),
    Scene(wgpu::Tlas),
    Textures(Vec<wgpu::TextureView>),
}

impl<'a> Run<'a> {
    pub fn layout(&self, entries: &[&EntryPoint]) -> Layout<'a> {
        let mut sets: Vec<Vec<&Binding>> = Vec::new();
        for (index, binding) in self.module.bindings.iter().enumerate() {
            if entries
                .iter()
                .any(|entry| entry.bindings.contains(&index) || self.passes_through(entry))
            {
                sets.resize(sets.len().max(binding.set as usize + 1), Vec::new());
                sets[binding.set as usize].push(binding);
            }
        }
        let sets = Vec::from_iter(sets.into_iter().map(|set| {
            let entries = &Vec::from_iter(set.iter().map(|binding| layout_entry(binding)));
            (
                GPU.0.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                    label: None,
                    entries,
                }),
                set,
            )
        }));
        let immediates = push_constant(self.module, self.case, entries);
        let pipeline = GPU.0.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &Vec::from_iter(sets.iter().map(|(layout, _)| Some(layout))),
            immediate_size: immediates.len() as u32,
        });
        Layout { pipeline, immediates, sets }
    }

    pub fn bind_groups(&mut self, layout: &Layout) -> Vec<wgpu::BindGroup> {
        layout.sets.iter().map(|(layout, set)| self.bind_group(layout, set)).collect()
    }

    fn bind_group(&mut self, layout: &wgpu::BindGroupLayout, set: &[&Binding]) -> wgpu::BindGroup {
        let resources = Vec::from_iter(set.iter().map(|binding| self.resource(binding)));
        let views = Vec::from_iter(resources.iter().map(|resource| match resource {
            Resource::Textures(views) => views.iter().collect(),
            _ => Vec::new(),
        }));
        let samplers = Vec::from_iter(resources.iter().map(|resource| match resource {
            Resource::Samplers(samplers) => samplers.iter().collect(),
            _ => Vec::new(),
        }));
        let buffers = Vec::from_iter(resources.iter().map(|resource| match resource {
            Resource::Buffers(buffers) => {
                buffers.iter().map(wgpu::Buffer::as_entire_buffer_binding).collect()
            }
            _ => Vec::new(),
        }));
        let entries = set.iter().enumerate().map(|(index, binding)| {
            let (views, samplers) = (&views[index], &samplers[index]);
            let resource = match &resources[index] {
                Resource::Buffers(all) if binding.count == Count::One => all[0].as_entire_binding(),
                Resource::Buffers(_) => BindingResource::BufferArray(&buffers[index]),
                Resource::Scene(scene) => scene.as_binding(),
                Resource::Samplers(_) if binding.count == Count::One => {
                    BindingResource::Sampler(samplers[0])
                }
                Resource::Samplers(_) => BindingResource::SamplerArray(samplers),
                _ if binding.count == Count::One => BindingResource::TextureView(views[0]),
                _ => BindingResource::TextureViewArray(views),
            };
            wgpu::BindGroupEntry { binding: binding.binding, resource }
        });
        let entries = &Vec::from_iter(entries);
        GPU.0.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    fn resource(&mut self, binding: &Binding) -> Resource {
        let name = name_of(binding.role, binding.path.join("."));
        if let Some((_, size)) = buffer_type(binding) {
            let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
            let names = match count(binding) {
                None => vec![name],
                Some(count) => (0..count).map(|element| format!("{name}.{element}")).collect(),
            };
            let buffers = names.into_iter().map(|name| {
                let bytes = self.case.initial_bytes(&name, size);
                self.buffers.entry(name).or_insert_with(|| create_buffer(&bytes, usage)).clone()
            });
            return Resource::Buffers(buffers.collect());
        }
        #[cfg(feature = "api")]
        if binding.kind == BindingKind::AccelerationStructure {
            return Resource::Scene(super::scene::build());
        }
        if let BindingKind::Sampler(kind) = binding.kind {
            return Resource::Samplers(vec![
                texture::sampler(kind);
                count(binding).unwrap_or(1) as usize
            ]);
        }
        let views = elements(binding).map(|element| {
            let view = self.textures.entry(format!("{name}[{element}]"));
            view.or_insert_with(|| texture::view(&binding.kind, element)).clone()
        });
        Resource::Textures(views.collect())
    }
}
