//! Runs a module's compute shaders with wgpu alone, so that a case does not depend on the runtime.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use inslang_compiler::reflect::{Binding, BindingKind, Contents, EntryPoint, Module, Role};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferBindingType, BufferUsages};

use super::case::Case;
use super::value::encode;

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let mut options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    options.flags = wgpu::InstanceFlags::empty();
    let adapter =
        pollster::block_on(wgpu::Instance::new(options).request_adapter(&Default::default()))
            .expect("the tests need a GPU or Mesa's lavapipe; see the README");
    let descriptor = wgpu::DeviceDescriptor {
        required_features: adapter.features() - wgpu::Features::all_experimental_mask(),
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
});

type Buffers = BTreeMap<String, wgpu::Buffer>;

/// Returns the final bytes of each buffer, by name.
pub fn run(module: &Module, case: &Case) -> Result<BTreeMap<String, Vec<u8>>, String> {
    let (device, queue) = &*GPU;
    let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let (mut buffers, mut encoder) =
        (Buffers::new(), device.create_command_encoder(&Default::default()));
    for entry in module.entry_points.iter().filter(|entry| entry.workgroup.is_some()) {
        dispatch(module, entry, case, &mut buffers, &mut encoder)?;
    }
    for buffer in buffers.values_mut() {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let copy = create_buffer(&vec![0; buffer.size() as usize], usage);
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., drop);
        *buffer = copy;
    }
    let commands = encoder.finish();
    if let Some(error) = pollster::block_on(errors.pop()) {
        return Err(format!("wgpu: {error}"));
    }

    // Another thread's poll could otherwise take this one's callbacks, and return before they ran.
    static SUBMITTING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = SUBMITTING.lock();
    queue.submit([commands]);
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| error.to_string())?;
    Ok(buffers
        .into_iter()
        .map(|(name, it)| (name, it.get_mapped_range(..).unwrap().to_vec()))
        .collect())
}

fn create_buffer(contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    GPU.0.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

fn name_of(role: Role, path: String) -> String {
    match role {
        Role::LooseUniforms => "globals".to_owned(),
        Role::EntryUniforms => "uniforms".to_owned(),
        _ => path,
    }
}

/// The bytes that the case gives, padded to hold what it expects and at least `size`.
fn initial_bytes(case: &Case, name: &str, size: u32) -> Vec<u8> {
    let encoded = |values: Option<&Vec<_>>| values.map_or(Vec::new(), |values| encode(values));
    let mut bytes = encoded(case.inputs.get(name));
    let size = bytes.len().max(encoded(case.outputs.get(name)).len()).max(size as usize);
    bytes.resize(size.max(4).next_multiple_of(4), 0);
    bytes
}

/// How it is bound, and its least size.
fn buffer_type(binding: &Binding) -> Result<(BufferBindingType, u32), String> {
    match &binding.kind {
        BindingKind::Uniform(ty) => Ok((BufferBindingType::Uniform, ty.size.next_multiple_of(16))),
        BindingKind::Storage { contents, writable } => {
            let size = match contents {
                Contents::Elements { stride, .. } => *stride,
                Contents::Whole(ty) => ty.size.next_multiple_of(16),
                Contents::Bytes => 4,
            };
            Ok((BufferBindingType::Storage { read_only: !writable }, size))
        }
        _ => {
            Err(format!("a case that runs can bind only buffers, not `{}`", binding.path.join(".")))
        }
    }
}

fn dispatch(
    module: &Module,
    entry: &EntryPoint,
    case: &Case,
    buffers: &mut Buffers,
    encoder: &mut wgpu::CommandEncoder,
) -> Result<(), String> {
    let device = &GPU.0;
    let mut sets: Vec<Vec<_>> = Vec::new();
    for binding in entry.bindings.iter().map(|&index| &module.bindings[index]) {
        let (name, (ty, size)) =
            (name_of(binding.role, binding.path.join(".")), buffer_type(binding)?);
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let buffer = buffers
            .entry(name)
            .or_insert_with_key(|name| create_buffer(&initial_bytes(case, name, size), usage));
        sets.resize(sets.len().max(binding.set as usize + 1), Vec::new());
        sets[binding.set as usize].push((binding.binding, ty, buffer.clone()));
    }
    let groups: Vec<_> = sets.iter().map(|set| bind_group(set)).collect();
    let immediates = entry.push_constant.map_or(Vec::new(), |index| {
        let constant = &module.push_constants[index];
        let name = name_of(constant.role, constant.declaration.name.clone());
        initial_bytes(case, &name, constant.ty.size.next_multiple_of(constant.ty.alignment))
    });

    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &Vec::from_iter(groups.iter().map(|(layout, _)| Some(layout))),
        immediate_size: immediates.len() as u32,
    });
    let source = wgpu::ShaderSource::SpirV(entry.spirv.as_slice().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&layout),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some(&entry.spirv_name),
        compilation_options: Default::default(),
        cache: None,
    });
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    for (set, (_, group)) in (0..).zip(&groups) {
        pass.set_bind_group(set, group, &[]);
    }
    if !immediates.is_empty() {
        pass.set_immediates(0, &immediates);
    }
    pass.dispatch_workgroups(case.groups[0], case.groups[1], case.groups[2]);
    Ok(())
}

fn bind_group(
    set: &[(u32, BufferBindingType, wgpu::Buffer)],
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let slots = set.iter().map(|&(binding, ty, _)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    });
    let entries = &Vec::from_iter(slots);
    let layout =
        GPU.0.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
    let resources = set.iter().map(|(binding, _, buffer)| wgpu::BindGroupEntry {
        binding: *binding,
        resource: buffer.as_entire_binding(),
    });
    let entries = &Vec::from_iter(resources);
    let group = GPU.0.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries,
    });
    (layout, group)
}
