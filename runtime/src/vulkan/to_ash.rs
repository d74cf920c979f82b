//! The tables as ash's structs.

use std::collections::BTreeMap;

use ash::prelude::VkResult;
use ash::vk;
use inslang_types::Stages;

use super::pipeline::Pipeline;
use super::specialization::Specialization;
use super::table::{Binding, EntryPoint, sorted_set};

fn stage_flags(stages: Stages) -> vk::ShaderStageFlags {
    vk::ShaderStageFlags::from_raw(stages.vulkan())
}

impl Binding {
    /// [`descriptor`](Self::descriptor) as ash's type.
    pub fn descriptor_type(&self) -> vk::DescriptorType {
        vk::DescriptorType::from_raw(self.descriptor as i32)
    }
}

impl EntryPoint {
    /// What `create_shader_module` takes.
    pub fn module_info(&self) -> vk::ShaderModuleCreateInfo<'static> {
        vk::ShaderModuleCreateInfo::default().code(self.spirv)
    }

    /// The entry point as a stage of a pipeline, given the module made from [`Self::module_info`].
    pub fn stage_info<'a>(
        &self,
        module: vk::ShaderModule,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(stage_flags(self.stage.mask()))
            .module(module)
            .name(self.spirv_name)
    }

    /// The buffers and attributes of a vertex shader. Other stages have none.
    pub fn vertex_input(&self) -> VertexInput {
        let mut input = VertexInput::default();
        for (binding, buffer) in (0..).zip(self.vertex_buffers) {
            let input_rate = match buffer.per_instance {
                true => vk::VertexInputRate::INSTANCE,
                false => vk::VertexInputRate::VERTEX,
            };
            let stride = buffer.stride;
            input.bindings.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
            input.attributes.extend(buffer.attributes.iter().map(|attribute| {
                vk::VertexInputAttributeDescription {
                    location: attribute.location,
                    binding,
                    format: vk::Format::from_raw(attribute.format.vulkan()),
                    offset: attribute.offset,
                }
            }));
        }
        input
    }
}

/// Where the inputs of a vertex shader lie in its buffers.
#[derive(Clone, Debug, Default)]
pub struct VertexInput {
    /// The buffers.
    pub bindings: Vec<vk::VertexInputBindingDescription>,
    /// The inputs.
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
}

impl VertexInput {
    /// The vertex input state of a graphics pipeline.
    pub fn info(&self) -> vk::PipelineVertexInputStateCreateInfo<'_> {
        vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&self.bindings)
            .vertex_attribute_descriptions(&self.attributes)
    }
}

impl Specialization {
    /// What a stage of a pipeline takes. Every stage may have the same.
    pub fn info(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.entries).data(&self.bytes)
    }
}

impl Pipeline {
    /// The layout of each descriptor set, from set 0 on. See [`SetLayout::of`].
    pub fn set_layouts(self, unbounded_len: u32) -> Vec<SetLayout> {
        SetLayout::of(self.bindings(), unbounded_len)
    }

    /// One range for all the stages that have push constants, if any has.
    pub fn push_constant_range(self) -> Option<vk::PushConstantRange> {
        let users = self.entry_points().iter().filter(|entry| entry.push_constant_size > 0);
        let size = users.clone().map(|entry| entry.push_constant_size).max()?;
        let stages = users.fold(Stages::NONE, |all, entry| all.union(entry.stage.mask()));
        Some(vk::PushConstantRange { stage_flags: stage_flags(stages), offset: 0, size })
    }
}

/// The layout of one descriptor set. Its fields may be changed before [`create`](Self::create).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SetLayout {
    /// The flags of the whole layout, at first none.
    pub flags: vk::DescriptorSetLayoutCreateFlags,
    /// The bindings, by ascending number.
    pub bindings: Vec<vk::DescriptorSetLayoutBinding<'static>>,
    /// The flags of each binding. An array without a length is partially bound.
    pub binding_flags: Vec<vk::DescriptorBindingFlags>,
    /// For each binding, the types that it can hold if it is mutable, and otherwise none.
    pub mutable_types: Vec<Vec<vk::DescriptorType>>,
}

impl SetLayout {
    /// The layouts of all sets up to the last that these bindings name. An array without a length
    /// gets `unbounded_len` descriptors.
    ///
    /// Bindings with one number become one. Pipelines can share their sets if their layouts come
    /// from the same bindings, such as a module's `BINDINGS`.
    pub fn of<'a>(
        bindings: impl IntoIterator<Item = &'a Binding>,
        unbounded_len: u32,
    ) -> Vec<Self> {
        let mut by_place: BTreeMap<_, Vec<&Binding>> = BTreeMap::new();
        for binding in bindings {
            by_place.entry((binding.set as usize, binding.binding)).or_default().push(binding);
        }
        let mut layouts = Vec::new();
        for ((set, _), aliases) in by_place {
            layouts.resize_with(set + 1, Self::default);
            layouts[set].push(&aliases, unbounded_len);
        }
        layouts
    }

    fn push(&mut self, aliases: &[&Binding], unbounded_len: u32) {
        let types = sorted_set(aliases.iter().map(|alias| alias.descriptor_type()));
        let is_combined = aliases.iter().all(|alias| alias.takes_combined_sampler());
        let (descriptor_type, mutable_types) = match types[..] {
            [only] => (only, Vec::new()),
            _ if is_combined => (vk::DescriptorType::COMBINED_IMAGE_SAMPLER, Vec::new()),
            _ => (vk::DescriptorType::MUTABLE_EXT, types),
        };
        let count = aliases.iter().map(|alias| alias.count.unwrap_or(unbounded_len)).max();
        let stages = aliases.iter().fold(Stages::NONE, |all, alias| all.union(alias.stages));
        self.bindings.push(vk::DescriptorSetLayoutBinding {
            binding: aliases[0].binding,
            descriptor_type,
            descriptor_count: count.unwrap_or(0),
            stage_flags: stage_flags(stages),
            ..Default::default()
        });
        // An array that no stage uses has not asked for the feature.
        let is_partial = aliases.iter().any(|alias| alias.count.is_none()) && !stages.is_empty();
        self.binding_flags.push(match is_partial {
            true => vk::DescriptorBindingFlags::PARTIALLY_BOUND,
            false => vk::DescriptorBindingFlags::empty(),
        });
        self.mutable_types.push(mutable_types);
    }

    /// What a descriptor pool needs for one set of this layout.
    pub fn pool_sizes(&self) -> impl Iterator<Item = vk::DescriptorPoolSize> {
        self.bindings.iter().map(|binding| vk::DescriptorPoolSize {
            ty: binding.descriptor_type,
            descriptor_count: binding.descriptor_count,
        })
    }

    /// Makes the layout, which the caller then owns.
    ///
    /// # Safety
    ///
    /// The device has the features of the entry points that use the bindings, and its limits allow
    /// for the layout.
    pub unsafe fn create(&self, device: &ash::Device) -> VkResult<vk::DescriptorSetLayout> {
        let lists = self.mutable_types.iter();
        let lists = Vec::from_iter(
            lists.map(|types| vk::MutableDescriptorTypeListEXT::default().descriptor_types(types)),
        );
        let mut mutable =
            vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
        let mut flags = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default()
            .binding_flags(&self.binding_flags);
        let mut info = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(self.flags)
            .bindings(&self.bindings)
            .push_next(&mut flags);
        if self.mutable_types.iter().any(|types| !types.is_empty()) {
            info = info.push_next(&mut mutable);
        }
        // SAFETY: the caller vouches for the device, and `info` points to live values.
        unsafe { device.create_descriptor_set_layout(&info, None) }
    }
}
