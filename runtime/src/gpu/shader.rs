//! Entry points as types.

use std::fmt::Debug;

use super::{Error, VertexBuffers};
use crate::sealed::Generated;
use crate::table::{EntryPoint, Stage, Workgroup};

/// An entry point as a type: the `Shader` of its generated module.
///
/// Only [`shader!`](crate::shader) implements this trait, and those for the stages.
pub trait Shader: Generated + 'static {
    /// What the entry point needs from its host. If it has permutations, this is for the first.
    const ENTRY_POINT: &'static EntryPoint;
    /// The module's specialization constants, or `()` if it has none.
    type Constants: Constants;

    /// The table of each permutation, if there are any.
    #[doc(hidden)]
    const TABLES: &'static [EntryPoint] = &[];

    /// The table of the permutation that this value stands for.
    #[doc(hidden)]
    fn table(&self) -> Result<&'static EntryPoint, Error> {
        Ok(Self::ENTRY_POINT)
    }
}

/// The table of a permutation, which has no index if its module leaves it out.
pub fn pick(
    tables: &'static [EntryPoint],
    index: Option<usize>,
    permutation: &dyn Debug,
) -> Result<&'static EntryPoint, Error> {
    index.map(|index| &tables[index]).ok_or_else(|| {
        let problem = format!("has no {permutation:?}, since `#[permutations]` leaves that out");
        Error::incompatible(tables[0].named(), problem)
    })
}

/// The features that any of these permutations needs.
pub const fn features_of(tables: &[EntryPoint]) -> wgpu::Features {
    let (mut features, mut rest) = (wgpu::Features::empty(), tables);
    while let [table, later @ ..] = rest {
        (features, rest) = (features.union(table.wgpu_features()), later);
    }
    features
}

/// wgpu's downlevel limits, raised to what any of these permutations needs.
pub const fn limits_of(tables: &[EntryPoint]) -> wgpu::Limits {
    // rustc interprets this for every entry point, but the block only once.
    let (mut limits, mut rest) = (const { wgpu::Limits::downlevel_defaults() }, tables);
    while let [table, later @ ..] = rest {
        (limits, rest) = (table.wgpu_limits(limits), later);
    }
    limits
}

/// A compute entry point.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a compute shader")]
pub trait ComputeShader: Shader {
    /// The shader's workgroup.
    const WORKGROUP: Workgroup = match Self::ENTRY_POINT.stage {
        Stage::Compute(workgroup) => workgroup,
        _ => panic!("a compute shader has the table of one"),
    };
}

/// What gives a render pipeline its vertices: a vertex shader, a mesh shader that has no payload,
/// or the pair of a task shader and its mesh shader.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a vertex shader")]
pub trait VertexShader: Shader {
    /// What a draw takes as vertex buffers: `()`, one `&Buffer`, or a tuple of them.
    type Buffers<'a>: VertexBuffers;
    /// The layouts of the vertex buffers, in the order of their slots.
    const LAYOUTS: &'static [wgpu::VertexBufferLayout<'static>];
    /// The task shader, if this is the pair of one and its mesh shader.
    const TASK: Option<&'static EntryPoint> = None;

    #[doc(hidden)]
    fn task_table(&self) -> Result<Option<&'static EntryPoint>, Error> {
        Ok(None)
    }
}

/// A fragment entry point whose inputs the vertex shader `V` supplies, or [`NoFragment`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not a fragment shader that can follow `{V}`")]
pub trait FragmentShader<V>: Generated {
    /// The module's specialization constants, or `()` if it has none.
    type Constants: Constants;
    /// What the entry point needs from its host, if there is one.
    const ENTRY_POINT: Option<&'static EntryPoint>;

    #[doc(hidden)]
    fn fragment_table(&self) -> Result<Option<&'static EntryPoint>, Error> {
        Ok(Self::ENTRY_POINT)
    }
}

/// Stands in for the fragment shader of a pipeline that only writes depth.
#[derive(Clone, Copy, Debug)]
pub struct NoFragment;

impl Generated for NoFragment {}

impl<V> FragmentShader<V> for NoFragment {
    type Constants = ();
    const ENTRY_POINT: Option<&'static EntryPoint> = None;
}

/// A vertex shader with an output. `KEY` stands for its location, type and interpolation, and
/// `SEMANTIC` is the hash of its semantic. An output that has none goes with every hash.
pub trait Output<const KEY: u64, const SEMANTIC: u64 = 0>: Generated {}

/// A generated struct of specialization constants.
pub trait Constants: Default + Generated {
    /// Each constant's id and value.
    fn values(&self) -> Vec<(u32, f64)>;
}

impl Generated for () {}

impl Constants for () {
    fn values(&self) -> Vec<(u32, f64)> {
        Vec::new()
    }
}

/// A ray generation shader.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a ray generation shader")]
pub trait RayGenerationShader: Shader {}

/// A miss shader.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a miss shader")]
pub trait MissShader: Shader {}

/// A closest-hit shader.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a closest-hit shader")]
pub trait ClosestHitShader: Shader {}

/// An any-hit shader.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an any-hit shader")]
pub trait AnyHitShader: Shader {}
