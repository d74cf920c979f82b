//! Mesh and task shaders, which stand in a pipeline where a vertex shader does.

use super::DrawBindings;
use crate::gpu::bind::Sink;
use crate::gpu::indirect::GroupLimits;
use crate::gpu::shader::Output;
use crate::gpu::{Bind, Context, Error, Shader, VertexShader};
use crate::sealed::{Generated, Seal};
use crate::table::{EntryPoint, Stage, Topology};

/// A task entry point. A render pipeline takes the pair of it and its mesh shader.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a task shader")]
pub trait TaskShader: Shader {
    /// Stands for the type that it gives to `DispatchMesh`.
    type Payload;
}

/// A mesh entry point that takes the payload `P` from a task shader.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a mesh shader that can follow this task shader",
    label = "expected an `in payload` parameter of the type that `DispatchMesh` is given"
)]
pub trait MeshShader<P>: Shader {}

/// The hash of a payload's type.
pub enum Payload<const HASH: u64> {}

impl<T: TaskShader, M: Shader> Generated for (T, M) {}

impl<T: TaskShader, M: Shader> Shader for (T, M) {
    const ENTRY_POINT: &'static EntryPoint = M::ENTRY_POINT;
    type Constants = M::Constants;

    fn table(&self) -> Result<&'static EntryPoint, Error> {
        self.1.table()
    }
}

impl<T, M> VertexShader for (T, M)
where
    T: TaskShader,
    M: MeshShader<T::Payload, Constants = T::Constants>,
{
    type Buffers<'a> = ();
    const LAYOUTS: &'static [wgpu::VertexBufferLayout<'static>] = &[];
    const TASK: Option<&'static EntryPoint> = Some(T::ENTRY_POINT);

    fn task_table(&self) -> Result<Option<&'static EntryPoint>, Error> {
        self.0.table().map(Some)
    }
}

#[diagnostic::do_not_recommend]
impl<T, M, const KEY: u64, const SEMANTIC: u64> Output<KEY, SEMANTIC> for (T, M)
where
    T: TaskShader,
    M: Shader + Output<KEY, SEMANTIC>,
{
}

#[diagnostic::do_not_recommend]
impl<T, M, B: Bind<T> + Bind<M>> Bind<(T, M)> for B {
    fn bind<'a>(&'a self, sink: &mut impl Sink<'a>) {
        Bind::<M>::bind(self, sink);
        Bind::<T>::bind(self, sink);
    }
}

pub enum Triple {}

#[diagnostic::do_not_recommend]
impl<T, M, F, A: Bind<T>, B: Bind<M>, C: Bind<F>> DrawBindings<(T, M), F, Triple> for (A, B, C) {
    const SEAL: Seal = Seal;

    fn bind<'a>(&'a self, sink: &mut impl Sink<'a>) {
        Bind::<M>::bind(&self.1, sink);
        Bind::<T>::bind(&self.0, sink);
        Bind::<F>::bind(&self.2, sink);
    }
}

/// The mesh pipeline that a descriptor describes, whose `vertex` is the mesh shader.
pub(super) fn create_pipeline(
    device: &wgpu::Device,
    descriptor: wgpu::RenderPipelineDescriptor<'_>,
    task: Option<wgpu::TaskState<'_>>,
    topology: Topology,
) -> wgpu::RenderPipeline {
    let wgpu::VertexState { module, entry_point, compilation_options, .. } = descriptor.vertex;
    let topology = match topology {
        Topology::Points => wgpu::PrimitiveTopology::PointList,
        Topology::Lines => wgpu::PrimitiveTopology::LineList,
        Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
    };
    device.create_mesh_pipeline(&wgpu::MeshPipelineDescriptor {
        label: descriptor.label,
        layout: descriptor.layout,
        task,
        mesh: wgpu::MeshState { module, entry_point, compilation_options },
        primitive: wgpu::PrimitiveState { topology, ..descriptor.primitive },
        depth_stencil: descriptor.depth_stencil,
        multisample: descriptor.multisample,
        fragment: descriptor.fragment,
        multiview: descriptor.multiview_mask,
        cache: descriptor.cache,
    })
}

/// Fails unless a draw has groups exactly if `first`, the first stage of its pipeline, runs in
/// them.
pub(super) fn check_groups(
    ctx: &Context,
    first: &EntryPoint,
    groups: Option<[u32; 3]>,
) -> Result<(), Error> {
    let what = first.named();
    match (first.stage, groups) {
        (Stage::Task { .. } | Stage::Mesh { .. }, Some(groups)) => {
            GroupLimits::of(ctx, first).check(what, groups)
        }
        (Stage::Task { .. } | Stage::Mesh { .. }, None) => {
            Err(Error::incompatible(what, "runs in groups, so it needs `Draw::groups`"))
        }
        (_, Some(_)) => Err(Error::incompatible(what, "draws vertices, not groups")),
        (_, None) => Ok(()),
    }
}
