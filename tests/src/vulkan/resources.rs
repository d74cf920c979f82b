//! The buffers, textures and scene that the READMEs of the cases describe.

use std::collections::BTreeMap;

use ash::vk;
use inslang::wgpu::{TextureDimension, TextureFormat, TextureUsages};
use inslang_compiler::Scalar;
use inslang_compiler::reflect::*;
use inslang_tests::case::Case;
use inslang_tests::gpu::{buffer_type, elements, name_of, texture};
use vulkan_host::{Buffer, Descriptor, Gpu, Image, Instance, Layout, Result, Structure};

use crate::tables;

/// The entry points of a case share these, by name.
pub struct Resources<'a> {
    pub gpu: &'a Gpu,
    pub case: &'a Case,
    /// wgpu's bindings say which textures hold depths, and which samplers filter.
    pub in_wgpu: Option<&'a Module>,
    pub scene: Option<Structure>,
    pub buffers: BTreeMap<String, Buffer<'a, u8>>,
    pub images: BTreeMap<String, Image>,
}

pub fn scene(gpu: &Gpu) -> Result<Structure> {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [4.0, 4.0, 0.0]];
    let square = [[d, c, b], [a, b, c]];
    let (opaque, glass) = (gpu.triangles(&square, true)?, gpu.triangles(&square, false)?);
    let slab = gpu.boxes(&[[a, [4.0, 4.0, 1.0]]])?;
    let placed = [(opaque, 1, 5.0, 0), (glass, 2, 3.0, 0), (glass, 2, 4.0, 0), (slab, 4, 1.0, 1)];
    let instances =
        placed.into_iter().zip(10..).map(|((shape, mask, z, hit_group), custom_data)| Instance {
            shape,
            offset: [0.0, 0.0, z],
            custom_data,
            mask,
            hit_group,
        });
    gpu.scene(&Vec::from_iter(instances))
}

/// A format of 32-bit channels.
pub fn format_of(scalar: Scalar, channels: u32) -> vk::Format {
    let kind = match scalar {
        Scalar::U32 | Scalar::U16 => 0,
        Scalar::I32 | Scalar::I16 => 1,
        _ => 2,
    };
    vk::Format::from_raw(vk::Format::R32_UINT.as_raw() + 3 * (channels as i32 - 1) + kind)
}

impl<'a> Resources<'a> {
    pub fn buffer(&mut self, name: &str, size: u32) -> Result<vk::Buffer> {
        if !self.buffers.contains_key(name) {
            self.buffers
                .insert(name.into(), self.gpu.buffer(&self.case.initial_bytes(name, size))?);
        }
        Ok(self.buffers[name].raw)
    }

    /// Writes the binding's descriptors, and gives the last of its images.
    pub fn bind(&mut self, layout: &Layout, binding: &Binding) -> Result<Option<Image>> {
        let name = name_of(binding.role, binding.path.join("."));
        let (name, numbers) = match (binding.role, 2 * binding.descriptor as u32) {
            (Role::Heap, first) => ("heap".into(), first..first + 2),
            _ => (name, elements(binding)),
        };
        let mut last = None;
        for number in numbers {
            let is_one = binding.count == Count::One;
            let name = if is_one { name.clone() } else { format!("{name}.{number}") };
            let descriptor = self.descriptor(binding, &name, number)?;
            layout.bind(&tables::binding(binding), if is_one { 0 } else { number }, descriptor);
            last = self.images.get(&name).copied();
        }
        Ok(last)
    }

    fn descriptor(&mut self, binding: &Binding, name: &str, number: u32) -> Result<Descriptor> {
        use DescriptorType::*;
        let size = buffer_type(binding).map_or(0, |(_, size)| size);
        let kind = self.kind_of(binding);
        Ok(match binding.descriptor {
            UniformBuffer | StorageBuffer => Descriptor::Buffer(self.buffer(name, size)?),
            UniformTexelBuffer | StorageTexelBuffer => {
                let format =
                    match binding.contents.as_ref().and_then(Contents::ty).map(|ty| &ty.shape) {
                        _ if name.starts_with("unorm") => vk::Format::R8G8B8A8_UNORM,
                        Some(&Shape::Vector(scalar, count)) => format_of(scalar, count),
                        Some(&Shape::Scalar(scalar)) => format_of(scalar, 1),
                        _ => return Err("a texel is a scalar or a vector".into()),
                    };
                Descriptor::Texels(self.gpu.texels(self.buffer(name, size)?, format)?)
            }
            AccelerationStructure => Descriptor::Scene(self.scene.ok_or("it needs no scene")?.raw),
            Sampler => Descriptor::Image(Default::default(), self.sampler(kind)?),
            _ => {
                if !self.images.contains_key(name) {
                    self.images.insert(name.into(), self.image(binding, name, kind, number)?);
                }
                Descriptor::Image(self.images[name].view, self.sampler(kind)?)
            }
        })
    }

