//! Buffers, images and samplers.

use std::marker::PhantomData;

use ash::vk;
use inslang::bytemuck::{self, Pod};
use inslang::vulkan::{DevicePtr, Feature};

use crate::Result;
use crate::device::Gpu;

/// A buffer of `T`s for every use, which stays mapped.
#[derive(Clone, Copy)]
pub struct Buffer<'gpu, T> {
    /// The buffer.
    pub raw: vk::Buffer,
    /// What a shader's pointer to the first element holds.
    pub ptr: DevicePtr<T>,
    mapped: *mut T,
    len: usize,
    owner: PhantomData<&'gpu Gpu>,
}

impl<T: Pod> Buffer<'_, T> {
    /// All the elements.
    pub fn read(&self) -> Vec<T> {
        unsafe { std::slice::from_raw_parts(self.mapped, self.len) }.to_vec()
    }

    /// Replaces the first elements.
    pub fn write(&self, elements: &[T]) {
        assert!(elements.len() <= self.len);
        unsafe { self.mapped.copy_from_nonoverlapping(elements.as_ptr(), elements.len()) };
    }
}

/// An image, with a view of all of it.
#[derive(Clone, Copy)]
pub struct Image {
    /// The view.
    pub view: vk::ImageView,
    /// What the image was made with.
    pub info: vk::ImageCreateInfo<'static>,
    raw: vk::Image,
}

impl Image {
    /// A 2D image with one level and one layer.
    pub fn flat(
        [width, height]: [u32; 2],
        format: vk::Format,
        usage: vk::ImageUsageFlags,
    ) -> vk::ImageCreateInfo<'static> {
        vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST)
    }

    /// Whether it holds colours, depths or stencil values.
    pub fn aspects(&self) -> vk::ImageAspectFlags {
        use vk::ImageAspectFlags as Aspect;
        match self.info.format {
            vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => Aspect::DEPTH,
            vk::Format::D32_SFLOAT_S8_UINT => Aspect::DEPTH | Aspect::STENCIL,
            _ => Aspect::COLOR,
        }
    }

    fn whole(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.aspects())
            .level_count(self.info.mip_levels)
            .layer_count(self.info.array_layers)
    }

    /// All the layers of one level, and how many texels that is.
    fn region(&self, level: u32, aspect: vk::ImageAspectFlags) -> (vk::BufferImageCopy, usize) {
        let vk::Extent3D { width, height, depth } = self.info.extent;
        let [width, height, depth] = [width, height, depth].map(|size| (size >> level).max(1));
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(aspect)
            .mip_level(level)
            .layer_count(self.info.array_layers);
        let region = vk::BufferImageCopy::default()
            .image_subresource(layers)
            .image_extent(vk::Extent3D { width, height, depth });
        (region, (width * height * depth * layers.layer_count) as usize)
    }
}

