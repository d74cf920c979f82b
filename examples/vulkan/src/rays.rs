//! Acceleration structures, and ray-tracing pipelines with their tables of shaders.

use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use ash::vk;
use inslang::bytemuck::{self, Pod};
use inslang::vulkan::{EntryPoint, Feature, Stage};

use crate::Result;
use crate::device::Gpu;
use crate::layout::Layout;

/// No device wants scratch memory or a table of shaders aligned to more.
const ALIGNMENT: usize = 256;
/// Every device has handles of this size.
const HANDLE_SIZE: usize = 32;

/// An acceleration structure of either level.
#[derive(Clone, Copy)]
pub struct Structure {
    /// The structure.
    pub raw: vk::AccelerationStructureKHR,
    /// Its device address.
    pub address: u64,
}

/// Triangles or boxes, placed in a scene.
#[derive(Clone, Copy)]
pub struct Instance {
    /// The triangles or boxes.
    pub shape: Structure,
    /// How far they are moved.
    pub offset: [f32; 3],
    /// What `InstanceID` gives.
    pub custom_data: u32,
    /// A ray must have one of these bits.
    pub mask: u8,
    /// The index of its hit group.
    pub hit_group: u32,
}

/// A record of the table of shaders: one shader, or those of a hit group, and their data.
pub struct Group {
    /// The shaders.
    pub shaders: Vec<&'static EntryPoint>,
    /// The bytes of their shader record.
    pub record: Vec<u8>,
}

impl Group {
    /// The group of these shaders, with this shader record.
    pub fn new<T: Pod>(shaders: &[&'static EntryPoint], record: T) -> Self {
        Self { shaders: shaders.to_vec(), record: bytemuck::bytes_of(&record).to_vec() }
    }

    /// The part of the table that it belongs in, in the order of `cmd_trace_rays`.
    fn region(&self) -> usize {
        match self.shaders[0].stage {
            Stage::RayGeneration => 0,
            Stage::Miss => 1,
            Stage::Callable => 3,
            _ => 2,
        }
    }
}

impl Gpu {
    /// A structure of triangles.
    pub fn triangles(&self, triangles: &[[[f32; 3]; 3]], is_opaque: bool) -> Result<Structure> {
        let data = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
            .vertex_format(vk::Format::R32G32B32_SFLOAT)
            .vertex_data(self.input(triangles)?)
            .vertex_stride(12)
            .max_vertex(3 * triangles.len() as u32 - 1)
            .index_type(vk::IndexType::NONE_KHR);
        let data = vk::AccelerationStructureGeometryDataKHR { triangles: data };
        self.build(vk::GeometryTypeKHR::TRIANGLES, data, triangles.len(), is_opaque)
    }

    /// A structure of opaque boxes, each given by its lowest and its highest corner.
    pub fn boxes(&self, boxes: &[[[f32; 3]; 2]]) -> Result<Structure> {
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
            .data(self.input(boxes)?)
            .stride(24);
        let data = vk::AccelerationStructureGeometryDataKHR { aabbs };
        self.build(vk::GeometryTypeKHR::AABBS, data, boxes.len(), true)
    }

    /// A structure of instances, for shaders to trace.
    pub fn scene(&self, instances: &[Instance]) -> Result<Structure> {
        // The words of a `VkAccelerationStructureInstanceKHR`.
        let words = Vec::from_iter(instances.iter().map(|instance| {
            let ([x, y, z], address) = (instance.offset, instance.shape.address);
            let rows = [[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z]];
            let [a, b, c] = rows.map(|row| row.map(f32::to_bits));
            let data = instance.custom_data | u32::from(instance.mask) << 24;
            [a, b, c, [data, instance.hit_group, address as u32, (address >> 32) as u32]]
        }));
        let data =
            vk::AccelerationStructureGeometryInstancesDataKHR::default().data(self.input(&words)?);
        let data = vk::AccelerationStructureGeometryDataKHR { instances: data };
        self.build(vk::GeometryTypeKHR::INSTANCES, data, instances.len(), false)
    }

    fn input<T: Pod>(&self, elements: &[T]) -> Result<vk::DeviceOrHostAddressConstKHR> {
        Ok(vk::DeviceOrHostAddressConstKHR {
            device_address: self.aligned(bytemuck::cast_slice(elements))?,
        })
    }

    /// The address of a copy of the bytes.
    fn aligned(&self, bytes: &[u8]) -> Result<u64> {
        let buffer = self.buffer(&vec![0; ALIGNMENT + bytes.len()])?;
        let address = buffer.ptr.address().next_multiple_of(ALIGNMENT as u64);
        buffer.write(&[&vec![0; (address - buffer.ptr.address()) as usize], bytes].concat());
        Ok(address)
    }

