//! What ray queries search.

use std::fmt;
use std::sync::Arc;

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{
    AccelerationStructureFlags, AccelerationStructureGeometryFlags, AccelerationStructureUpdateMode,
};

use super::bind::Identity;
use super::requirements::check_features;
use super::{Context, Error};

/// What a `RaytracingAccelerationStructure` takes: instances of [`Geometry`]. Clones share it.
#[derive(Clone)]
pub struct AccelerationStructure(pub(super) Arc<(Identity, wgpu::Tlas)>);

/// The shapes of one object, from which [`build`](Self::build) makes what a
/// [`wgpu::TlasInstance`] places in a scene.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Geometry<'a> {
    shapes: Shapes<'a>,
    flags: AccelerationStructureGeometryFlags,
}

#[derive(Clone, Copy, Debug)]
enum Shapes<'a> {
    Triangles { positions: &'a [[f32; 3]], corners: &'a [[u32; 3]] },
    Boxes(&'a [[[f32; 3]; 2]]),
}

const FLAGS: AccelerationStructureFlags = AccelerationStructureFlags::PREFER_FAST_TRACE;
const UPDATE_MODE: AccelerationStructureUpdateMode = AccelerationStructureUpdateMode::Build;

impl AccelerationStructure {
    /// Builds a scene of these instances.
    pub fn new(
        ctx: &Context,
        instances: impl IntoIterator<Item = wgpu::TlasInstance>,
    ) -> Result<Self, Error> {
        let (what, instances) = ("an acceleration structure", Vec::from_iter(instances));
        check_supported(ctx, what)?;
        let limit = ctx.limits().max_tlas_instance_count;
        Error::check_limit(what, "max_tlas_instance_count", instances.len() as u64, limit)?;
        let max_instances = instances.len().max(1) as u32;
        let descriptor = wgpu::CreateTlasDescriptor {
            label: None,
            max_instances,
            flags: FLAGS,
            update_mode: UPDATE_MODE,
        };
        let mut raw = ctx.guard(what, |device| device.create_tlas(&descriptor))?;
        for (index, instance) in instances.into_iter().enumerate() {
            raw[index] = Some(instance);
        }
        let mut batch = ctx.batch();
        batch.encoder().build_acceleration_structures([], [&raw]);
        batch.submit()?;
        Ok(Self::from_wgpu(ctx, raw))
    }

    /// An instance that every ray can hit, placed by the first three rows of a matrix. Unlike wgpu's
    /// constructors, this is the same in each version of wgpu.
    pub fn instance(geometry: &wgpu::Blas, rows: [f32; 12]) -> wgpu::TlasInstance {
        crate::version::tlas_instance(geometry, rows)
    }

    /// Wraps one of the context's device. Keep a clone of it to rebuild it in place.
    pub fn from_wgpu(ctx: &Context, tlas: wgpu::Tlas) -> Self {
        Self(Arc::new((Identity::new(ctx), tlas)))
    }

    /// The wgpu acceleration structure.
    pub fn raw(&self) -> &wgpu::Tlas {
        &self.0.1
    }

    pub(super) fn identity(&self) -> &Identity {
        &self.0.0
    }
}

impl fmt::Debug for AccelerationStructure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AccelerationStructure").finish_non_exhaustive()
    }
}

impl<'a> Geometry<'a> {
    /// Opaque triangles, whose corners are indices of positions.
    pub fn triangles(positions: &'a [[f32; 3]], corners: &'a [[u32; 3]]) -> Self {
        let shapes = Shapes::Triangles { positions, corners };
        Self { shapes, flags: AccelerationStructureGeometryFlags::OPAQUE }
    }

    /// Boxes, each from its least corner to its greatest, in which the shader finds the hits.
    pub fn boxes(boxes: &'a [[[f32; 3]; 2]]) -> Self {
        Self { shapes: Shapes::Boxes(boxes), flags: AccelerationStructureGeometryFlags::OPAQUE }
    }

