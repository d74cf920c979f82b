//! Pipeline layouts and descriptor sets, made from inslang's tables, and compute pipelines.

use ash::vk;
use inslang::bytemuck::{self, Pod};
use inslang::vulkan::{Binding, Pipeline, Specialization};

use crate::Result;
use crate::device::Gpu;

/// The descriptors that an array without a length gets.
const UNBOUNDED_LEN: u32 = 16;

/// What is written to a descriptor.
#[derive(Clone, Copy)]
pub enum Descriptor {
    /// All of a uniform or storage buffer.
    Buffer(vk::Buffer),
    /// A texel buffer.
    Texels(vk::BufferView),
    /// An image, a sampler, or both. What the binding lacks is null.
    Image(vk::ImageView, vk::Sampler),
    /// An acceleration structure.
    Scene(vk::AccelerationStructureKHR),
}

/// A pipeline's shaders, with all that is given to them.
pub struct Layout<'gpu> {
    /// The values of the specialization constants.
    pub specialization: Specialization,
    /// The shaders.
    pub pipeline: Pipeline,
    pub(crate) gpu: &'gpu Gpu,
    pub(crate) raw: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSet>,
    push_constants: Vec<u8>,
}

impl<'gpu> Layout<'gpu> {
    /// Makes the pipeline's layout, and one descriptor set for each of its sets.
    pub fn new(gpu: &'gpu Gpu, pipeline: Pipeline) -> Result<Self> {
        let (device, wanted) = (&gpu.device, pipeline.set_layouts(UNBOUNDED_LEN));
        let mut layouts = Vec::new();
        for set in &wanted {
            let layout = unsafe { set.create(device) }?;
            gpu.own(move |device| unsafe { device.destroy_descriptor_set_layout(layout, None) });
            layouts.push(layout);
        }
        let range = pipeline.push_constant_range();
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&layouts)
            .push_constant_ranges(range.as_slice());
        let raw = unsafe { device.create_pipeline_layout(&info, None) }?;
        gpu.own(move |device| unsafe { device.destroy_pipeline_layout(raw, None) });

        let mut sets = Vec::new();
        if !layouts.is_empty() {
            let sizes = Vec::from_iter(wanted.iter().flat_map(|set| set.pool_sizes()));
            let info = vk::DescriptorPoolCreateInfo::default()
                .max_sets(layouts.len() as u32)
                .pool_sizes(&sizes);
            let pool = unsafe { device.create_descriptor_pool(&info, None) }?;
            gpu.own(move |device| unsafe { device.destroy_descriptor_pool(pool, None) });
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            sets = unsafe { device.allocate_descriptor_sets(&info) }?;
        }
        let specialization = Specialization::default();
        Ok(Self { specialization, gpu, pipeline, raw, sets, push_constants: Vec::new() })
    }

    /// Writes one element of a binding.
    pub fn bind(&self, binding: &Binding, element: u32, descriptor: Descriptor) {
        let write = vk::WriteDescriptorSet::default()
            .dst_set(self.sets[binding.set as usize])
            .dst_binding(binding.binding)
            .dst_array_element(element)
            .descriptor_type(binding.descriptor_type());
        let update = |write: vk::WriteDescriptorSet| unsafe {
            self.gpu.device.update_descriptor_sets(&[write], &[]);
        };
        match descriptor {
            Descriptor::Buffer(buffer) => {
                let whole = vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE };
                update(write.buffer_info(&[whole]));
            }
            Descriptor::Texels(view) => update(write.texel_buffer_view(&[view])),
            Descriptor::Image(image_view, sampler) => {
                let image_layout = vk::ImageLayout::GENERAL;
                update(write.image_info(&[vk::DescriptorImageInfo {
                    sampler,
                    image_view,
                    image_layout,
                }]));
            }
            Descriptor::Scene(scene) => {
                let scenes = [scene];
                let mut scenes = vk::WriteDescriptorSetAccelerationStructureKHR::default()
                    .acceleration_structures(&scenes);
                update(write.descriptor_count(1).push_next(&mut scenes));
            }
        }
    }

    /// Sets the push constants.
    pub fn push<T: Pod>(&mut self, values: &[T]) {
        self.push_constants = bytemuck::cast_slice(values).to_vec();
    }

    /// Runs the compute shader.
    ///
    /// # Safety
    ///
    /// The shader reaches only descriptors that are bound, and addresses within buffers.
    pub unsafe fn dispatch(&self, [x, y, z]: [u32; 3]) -> Result {
        let (device, specialization) = (&self.gpu.device, self.specialization.info());
        let stage = self.stages(&specialization)?[0];
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.raw);
        let pipeline = self
            .keep(unsafe { device.create_compute_pipelines(Default::default(), &[info], None) })?;
        self.gpu.submit(|commands| unsafe {
            self.enter(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_dispatch(commands, x, y, z);
        })
    }

    pub(crate) fn stages<'a>(
        &self,
        specialization: &'a vk::SpecializationInfo,
    ) -> Result<Vec<vk::PipelineShaderStageCreateInfo<'a>>> {
        let mut stages = Vec::new();
        for entry in self.pipeline.entry_points() {
            let module =
                unsafe { self.gpu.device.create_shader_module(&entry.module_info(), None) }?;
            self.gpu.own(move |device| unsafe { device.destroy_shader_module(module, None) });
            stages.push(entry.stage_info(module).specialization_info(specialization));
        }
        self.gpu.check()?;
        Ok(stages)
    }

    /// The one pipeline that a call has made.
    pub(crate) fn keep(
        &self,
        made: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        let pipeline = made.map_err(|(_, error)| error)?[0];
        self.gpu.own(move |device| unsafe { device.destroy_pipeline(pipeline, None) });
        Ok(pipeline)
    }

    /// Binds the pipeline, the sets and the push constants.
    pub(crate) unsafe fn enter(
        &self,
        commands: vk::CommandBuffer,
        point: vk::PipelineBindPoint,
        pipeline: vk::Pipeline,
    ) {
        let device = &self.gpu.device;
        unsafe {
            device.cmd_bind_pipeline(commands, point, pipeline);
            if !self.sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, point, self.raw, 0, &self.sets, &[]);
            }
            if let Some(range) = self.pipeline.push_constant_range() {
                let bytes = &self.push_constants[..range.size as usize];
                device.cmd_push_constants(commands, self.raw, range.stage_flags, 0, bytes);
            }
        }
    }
}