    fn kind_of(&self, binding: &Binding) -> BindingKind {
        let mut in_wgpu = self.in_wgpu.iter().flat_map(|module| &module.bindings);
        let is_same = |other: &&Binding| {
            other.path.iter().filter(|step| step.parse::<u32>().is_err()).eq(&binding.path)
        };
        let mut kind = binding.kind;
        match (&mut kind, in_wgpu.find(is_same).map(|other| other.kind)) {
            (BindingKind::Sampler(_), Some(other)) => kind = other,
            (
                BindingKind::Texture { sample_type, .. },
                Some(BindingKind::Texture { sample_type: other, .. }),
            ) => {
                *sample_type = other;
            }
            (BindingKind::Texture { sample_type, .. }, _)
                if binding.declaration.name.starts_with("depth") =>
            {
                *sample_type = SampleType::Depth;
            }
            _ => {}
        }
        kind
    }

    /// The sampler of this kind, or the one that goes with this kind of texture.
    fn sampler(&self, kind: BindingKind) -> Result<vk::Sampler> {
        match kind {
            BindingKind::Sampler(SamplerKind::Comparison)
            | BindingKind::Texture { sample_type: SampleType::Depth, .. } => {
                self.gpu.sampler(vk::Filter::LINEAR, Some(vk::CompareOp::LESS))
            }
            BindingKind::Sampler(SamplerKind::Filtering)
            | BindingKind::Texture { sample_type: SampleType::Float { .. }, .. } => {
                self.gpu.sampler(vk::Filter::LINEAR, None)
            }
            _ => self.gpu.sampler(vk::Filter::NEAREST, None),
        }
    }

    fn image(
        &self,
        binding: &Binding,
        name: &str,
        kind: BindingKind,
        number: u32,
    ) -> Result<Image> {
        use inslang::wgpu::TextureViewDimension as View;
        use vk::{ImageUsageFlags as Usage, ImageViewType as Shape};
        let (mut like, view) = texture::describe(&kind);
        let is_rows = name.starts_with("rows");
        if is_rows {
            like.size.height = 1;
        }
        let format = match (kind, like.format) {
            _ if name.starts_with("wide") => vk::Format::R64_UINT,
            (BindingKind::StorageTexture { format, .. }, _) => {
                vk::Format::from_raw(format.vulkan())
            }
            (_, TextureFormat::Depth16Unorm) => vk::Format::D16_UNORM,
            (_, TextureFormat::Rgba16Sint) => vk::Format::R16G16B16A16_SINT,
            (_, TextureFormat::Rgba16Uint) => vk::Format::R16G16B16A16_UINT,
            _ => vk::Format::R16G16B16A16_SFLOAT,
        };
        let usage = match binding.descriptor {
            DescriptorType::StorageImage => Usage::STORAGE,
            DescriptorType::InputAttachment => Usage::INPUT_ATTACHMENT,
            _ => Usage::SAMPLED,
        };
        let mut info = Image::flat([like.size.width, like.size.height], format, usage)
            .image_type(vk::ImageType::from_raw(like.dimension as i32))
            .mip_levels(if usage == Usage::INPUT_ATTACHMENT { 1 } else { like.mip_level_count })
            .samples(vk::SampleCountFlags::from_raw(like.sample_count));
        match like.dimension {
            TextureDimension::D3 => info.extent.depth = like.size.depth_or_array_layers,
            _ => info.array_layers = like.size.depth_or_array_layers,
        }
        let mut shape = match view {
            View::D1 => Shape::TYPE_1D,
            View::D2 => Shape::TYPE_2D,
            View::D2Array => Shape::TYPE_2D_ARRAY,
            View::D3 => Shape::TYPE_3D,
            View::Cube => Shape::CUBE,
            View::CubeArray => Shape::CUBE_ARRAY,
        };
        if matches!(view, View::Cube | View::CubeArray) {
            info.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE;
        } else if name.starts_with("multisampled") {
            info.samples = vk::SampleCountFlags::TYPE_4;
        } else if is_rows {
            (info.image_type, shape) = (vk::ImageType::TYPE_1D, Shape::TYPE_1D_ARRAY);
        } else if name.starts_with("sparse") {
            info.flags =
                vk::ImageCreateFlags::SPARSE_BINDING | vk::ImageCreateFlags::SPARSE_RESIDENCY;
            (info.extent.width, info.extent.height) = (256, 256);
            let image = self.gpu.image(info, shape)?;
            if name.ends_with("Resident") {
                self.gpu.make_resident(&image)?;
                self.gpu.fill(&image, &vec![[half::f16::ONE; 4]; 2 * 256 * 256])?;
            }
            return Ok(image);
        }
        let image = self.gpu.image(info, shape)?;
        if like.usage.contains(TextureUsages::COPY_DST) {
            let texels = texture::texels(&like, number);
            match format {
                vk::Format::D16_UNORM => self.gpu.fill(&image, &texels)?,
                _ => self.gpu.fill(&image, texels.as_chunks::<4>().0)?,
            }
        }
        Ok(image)
    }
}