impl Gpu {
    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        wanted: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let all =
            unsafe { self.vulkan.instance.get_physical_device_memory_properties(self.physical) };
        let (index, _) = (0..)
            .zip(all.memory_types_as_slice())
            .find(|(index, kind)| {
                needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(wanted)
            })
            .ok_or("the device has no such memory")?;
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(index)
            .push_next(&mut flags);
        let memory = unsafe { self.device.allocate_memory(&info, None) }?;
        self.own(move |device| unsafe { device.free_memory(memory, None) });
        Ok(memory)
    }

    /// A buffer that starts with these elements.
    pub fn buffer<T: Pod>(&self, elements: &[T]) -> Result<Buffer<'_, T>> {
        use vk::BufferUsageFlags as Usage;
        // Vulkan 1.0 has nine usages, from transfers to indirect draws.
        let mut usage = Usage::from_raw(0x1ff) | Usage::SHADER_DEVICE_ADDRESS;
        if self.features.contains(&Feature::AccelerationStructure) {
            usage |= Usage::ACCELERATION_STRUCTURE_STORAGE_KHR
                | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        }
        if self.features.contains(&Feature::RayTracingPipeline) {
            usage |= Usage::SHADER_BINDING_TABLE_KHR;
        }
        let info = vk::BufferCreateInfo::default().size(size_of_val(elements) as u64).usage(usage);
        let device = &self.device;
        let raw = unsafe { device.create_buffer(&info, None) }?;
        self.own(move |device| unsafe { device.destroy_buffer(raw, None) });
        let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let memory =
            self.allocate(unsafe { device.get_buffer_memory_requirements(raw) }, shared)?;
        let (mapped, address) = unsafe {
            device.bind_buffer_memory(raw, memory, 0)?;
            (
                device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast(),
                device
                    .get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(raw)),
            )
        };
        let (ptr, len) = (DevicePtr::new(address), elements.len());
        let buffer = Buffer { raw, ptr, mapped, len, owner: PhantomData };
        buffer.write(elements);
        Ok(buffer)
    }

    /// A view of a buffer as texels.
    pub fn texels(&self, buffer: vk::Buffer, format: vk::Format) -> Result<vk::BufferView> {
        let info =
            vk::BufferViewCreateInfo::default().buffer(buffer).format(format).range(vk::WHOLE_SIZE);
        let view = unsafe { self.device.create_buffer_view(&info, None) }?;
        self.own(move |device| unsafe { device.destroy_buffer_view(view, None) });
        Ok(view)
    }

    /// An image whose colours are zero. A sparse one gets no memory.
    pub fn image(
        &self,
        info: vk::ImageCreateInfo<'static>,
        shape: vk::ImageViewType,
    ) -> Result<Image> {
        let device = &self.device;
        let raw = unsafe { device.create_image(&info, None) }?;
        self.own(move |device| unsafe { device.destroy_image(raw, None) });
        let is_sparse = info.flags.contains(vk::ImageCreateFlags::SPARSE_BINDING);
        if !is_sparse {
            let needs = unsafe { device.get_image_memory_requirements(raw) };
            let memory = self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            unsafe { device.bind_image_memory(raw, memory, 0) }?;
        }
        let image = Image { raw, info, view: vk::ImageView::null() };
        let view = vk::ImageViewCreateInfo::default()
            .image(raw)
            .view_type(shape)
            .format(info.format)
            .subresource_range(image.whole());
        let view = unsafe { device.create_image_view(&view, None) }?;
        self.own(move |device| unsafe { device.destroy_image_view(view, None) });

        let (general, all) = (vk::ImageLayout::GENERAL, vk::PipelineStageFlags::ALL_COMMANDS);
        let barrier = vk::ImageMemoryBarrier::default()
            .image(raw)
            .new_layout(general)
            .dst_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .subresource_range(image.whole());
        self.submit(|commands| unsafe {
            device.cmd_pipeline_barrier(
                commands,
                all,
                all,
                Default::default(),
                &[],
                &[],
                &[barrier],
            );
            if image.aspects() == vk::ImageAspectFlags::COLOR && !is_sparse {
                let zero = vk::ClearColorValue::default();
                device.cmd_clear_color_image(commands, raw, general, &zero, &[image.whole()]);
            }
        })?;
        Ok(Image { view, ..image })
    }

    /// Gives memory to all of a sparse image.
    pub fn make_resident(&self, image: &Image) -> Result {
        let needs = unsafe { self.device.get_image_memory_requirements(image.raw) };
        let memory = self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
        let whole = [vk::SparseMemoryBind::default().memory(memory).size(needs.size)];
        let binds = [vk::SparseImageOpaqueMemoryBindInfo::default().image(image.raw).binds(&whole)];
        let info = vk::BindSparseInfo::default().image_opaque_binds(&binds);
        unsafe { self.device.queue_bind_sparse(self.queue(), &[info], vk::Fence::null()) }?;
        Ok(unsafe { self.device.queue_wait_idle(self.queue()) }?)
    }

    /// Sets the texels of each level in turn. A `T` is one texel.
    pub fn fill<T: Pod>(&self, image: &Image, mut texels: &[T]) -> Result {
        for level in 0..image.info.mip_levels {
            let (region, count) = image.region(level, image.aspects());
            let source = self.buffer(texels.split_off(..count).ok_or("too few texels")?)?.raw;
            self.submit(|commands| unsafe {
                let general = vk::ImageLayout::GENERAL;
                self.device.cmd_copy_buffer_to_image(
                    commands,
                    source,
                    image.raw,
                    general,
                    &[region],
                );
            })?;
        }
        Ok(())
    }

    /// The texels of the first level. A `T` is one texel of the aspect.
    pub fn read<T: Pod>(&self, image: &Image, aspect: vk::ImageAspectFlags) -> Result<Vec<T>> {
        let (region, count) = image.region(0, aspect);
        let copy = self.buffer(&bytemuck::zeroed_vec(count))?;
        self.submit(|commands| unsafe {
            let general = vk::ImageLayout::GENERAL;
            self.device.cmd_copy_image_to_buffer(commands, image.raw, general, copy.raw, &[region]);
        })?;
        Ok(copy.read())
    }

    /// A sampler that clamps to the edge.
    pub fn sampler(
        &self,
        filter: vk::Filter,
        compare: Option<vk::CompareOp>,
    ) -> Result<vk::Sampler> {
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(vk::SamplerMipmapMode::from_raw(filter.as_raw()))
            .address_mode_u(clamp)
            .address_mode_v(clamp)
            .address_mode_w(clamp)
            .max_lod(vk::LOD_CLAMP_NONE)
            .compare_enable(compare.is_some())
            .compare_op(compare.unwrap_or_default());
        let sampler = unsafe { self.device.create_sampler(&info, None) }?;
        self.own(move |device| unsafe { device.destroy_sampler(sampler, None) });
        Ok(sampler)
    }
}
