//! The acceleration structure that `cases/README.md` describes.

use inslang::{AccelerationStructure, Context, Geometry};

use super::GPU;

pub fn build() -> wgpu::Tlas {
    let ctx = Context::from_wgpu(GPU.0.clone(), GPU.1.clone());
    let square = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [4.0, 4.0, 0.0]];
    let square = Geometry::triangles(&square, &[[3, 2, 1], [0, 1, 2]]);
    let slab = Geometry::boxes(&[[[0.0; 3], [4.0, 4.0, 1.0]]]);
    let placed = [
        (square, 1, 5.0),
        (square.non_opaque(), 2, 3.0),
        (square.non_opaque(), 2, 4.0),
        (slab, 4, 1.0),
    ];
    let instances = placed.into_iter().zip(0..).map(|((geometry, mask, z), index)| {
        let transform = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, z];
        let blas = geometry.build(&ctx).unwrap();
        let mut instance = AccelerationStructure::instance(&blas, transform);
        (instance.custom_data, instance.mask) = (10 + index, mask);
        instance
    });
    AccelerationStructure::new(&ctx, instances).unwrap().raw().clone()
}
