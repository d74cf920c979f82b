//! Runs the entry points of a case, on a device that has only the features that they list.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use ash::vk;
use inslang::vulkan::{Feature, Pipeline, Specialization};
use inslang_compiler::reflect::{DescriptorType, EntryPoint, Module};
use inslang_compiler::{Scalar, Stage};
use inslang_tests::case::Case;
use inslang_tests::check::compare_buffers;
use inslang_tests::gpu::push_constant;
use vulkan_host::{Draw, Gpu, Group, Image, Layout, Result};

use crate::resources::{self, Resources, format_of};
use crate::tables;

/// The bytes of the buffer that pointers lead to.
const MEMORY_SIZE: u32 = 2048;

/// Making a device takes longer than most cases do. The layer is not safe to use from several
/// threads while instances come and go, so the lock is held for all of a case.
pub static DEVICES: Mutex<BTreeMap<BTreeSet<Feature>, Gpu>> = Mutex::new(BTreeMap::new());

/// The numbers of a comment such as `//% size 8 8`.
pub fn setting(text: &str, name: &str) -> Option<Vec<u32>> {
    let mut comments = text.lines().filter_map(|line| line.strip_prefix("//% "));
    let numbers = comments.find_map(|comment| comment.strip_prefix(name))?;
    Some(numbers.split_whitespace().map(|number| number.parse().unwrap()).collect())
}

/// Puts the address of each `&place` among the values of a case.
pub fn with_addresses(text: &str, address_of: impl Fn(&str) -> u64) -> String {
    let with_address = |word: &str| match word.strip_prefix('&') {
        Some(place) => format!("{}l", address_of(place)),
        None => word.to_owned(),
    };
    let lines = text.lines().map(|line| {
        let (code, values) =
            line.split_at(line.find("//<").or(line.find("//=")).unwrap_or(line.len()));
        format!("{code}{}\n", Vec::from_iter(values.split(' ').map(with_address)).join(" "))
    });
    lines.collect()
}

pub fn check(case: &Case, text: &str, module: &Module, in_wgpu: Option<&Module>) -> Result {
    let features =
        module.entry_points.iter().flat_map(|entry| entry.vulkan_features.iter().copied());
    let features = BTreeSet::from_iter(features);
    let mut devices = DEVICES.lock().unwrap_or_else(PoisonError::into_inner);
    if !devices.contains_key(&features) {
        // These are for the textures and targets of the cases, and not for their code.
        let gpu = Gpu::with(features.iter().copied(), |more| {
            more.core.sparse_binding = more.core.shader_resource_residency;
            more.core.sparse_residency_image2_d = more.core.shader_resource_residency;
            more.core.independent_blend = vk::TRUE;
        })?;
        devices.insert(features.clone(), gpu);
    }
    let gpu = devices.get_mut(&features).unwrap();
    gpu.clear();
    if !gpu.is_validated {
        return Err("the tests need Vulkan's validation layer; see docs/testing.md".into());
    }
    let has_scene = features.contains(&Feature::AccelerationStructure);
    let scene = if has_scene { Some(resources::scene(gpu)?) } else { None };
    let memory = gpu.buffer(&[0u8; MEMORY_SIZE as usize])?;
    let text = with_addresses(text, |place| match place.parse::<u64>() {
        Ok(offset) => memory.ptr.address() + offset,
        Err(_) => scene.unwrap().address,
    });
    let case = &Case::parse(&case.path, text)?;
    memory.write(&case.initial_bytes("memory", MEMORY_SIZE));

    let resources =
        Resources { gpu, case, in_wgpu, scene, buffers: BTreeMap::new(), images: BTreeMap::new() };
    let mut run = Run { module, resources, results: BTreeMap::new() };
    run.all_entry_points()?;
    run.results.insert("memory".into(), memory.read());
    run.results
        .extend(run.resources.buffers.iter().map(|(name, buffer)| (name.clone(), buffer.read())));
    compare_buffers(case, &run.results)?;
    let printed = gpu.printed();
    if printed != case.printed {
        return Err(format!("it printed:\n{printed}").into());
    }

    Ok(())
}

struct Run<'a> {
    module: &'a Module,
    resources: Resources<'a>,
    results: BTreeMap<String, Vec<u8>>,
}