    /// Makes each triangle a candidate, which the shader may accept or let the ray pass.
    pub fn non_opaque(self) -> Self {
        Self { flags: AccelerationStructureGeometryFlags::empty(), ..self }
    }

    /// Uploads the shapes, and builds them on the device.
    pub fn build(self, ctx: &Context) -> Result<wgpu::Blas, Error> {
        let (what, flags) = ("the geometry", self.flags);
        check_supported(ctx, what)?;
        let (count, data): (_, &[u8]) = match self.shapes {
            Shapes::Triangles { positions, corners } => {
                // The device would read past the end.
                if let Some(index) =
                    corners.iter().flatten().find(|&&corner| corner as usize >= positions.len())
                {
                    let problem =
                        format!("has {} positions, but the corner {index}", positions.len());
                    return Err(Error::incompatible(what, problem));
                }
                (corners.len(), bytemuck::cast_slice(positions))
            }
            Shapes::Boxes(boxes) => (boxes.len(), bytemuck::cast_slice(boxes)),
        };
        if count == 0 {
            return Err(Error::incompatible(what, "has no shapes"));
        }
        let limit = ctx.limits().max_blas_primitive_count;
        Error::check_limit(what, "max_blas_primitive_count", count as u64, limit)?;

        let upload = |contents: &[u8]| {
            Error::check_limit(
                what,
                "max_buffer_size",
                contents.len() as u64,
                ctx.limits().max_buffer_size,
            )?;
            let descriptor = BufferInitDescriptor {
                label: None,
                contents,
                usage: wgpu::BufferUsages::BLAS_INPUT,
            };
            ctx.guard(what, |device| device.create_buffer_init(&descriptor))
        };
        let build = |sizes, geometry: wgpu::BlasGeometries<'_>| {
            let descriptor =
                wgpu::CreateBlasDescriptor { label: None, flags: FLAGS, update_mode: UPDATE_MODE };
            let blas = ctx.guard(what, |device| device.create_blas(&descriptor, sizes))?;
            let mut batch = ctx.batch();
            batch.encoder().build_acceleration_structures(
                [&wgpu::BlasBuildEntry { blas: &blas, geometry }],
                [],
            );
            batch.submit().map(|()| blas)
        };
        let data = upload(data)?;
        let Shapes::Triangles { positions, corners } = self.shapes else {
            let size =
                wgpu::BlasAABBGeometrySizeDescriptor { primitive_count: count as u32, flags };
            let stride = wgpu::AABB_GEOMETRY_MIN_STRIDE;
            let boxes = wgpu::BlasAabbGeometry {
                size: &size,
                stride,
                aabb_buffer: &data,
                primitive_offset: 0,
            };
            let sizes =
                wgpu::BlasGeometrySizeDescriptors::AABBs { descriptors: vec![size.clone()] };
            return build(sizes, wgpu::BlasGeometries::AabbGeometries(vec![boxes]));
        };
        let size = wgpu::BlasTriangleGeometrySizeDescriptor {
            vertex_format: wgpu::VertexFormat::Float32x3,
            vertex_count: positions.len() as u32,
            index_format: Some(wgpu::IndexFormat::Uint32),
            index_count: Some(3 * count as u32),
            flags,
        };
        let triangles = wgpu::BlasTriangleGeometry {
            size: &size,
            vertex_buffer: &data,
            first_vertex: 0,
            vertex_stride: size.vertex_format.size(),
            index_buffer: Some(&upload(bytemuck::cast_slice(corners))?),
            first_index: Some(0),
            transform_buffer: None,
            transform_buffer_offset: None,
        };
        let sizes =
            wgpu::BlasGeometrySizeDescriptors::Triangles { descriptors: vec![size.clone()] };
        build(sizes, wgpu::BlasGeometries::TriangleGeometries(vec![triangles]))
    }
}

fn check_supported(ctx: &Context, what: &str) -> Result<(), Error> {
    check_features(what, wgpu::Features::EXPERIMENTAL_RAY_QUERY, ctx.device().features())
}
