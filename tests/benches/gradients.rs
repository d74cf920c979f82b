//! Times the backward kernels of the examples beside those of `slangc -O2`, on one device.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use inslang_compiler::{Disk, Options, Source, compile};

/// Each shader, with the groups of its `initialize` and of its `backward`.
const KERNELS: [(&str, u32, [u32; 2]); 2] = [("gaussians", 1, [8, 8]), ("network", 10, [8, 1])];
/// Both shaders have at most this many storage buffers, with the gradients second.
const BUFFERS: u32 = 6;
const BUFFER_BYTES: u64 = 1 << 18;
const ROUNDS: usize = 100;

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    buffers: Vec<wgpu::Buffer>,
    layout: wgpu::PipelineLayout,
    group: wgpu::BindGroup,
}

fn main() {
    let (gpu, root) = (Gpu::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    println!("{}; the least of {ROUNDS} dispatches\n", gpu.device.adapter_info().name);
    println!("| Kernel | inslang | slangc -O2 | Ratio | inslang with wgpu's checks |");
    println!("|---|---|---|---|---|");
    for (name, initializers, groups) in KERNELS {
        let path = root.join(format!("examples/shaders/{name}.slang"));
        let compiled = compile(&Source::File(path.clone()), &Options::default(), Arc::new(Disk));
        let entries = compiled.module.expect("the example compiles").entry_points;
        let ours = |name| &entries.iter().find(|it| it.declaration.name == name).unwrap().spirv;
        let initialize = gpu.passthrough(ours("initialize"));
        let pipelines = [
            gpu.passthrough(ours("backward")),
            gpu.passthrough(&slangc(&path, root.join("compiler/modules"))),
            gpu.checked(ours("backward")),
        ];

        gpu.take_gradients();
        let gradients = pipelines.each_ref().map(|pipeline| {
            gpu.dispatch(&initialize, [initializers, 1]);
            gpu.dispatch(pipeline, groups);
            gpu.take_gradients()
        });
        let largest = gradients[1].iter().fold(0f32, |most, it| most.max(it.abs()));
        let mut pairs = gradients[0].iter().zip(&gradients[1]);
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-3 * largest), "the gradients differ");

        let mut times = [Duration::MAX; 3];
        for _ in 0..ROUNDS {
            for (time, pipeline) in times.iter_mut().zip(&pipelines) {
                *time = gpu.dispatch(pipeline, groups).min(*time);
            }
        }
        let [ours, theirs, checked] = times;
        let ratio = ours.div_duration_f64(theirs);
        println!("| {name} | {ours:.2?} | {theirs:.2?} | {ratio:.2} | {checked:.2?} |");
    }
}

fn slangc(shader: &Path, modules: PathBuf) -> Vec<u32> {
    let output = Path::new(env!("CARGO_TARGET_TMPDIR")).join("backward.spv");
    let mut command = Command::new("slangc");
    command.arg(shader).args(["-entry", "backward", "-target", "spirv", "-O2", "-I"]).arg(modules);
    let status = command.arg("-o").arg(&output).status().expect("slangc is on the PATH");
    assert!(status.success());
    bytemuck::pod_collect_to_vec(&std::fs::read(output).unwrap())
}

impl Gpu {
    fn new() -> Self {
        let mut options = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        (options.flags, options.backends) = (wgpu::InstanceFlags::empty(), wgpu::Backends::VULKAN);
        let instance = wgpu::Instance::new(options);
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let required_features =
            wgpu::Features::PASSTHROUGH_SHADERS | wgpu::Features::SHADER_FLOAT32_ATOMIC;
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();

        let buffers = Vec::from_iter((0..BUFFERS).map(|_| {
            use wgpu::BufferUsages as Usages;
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: BUFFER_BYTES,
                usage: Usages::STORAGE | Usages::COPY_SRC | Usages::COPY_DST,
                mapped_at_creation: false,
            })
        }));
        let entries = &Vec::from_iter((0..BUFFERS).map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: false },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        }));
        let layout = &device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries = &Vec::from_iter((0..).zip(&buffers).map(|(binding, buffer)| {
            wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }
        }));
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout)],
            ..Default::default()
        });
        Self { device, queue, buffers, layout, group }
    }

    fn passthrough(&self, spirv: &[u32]) -> wgpu::ComputePipeline {
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            spirv: Some(spirv.into()),
            entry_points: vec![wgpu::PassthroughShaderEntryPoint {
                name: "main".into(),
                workgroup_size: (0, 0, 0),
            }]
            .into(),
            ..Default::default()
        };
        // SAFETY: a compiler has made it, and it stays inside the buffers.
        self.pipeline(&unsafe { self.device.create_shader_module_passthrough(descriptor) })
    }

    fn checked(&self, spirv: &[u32]) -> wgpu::ComputePipeline {
        let source = wgpu::ShaderSource::SpirV(spirv.into());
        self.pipeline(
            &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        )
    }

    fn pipeline(&self, module: &wgpu::ShaderModule) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// From submission to the end.
    fn dispatch(&self, pipeline: &wgpu::ComputePipeline, [x, y]: [u32; 2]) -> Duration {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(x, y, 1);
        drop(pass);
        self.submit(encoder.finish())
    }

    fn submit(&self, commands: wgpu::CommandBuffer) -> Duration {
        let start = Instant::now();
        self.queue.submit([commands]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        start.elapsed()
    }

    /// Leaves them zero.
    fn take_gradients(&self) -> Vec<f32> {
        let copy = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: BUFFER_BYTES,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.buffers[1], 0, &copy, 0, None);
        encoder.clear_buffer(&self.buffers[1], 0, None);
        encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., drop);
        self.submit(encoder.finish());
        bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..).unwrap())
    }
}
