//! Runs a module's compute shaders on the interpreter, with the resources that `gpu` gives them.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU32;

use inslang_compiler::Stage;
use inslang_compiler::reflect::{Binding, BindingKind, EntryPoint, Module, SamplerKind};
use inslang_vm::format::{self, Slot};
use inslang_vm::run::*;

use super::case::{Case, Skip};
use super::gpu::{buffer_type, elements, name_of, push_constant, texture};

/// The final bytes of each buffer, by name, and what was printed.
pub struct Output {
    pub buffers: BTreeMap<String, Vec<u8>>,
    pub printed: String,
}

enum Resource {
    Buffer(Vec<AtomicU32>),
    /// With its levels and layers.
    Texture(Image, u32, u32),
}

/// Loads every kernel. `None` if the case has nothing to run, or says that it needs a GPU.
pub fn run(module: &Module, case: &Case) -> Result<Option<Output>, String> {
    let mut programs = Vec::new();
    for entry in &module.entry_points {
        let name = &entry.declaration.name;
        if !entry.bytecode.is_empty() {
            // A kernel that was read from SPIR-V is called `main`.
            let file =
                format::Module::decode(&entry.bytecode).map_err(|error| error.to_string())?;
            let program = Program::load(&entry.bytecode, &file.kernels[0].name);
            programs.push(program.map_err(|error| error.to_string())?);
        } else if entry.stage == Stage::Compute && entry.features.is_empty() {
            return Err(format!("`{name}` has no bytecode"));
        }
    }
    if !case.runs() {
        return Ok(None);
    }
    if let Some(entry) = module.entry_points.iter().find(|entry| entry.bytecode.is_empty()) {
        case.skip(Skip::Interpreter, &format!("`{}` needs a GPU", entry.declaration.name))?;
        return Ok(None);
    }
    let is_multisampled =
        |binding: &Binding| matches!(binding.kind, BindingKind::Texture { multisampled: true, .. });
    if module.bindings.iter().any(is_multisampled) {
        case.skip(Skip::Interpreter, "a multisampled texture needs a GPU")?;
        return Ok(None);
    }

    let (mut resources, mut printed) = (BTreeMap::new(), String::new());
    let constants =
        Vec::from_iter(case.constants.iter().map(|(id, value)| (id.parse().unwrap(), *value)));
    for (entry, program) in module.entry_points.iter().zip(programs) {
        let bindings = bind(module, case, entry, &mut resources);
        let push_constant = push_constant(module, case, &[entry]);
        let dispatch = Dispatch::new(case.groups)
            .with_bindings(&bindings)
            .with_push_constant(&push_constant)
            .with_constants(&constants)
            .with_checks(if case.is_checked { Some(Checks::default()) } else { None });
        program.run(&dispatch, &mut |text| printed += text).map_err(|error| error.to_string())?;
    }
    let buffers = resources.into_iter().filter_map(|(name, resource)| {
        let Resource::Buffer(words) = resource else { return None };
        Some((name, words.into_iter().flat_map(|word| word.into_inner().to_le_bytes()).collect()))
    });
    Ok(Some(Output { buffers: buffers.collect(), printed }))
}

fn bind<'a>(
    module: &Module,
    case: &Case,
    entry: &EntryPoint,
    resources: &'a mut BTreeMap<String, Resource>,
) -> Vec<(Slot, Bound<'a>)> {
    let bindings = entry.bindings.iter().map(|&index| &module.bindings[index]);
    let name = |binding: &Binding| name_of(binding.role, binding.path.join("."));
    for binding in bindings.clone() {
        if let Some((_, size)) = buffer_type(binding) {
            let words: Vec<u32> =
                bytemuck::pod_collect_to_vec(&case.initial_bytes(&name(binding), size));
            let words = words.into_iter().map(AtomicU32::new).collect();
            resources.entry(name(binding)).or_insert(Resource::Buffer(words));
        } else if !matches!(binding.kind, BindingKind::Sampler(_)) {
            for element in elements(binding) {
                let texture = resources.entry(format!("{}[{element}]", name(binding)));
                texture.or_insert_with(|| image(&binding.kind, element));
            }
        }
    }
    let resources = &*resources;
    let view = |name: String| match &resources[&name] {
        Resource::Texture(image, levels, layers) => image.view(0..*levels, 0..*layers).unwrap(),
        Resource::Buffer(_) => unreachable!("it is a texture"),
    };
    let bound = |binding: &Binding| match (&binding.kind, resources.get(&name(binding))) {
        (&BindingKind::Sampler(kind), _) => Bound::Samplers(vec![sampler(kind)]),
        (_, Some(Resource::Buffer(words))) => Bound::Buffer(words),
        _ => Bound::Textures(
            elements(binding)
                .map(|element| view(format!("{}[{element}]", name(binding))))
                .collect(),
        ),
    };
    bindings
        .map(|binding| (Slot { set: binding.set, binding: binding.binding }, bound(binding)))
        .collect()
}

fn sampler(kind: SamplerKind) -> Sampler {
    let filter = if kind == SamplerKind::NonFiltering { Filter::Nearest } else { Filter::Linear };
    let comparison = Comparison { less: true, ..Comparison::default() };
    Sampler { magnify: filter, minify: filter, mipmap: filter, comparison, ..Sampler::default() }
}

fn image(kind: &BindingKind, element: u32) -> Resource {
    let (descriptor, _) = texture::describe(kind);
    let wgpu::Extent3d { width, height, depth_or_array_layers: depth } = descriptor.size;
    let is_volume = descriptor.dimension == wgpu::TextureDimension::D3;
    let (levels, layers) = (descriptor.mip_level_count, if is_volume { 1 } else { depth });
    let format = match (*kind, descriptor.format) {
        (BindingKind::StorageTexture { format, .. }, _) => format,
        (_, wgpu::TextureFormat::Rgba16Float) => StorageFormat::Rgba16Float,
        (_, wgpu::TextureFormat::Rgba16Sint) => StorageFormat::Rgba16Sint,
        (_, wgpu::TextureFormat::Rgba16Uint) => StorageFormat::Rgba16Uint,
        (_, wgpu::TextureFormat::Depth16Unorm) => StorageFormat::R16Unorm,
        (_, other) => unreachable!("no case samples {other:?}"),
    };
    let image = Image::new(format.into(), [width, height, depth], is_volume, levels).unwrap();
    if descriptor.usage.contains(wgpu::TextureUsages::COPY_DST) {
        let texels = texture::texels(&descriptor, element);
        let mut rest: &[u8] = bytemuck::cast_slice(&texels);
        for level in 0..levels {
            let view = image.view(level..level + 1, 0..layers).unwrap();
            view.write(rest);
            rest = &rest[view.read(0).len()..];
        }
    }
    Resource::Texture(image, levels, layers)
}
