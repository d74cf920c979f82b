//! Looks keys up in a search tree whose nodes point to each other, with vulkano.

use std::sync::Arc;

use inslang::bytemuck::Pod;
use inslang::vulkan::{DevicePtr, Feature};
use vulkano::VulkanLibrary;
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, PrimaryCommandBufferAbstract,
};
use vulkano::device::{Device, DeviceCreateInfo, DeviceFeatures, QueueCreateInfo, QueueFlags};
use vulkano::instance::Instance;
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{ComputePipeline, PipelineLayout, PipelineShaderStageCreateInfo};
use vulkano::shader::{ShaderModule, ShaderModuleCreateInfo};
use vulkano::sync::GpuFuture;

inslang::shader! {
    #[target(vulkan)]
    mod tree {
        struct Node { uint key; float value; Node* left; Node* right; }

        /// Each thread looks for its own number, and gives -1 if that is no key.
        [shader("compute")] [numthreads(16, 1, 1)]
        void find(uint key : SV_DispatchThreadID, uniform Node* root, uniform float* found) {
            Node* node = root;
            while (node != nullptr && node->key != key)
                node = key < node->key ? node->left : node->right;
            found[key] = node != nullptr ? node->value : -1;
        }
    }
}

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A buffer, and the pointer to its first element.
fn buffer<T: Pod + Send + Sync>(
    allocator: &Arc<StandardMemoryAllocator>,
    elements: &[T],
) -> Result<(Subbuffer<[T]>, DevicePtr<T>)> {
    let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::SHADER_DEVICE_ADDRESS;
    let memory_type_filter = MemoryTypeFilter::HOST_RANDOM_ACCESS;
    let buffer = Buffer::from_iter(
        allocator.clone(),
        BufferCreateInfo { usage, ..Default::default() },
        AllocationCreateInfo { memory_type_filter, ..Default::default() },
        elements.iter().copied(),
    )?;
    let pointer = DevicePtr::new(buffer.device_address()?.get());
    Ok((buffer, pointer))
}

fn main() -> Result {
    let entry = tree::find::ENTRY_POINT;
    let instance = Instance::new(VulkanLibrary::new()?, Default::default())?;
    let physical = instance.enumerate_physical_devices()?.next().ok_or("there is no device")?;
    let mut families = physical.queue_family_properties().iter();
    let family = families.position(|family| family.queue_flags.contains(QueueFlags::COMPUTE));
    let queue_family_index = family.ok_or("the device cannot compute")? as u32;
    let enabled_features = DeviceFeatures {
        buffer_device_address: entry.features.contains(&Feature::BufferDeviceAddress),
        shader_int64: entry.features.contains(&Feature::ShaderInt64),
        ..DeviceFeatures::empty()
    };
    let queue_create_infos = vec![QueueCreateInfo { queue_family_index, ..Default::default() }];
    let info = DeviceCreateInfo { queue_create_infos, enabled_features, ..Default::default() };
    let (device, mut queues) = Device::new(physical, info)?;

    // SAFETY: the code is valid SPIR-V.
    let module =
        unsafe { ShaderModule::new(device.clone(), ShaderModuleCreateInfo::new(entry.spirv)) }?;
    let shader = module.entry_point(entry.spirv_name.to_str()?).ok_or("no such entry point")?;
    let stage = PipelineShaderStageCreateInfo::new(shader);
    let layout = PipelineDescriptorSetLayoutCreateInfo::from_stages([&stage]);
    let layout = PipelineLayout::new(
        device.clone(),
        layout.into_pipeline_layout_create_info(device.clone())?,
    )?;
    let info = ComputePipelineCreateInfo::stage_layout(stage, layout.clone());
    let pipeline = ComputePipeline::new(device.clone(), None, info)?;

    // The nodes point into their own buffer, so it is made before they are.
    let allocator = Arc::new(StandardMemoryAllocator::new_default(device.clone()));
    let keys = [8, 4, 12, 2, 6, 10, 14];
    let (nodes, root) = buffer(&allocator, &keys.map(|_| tree::Node::default()))?;
    for ((node, key), index) in nodes.write()?.iter_mut().zip(keys).zip(0i64..) {
        let child =
            |side: i64| if index < 3 { root.offset(2 * index + side) } else { DevicePtr::NULL };
        *node = tree::Node::new(key, key as f32 / 4.0, child(1), child(2));
    }
    let (found, found_pointer) = buffer(&allocator, &[0.0f32; 16])?;

    let allocator = Arc::new(StandardCommandBufferAllocator::new(device, Default::default()));
    let usage = CommandBufferUsage::OneTimeSubmit;
    let mut commands = AutoCommandBufferBuilder::primary(allocator, queue_family_index, usage)?;
    let arguments = tree::find::PushConstants::new(root, found_pointer);
    commands.bind_pipeline_compute(pipeline)?.push_constants(layout, 0, arguments)?;
    // SAFETY: each pointer is null or leads into a buffer that outlives the dispatch.
    unsafe { commands.dispatch([1, 1, 1]) }?;
    let queue = queues.next().ok_or("the device has no queue")?;
    commands.build()?.execute(queue)?.then_signal_fence_and_flush()?.wait(None)?;

    let found = found.read()?.to_vec();
    let expected = (0..16).map(|key| if keys.contains(&key) { key as f32 / 4.0 } else { -1.0 });
    assert_eq!(found, Vec::from_iter(expected));
    println!("{found:?}");
    Ok(())
}