    fn build(
        &self,
        kind: vk::GeometryTypeKHR,
        data: vk::AccelerationStructureGeometryDataKHR,
        count: usize,
        is_opaque: bool,
    ) -> Result<Structure> {
        let functions = acceleration_structure::Device::new(&self.vulkan.instance, &self.device);
        let flags = match is_opaque {
            true => vk::GeometryFlagsKHR::OPAQUE,
            false => vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION,
        };
        let geometries = [vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(kind)
            .geometry(data)
            .flags(flags)];
        let level = match kind {
            vk::GeometryTypeKHR::INSTANCES => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
            _ => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
        };
        let mut build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(level)
            .geometries(&geometries);
        if self.features.contains(&Feature::RayTracingPositionFetch) {
            build.flags = vk::BuildAccelerationStructureFlagsKHR::ALLOW_DATA_ACCESS;
        }
        let (mut sizes, on_device) =
            (Default::default(), vk::AccelerationStructureBuildTypeKHR::DEVICE);
        unsafe {
            functions.get_acceleration_structure_build_sizes(
                on_device,
                &build,
                &[count as u32],
                &mut sizes,
            )
        };

        let size = sizes.acceleration_structure_size;
        let storage = self.buffer(&vec![0u8; size as usize])?;
        let info = vk::AccelerationStructureCreateInfoKHR::default()
            .buffer(storage.raw)
            .size(size)
            .ty(level);
        let raw = unsafe { functions.create_acceleration_structure(&info, None) }?;
        let destroyer = functions.clone();
        self.own(move |_| unsafe { destroyer.destroy_acceleration_structure(raw, None) });

        build.dst_acceleration_structure = raw;
        build.scratch_data.device_address =
            self.aligned(&vec![0; sizes.build_scratch_size as usize])?;
        let range =
            vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count as u32);
        self.submit(|commands| unsafe {
            functions.cmd_build_acceleration_structures(commands, &[build], &[&[range]])
        })?;
        let info =
            vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(raw);
        Ok(Structure {
            raw,
            address: unsafe { functions.get_acceleration_structure_device_address(&info) },
        })
    }
}

impl Layout<'_> {
    /// Runs the ray-tracing pipeline. The groups of each kind are numbered in their order.
    ///
    /// # Safety
    ///
    /// The shaders reach only groups that exist, descriptors that are bound, and addresses within
    /// buffers. No more than `depth` calls of `TraceRay` are ever under way.
    pub unsafe fn trace(&self, groups: &[Group], depth: u32, [x, y, z]: [u32; 3]) -> Result {
        let functions =
            ray_tracing_pipeline::Device::new(&self.gpu.vulkan.instance, &self.gpu.device);
        let specialization = self.specialization.info();
        let stages = self.stages(&specialization)?;
        let infos = Vec::from_iter(groups.iter().map(|group| self.group_info(group)));
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(&stages)
            .groups(&infos)
            .max_pipeline_ray_recursion_depth(depth)
            .layout(self.raw);
        let pipeline = self.keep(unsafe {
            functions.create_ray_tracing_pipelines(
                Default::default(),
                Default::default(),
                &[info],
                None,
            )
        })?;

        let count = groups.len();
        let handles = unsafe {
            functions.get_ray_tracing_shader_group_handles(
                pipeline,
                0,
                count as u32,
                count * HANDLE_SIZE,
            )
        }?;
        let longest = groups.iter().map(|group| group.record.len()).max().unwrap_or(0);
        let stride = (HANDLE_SIZE + longest).next_multiple_of(HANDLE_SIZE);
        let mut tables: [Vec<u8>; 4] = Default::default();
        for (group, handle) in groups.iter().zip(handles.chunks(HANDLE_SIZE)) {
            let table = &mut tables[group.region()];
            table.extend([handle, &group.record].concat());
            table.resize(table.len().next_multiple_of(stride), 0);
        }
        let mut regions = [vk::StridedDeviceAddressRegionKHR::default(); 4];
        for (region, table) in regions.iter_mut().zip(tables).filter(|(_, table)| !table.is_empty())
        {
            *region = region
                .device_address(self.gpu.aligned(&table)?)
                .stride(stride as u64)
                .size(table.len() as u64);
        }
        let [generation, misses, hits, callables] = &regions;
        self.gpu.submit(|commands| unsafe {
            self.enter(commands, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline);
            functions.cmd_trace_rays(commands, generation, misses, hits, callables, x, y, z);
        })
    }

    fn group_info(&self, group: &Group) -> vk::RayTracingShaderGroupCreateInfoKHR<'static> {
        use vk::RayTracingShaderGroupTypeKHR as Kind;
        let index_of = |stages: &[Stage]| {
            let shader = group.shaders.iter().find(|shader| stages.contains(&shader.stage));
            let index = self.pipeline.entry_points().iter().position(|entry| Some(entry) == shader);
            index.map_or(vk::SHADER_UNUSED_KHR, |index| index as u32)
        };
        let info = vk::RayTracingShaderGroupCreateInfoKHR::default()
            .general_shader(index_of(&[Stage::RayGeneration, Stage::Miss, Stage::Callable]))
            .closest_hit_shader(index_of(&[Stage::ClosestHit]))
            .any_hit_shader(index_of(&[Stage::AnyHit]))
            .intersection_shader(index_of(&[Stage::Intersection]));
        info.ty(match (info.general_shader, info.intersection_shader) {
            (vk::SHADER_UNUSED_KHR, vk::SHADER_UNUSED_KHR) => Kind::TRIANGLES_HIT_GROUP,
            (vk::SHADER_UNUSED_KHR, _) => Kind::PROCEDURAL_HIT_GROUP,
            _ => Kind::GENERAL,
        })
    }
}