impl<'a> Run<'a> {
    fn all_entry_points(&mut self) -> Result {
        let mut drawing: Vec<&EntryPoint> = Vec::new();
        for entry in &self.module.entry_points {
            match entry.stage {
                // SAFETY: at worst a test crashes.
                Stage::Compute => unsafe {
                    self.layout(&[entry])?.0.dispatch(self.resources.case.groups)?
                },
                Stage::RayGeneration => self.trace(entry)?,
                Stage::Fragment => self.draw(&[&drawing[..], &[entry]].concat())?,
                Stage::Mesh if entry.payload.is_some() => {
                    drawing.retain(|earlier| earlier.stage == Stage::Task);
                    drawing.push(entry);
                }
                Stage::Vertex | Stage::Task | Stage::Mesh => drawing = vec![entry],
                Stage::Hull | Stage::Domain | Stage::Geometry => {
                    drawing.retain(|earlier| earlier.stage != entry.stage);
                    drawing.push(entry);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The entry points with everything bound, and their subpass inputs.
    fn layout(&mut self, entries: &[&EntryPoint]) -> Result<(Layout<'a>, Vec<Image>)> {
        let Resources { gpu, case, .. } = self.resources;
        let tables =
            Vec::from_iter(entries.iter().map(|entry| tables::entry_point(self.module, entry)));
        let mut layout = Layout::new(gpu, Pipeline::new(tables.leak()))?;
        let mut inputs = Vec::new();
        for binding in entries.iter().flat_map(|entry| tables::used_bindings(self.module, entry)) {
            let image = self.resources.bind(&layout, binding)?;
            inputs.extend(image.filter(|_| binding.descriptor == DescriptorType::InputAttachment));
        }
        layout.push(&push_constant(self.module, case, entries));
        layout.specialization =
            case.constants.iter().fold(Specialization::default(), |all, (id, value)| {
                let id = id.parse().unwrap();
                let mut declared = self.module.specialization_constants.iter();
                match declared.find(|constant| constant.id == id).map(|constant| constant.scalar) {
                    Some(Scalar::F32) => all.with(id, *value as f32),
                    Some(Scalar::F16) => all.with(id, half::f16::from_f64(*value)),
                    Some(Scalar::F64) => all.with(id, *value),
                    _ => all.with(id, *value as i64 as u32),
                }
            });
        Ok((layout, inputs))
    }

    fn trace(&mut self, generation: &EntryPoint) -> Result {
        let is_called =
            |entry: &&EntryPoint| entry.stage.traces_rays() && entry.stage != Stage::RayGeneration;
        let entries = Vec::from_iter(
            [generation].into_iter().chain(self.module.entry_points.iter().filter(is_called)),
        );
        let ((layout, _), case) = (self.layout(&entries)?, self.resources.case);
        let mut groups: Vec<Group> = Vec::new();
        for &entry in layout.pipeline.entry_points() {
            match (entry.stage, groups.last_mut()) {
                (Stage::AnyHit | Stage::Intersection, Some(group)) => group.shaders.push(entry),
                _ => groups.push(Group {
                    shaders: vec![entry],
                    record: case.initial_bytes(entry.name, 0),
                }),
            }
        }
        // SAFETY: at worst a test crashes.
        unsafe { layout.trace(&groups, 2, case.groups) }
    }

    fn draw(&mut self, entries: &[&EntryPoint]) -> Result {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
        let Resources { gpu, case, .. } = self.resources;
        let ((layout, inputs), fragment) = (self.layout(entries)?, entries[entries.len() - 1]);
        let one = |name, default| setting(&case.text, name).map_or(default, |numbers| numbers[0]);
        let two = |name, default| {
            setting(&case.text, name).map_or(default, |numbers| [numbers[0], numbers[1]])
        };
        let target = |format, usage| {
            let info =
                Image::flat(two("size", [4, 1]), format, usage).array_layers(one("layers", 1));
            gpu.image(info, vk::ImageViewType::TYPE_2D_ARRAY)
        };
        let mut colors = Vec::new();
        for output in &fragment.outputs {
            colors.resize(colors.len().max(output.location as usize + 1), None);
            colors[output.location as usize] =
                Some(target(format_of(output.scalar, 4), Usage::COLOR_ATTACHMENT)?);
        }
        let depth = target(vk::Format::D32_SFLOAT_S8_UINT, Usage::DEPTH_STENCIL_ATTACHMENT)?;
        let ([first, end], [first_instance, end_instance]) =
            (two("vertices", [0, 3]), two("instances", [0, 1]));
        let stride = layout.pipeline.entry_points()[0]
            .vertex_buffers
            .first()
            .map_or(0, |buffer| buffer.stride);
        let draw = Draw {
            far: 0.0,
            depth_test: vk::CompareOp::ALWAYS,
            inputs: &inputs,
            buffers: &[self.resources.buffer("vertices", end * stride)?],
            vertices: first..end,
            instances: first_instance..end_instance,
            topology: vk::PrimitiveTopology::from_raw(one("topology", 3) as i32),
            patch_size: one("patch", 3),
            groups: case.groups,
            viewports: one("viewports", 1),
            has_dual_source: fragment.outputs.iter().any(|output| output.blend_source == Some(1)),
            ..Draw::new(&colors, depth, 0)
        };
        // SAFETY: at worst a test crashes.
        unsafe { layout.draw(&draw) }?;

        let mut keep = |part: &str, bytes| {
            self.results.insert(format!("{}.{part}", fragment.declaration.name), bytes)
        };
        keep("depth", gpu.read::<[u8; 4]>(&depth, Aspect::DEPTH)?.into_flattened());
        keep("stencil", gpu.read::<u8>(&depth, Aspect::STENCIL)?);
        for (location, color) in colors.iter().enumerate() {
            if let Some(color) = color {
                keep(
                    &location.to_string(),
                    gpu.read::<[u8; 16]>(color, Aspect::COLOR)?.into_flattened(),
                );
            }
        }
        Ok(())
    }
}
