//! Runs a module's shaders with wgpu alone, so that a case does not depend on the runtime.

mod bind;
mod draw;
#[cfg(feature = "api")]
mod scene;
pub mod texture;

pub use bind::{buffer_type, elements, name_of, push_constant};

use std::collections::BTreeMap;
use std::sync::LazyLock;

use inslang_compiler::reflect::{EntryPoint, Feature, Module};
use inslang_compiler::{Stage, Target};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::case::Case;

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let mut options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    options.flags = wgpu::InstanceFlags::empty();
    let adapter =
        pollster::block_on(wgpu::Instance::new(options).request_adapter(&Default::default()))
            .expect("the tests need a GPU or Mesa's lavapipe; see the README");
    let wanted = wgpu::Features::EXPERIMENTAL_RAY_QUERY
        | wgpu::Features::EXPERIMENTAL_MESH_SHADER
        | wgpu::Features::EXPERIMENTAL_MESH_SHADER_POINTS
        | wgpu::Features::EXPERIMENTAL_COOPERATIVE_MATRIX;
    let descriptor = wgpu::DeviceDescriptor {
        required_features: adapter.features() - (wgpu::Features::all_experimental_mask() - wanted),
        // SAFETY: at worst a test crashes.
        experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
});

/// One run of a case. Its entry points share their resources, by name.
struct Run<'a> {
    module: &'a Module,
    case: &'a Case,
    target: Target,
    buffers: BTreeMap<String, wgpu::Buffer>,
    textures: BTreeMap<String, wgpu::TextureView>,
    encoder: wgpu::CommandEncoder,
}

/// Whether the device can take the module. The lavapipe of `scripts/test` must take every one,
/// unless the case says otherwise.
pub fn can_run(module: &Module, case: &Case, target: Target) -> bool {
    if std::env::var_os("INSLANG_OWN_GPU").is_none() && !case.has_rare_features {
        return true;
    }
    let is_vulkan = GPU.0.adapter_info().backend == wgpu::Backend::Vulkan;
    module.entry_points.iter().all(|entry| {
        let has_features = entry.features.iter().all(|&each| GPU.0.features().contains(flag(each)));
        has_features && (is_vulkan || !passes_through(entry, case, target))
    })
}

macro_rules! flags {
    ($($case:ident = $wgpu:ident,)*) => {
        fn flag(feature: Feature) -> wgpu::Features {
            match feature {
                $(Feature::$case => wgpu::Features::$wgpu,)*
                _ => unreachable!("the enum is made from the same list"),
            }
        }
    };
}
inslang_types::with_features!(flags);

fn passes_through(entry: &EntryPoint, case: &Case, target: Target) -> bool {
    target == Target::Spirv && (entry.needs_wgsl || case.bypasses_naga)
}

/// Makes every pipeline. If the case expects values, runs them and returns the final bytes of each
/// buffer and render target, by name.
pub fn run(
    module: &Module,
    case: &Case,
    target: Target,
) -> Result<BTreeMap<String, Vec<u8>>, String> {
    let (device, queue) = &*GPU;
    let errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let encoder = device.create_command_encoder(&Default::default());
    let mut run =
        Run { module, case, target, buffers: BTreeMap::new(), textures: BTreeMap::new(), encoder };
    let (mut task, mut vertex) = (None, None);
    for entry in &module.entry_points {
        match entry.stage {
            Stage::Compute => run.dispatch(entry),
            Stage::Task => task = Some(entry),
            Stage::Vertex | Stage::Mesh => run.draw(task, vertex.insert(entry), None),
            Stage::Fragment => run.draw(
                task,
                vertex.ok_or("a fragment shader needs a vertex shader before it")?,
                Some(entry),
            ),
            other => return Err(format!("wgpu has no {} stage", other.name())),
        }
    }
    let Run { mut buffers, mut encoder, .. } = run;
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
        .map(|(name, buffer)| (name, buffer.get_mapped_range(..).unwrap().to_vec()))
        .collect())
}

fn create_buffer(contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    GPU.0.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

/// Gives the driver SPIR-V that naga cannot read. wgpu numbers the bindings of each set densely.
fn pass_through(entry: &EntryPoint) -> wgpu::ShaderModule {
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        entry_points: vec![wgpu::PassthroughShaderEntryPoint {
            name: "main".into(),
            workgroup_size: entry
                .workgroup
                .as_ref()
                .map_or([0; 3], |workgroup| workgroup.size)
                .into(),
        }]
        .into(),
        spirv: Some(entry.spirv.as_slice().into()),
        ..Default::default()
    };
    // SAFETY: `spirv-val` has accepted the module, and the layout comes from its reflection.
    unsafe { GPU.0.create_shader_module_passthrough(descriptor) }
}

impl Run<'_> {
    /// A module that holds just the entry point.
    fn shader(&self, entry: &EntryPoint) -> wgpu::ShaderModule {
        let source = match self.target {
            Target::Wgsl if cfg!(feature = "wgpu-30") => {
                wgpu::ShaderSource::Wgsl(entry.wgsl.replacen("enable wgpu_f64;", "", 1).into())
            }
            Target::Wgsl => wgpu::ShaderSource::Wgsl(entry.wgsl.as_str().into()),
            _ if self.passes_through(entry) => return pass_through(entry),
            _ => wgpu::ShaderSource::SpirV(entry.spirv.as_slice().into()),
        };
        GPU.0.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    fn passes_through(&self, entry: &EntryPoint) -> bool {
        passes_through(entry, self.case, self.target)
    }

    /// wgpu finds the entry point by itself in what it reads.
    fn name(&self, entry: &EntryPoint) -> Option<&'static str> {
        if self.passes_through(entry) { Some("main") } else { None }
    }

    fn dispatch(&mut self, entry: &EntryPoint) {
        let layout = self.layout(&[entry]);
        let is_unused = |id: &str| {
            let mut declared = self.module.specialization_constants.iter();
            let index = declared.position(|constant| constant.id.to_string() == id);
            index.is_some_and(|index| !entry.specialization_constants.contains(&index))
        };
        let constants = self.case.constants.iter().map(|(id, value)| (id.as_str(), *value));
        let constants: Vec<_> = constants.filter(|(id, _)| !is_unused(id)).collect();
        let pipeline = GPU.0.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout.pipeline),
            module: &self.shader(entry),
            entry_point: self.name(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                ..Default::default()
            },
            cache: None,
        });
        if self.case.outputs.is_empty() {
            return;
        }
        let groups = self.bind_groups(&layout);
        let mut pass = self.encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        for (set, group) in (0..).zip(&groups) {
            pass.set_bind_group(set, group, &[]);
        }
        if !layout.immediates.is_empty() {
            pass.set_immediates(0, &layout.immediates);
        }
        let [x, y, z] = self.case.groups;
        pass.dispatch_workgroups(x, y, z);
    }
}
