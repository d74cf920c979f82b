//! A Vulkan device with a row of storage buffers, which every timed kernel binds.

use std::time::{Duration, Instant};

use inslang::{ComputePipeline, ComputeShader, Context};
use inslang_tests::wgpu;

const BUFFERS: u32 = 6;
/// Where kernels write what is compared.
const OUTPUT: usize = 1;
pub const BUFFER_BYTES: u64 = 1 << 24;

pub struct Gpu {
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    buffers: Vec<wgpu::Buffer>,
    layout: wgpu::PipelineLayout,
    group: wgpu::BindGroup,
    ctx: Context,
}

/// A pipeline, with the row of buffers as its layout wants it.
pub struct Kernel {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

impl Gpu {
    /// wgpu wants the layout of the first buffer to say whether shaders write it.
    pub fn new(first: wgpu::BufferBindingType) -> Self {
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
                ty: if binding == 0 {
                    first
                } else {
                    wgpu::BufferBindingType::Storage { read_only: false }
                },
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
        let ctx = Context::from_wgpu(device.clone(), queue.clone());
        Self { device, queue, buffers, layout, group, ctx }
    }

    /// The pipeline that the runtime makes for users.
    pub fn by_default<S: ComputeShader>(&self) -> Kernel {
        let pipeline = ComputePipeline::<S>::new(&self.ctx, &Default::default()).unwrap();
        let pipeline = pipeline.raw().clone();
        let entries = S::ENTRY_POINT.bindings.iter().map(|used| wgpu::BindGroupEntry {
            binding: used.binding,
            resource: self.buffers[used.binding as usize].as_entire_binding(),
        });
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        Kernel { pipeline, group }
    }

    pub fn passthrough(&self, spirv: &[u32]) -> Kernel {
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

    /// With only these checks at run time, and without clearing group memory.
    pub fn through_naga(&self, spirv: &[u32], checks: wgpu::ShaderRuntimeChecks) -> Kernel {
        let source = wgpu::ShaderSource::SpirV(spirv.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: None, source };
        // SAFETY: the kernels stay inside the buffers, and their loops end.
        self.pipeline(&unsafe { self.device.create_shader_module_trusted(descriptor, checks) })
    }

    pub fn write_input(&self, values: &[f32]) {
        self.queue.write_buffer(&self.buffers[0], 0, bytemuck::cast_slice(values));
    }

    fn pipeline(&self, module: &wgpu::ShaderModule) -> Kernel {
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&self.layout),
            module,
            entry_point: Some("main"),
            // slangc's code does not clear it either.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Kernel { pipeline, group: self.group.clone() }
    }

    /// From submission to the end.
    pub fn dispatch(&self, kernel: &Kernel, [x, y]: [u32; 2]) -> Duration {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&kernel.pipeline);
        pass.set_bind_group(0, &kernel.group, &[]);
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

    /// Leaves it zero.
    pub fn take_output(&self) -> Vec<f32> {
        let copy = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: BUFFER_BYTES,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.buffers[OUTPUT], 0, &copy, 0, None);
        encoder.clear_buffer(&self.buffers[OUTPUT], 0, None);
        encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., drop);
        self.submit(encoder.finish());
        bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..).unwrap())
    }
}
