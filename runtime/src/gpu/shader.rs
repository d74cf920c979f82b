//! Entry points as types, and as wgpu shader modules.

use std::borrow::Cow;

use super::error::Named;
use super::{Context, Error, VertexBuffers};
use crate::__private::Generated;
use crate::table::{EntryPoint, Stage, Workgroup};

/// An entry point as a type: the `Shader` of its generated module.
pub trait Shader: Generated + 'static {
    /// What the entry point needs from its host.
    const ENTRY_POINT: &'static EntryPoint;
    /// The module's specialization constants, or `()` if it has none.
    type Constants: Constants;
}

/// A compute entry point.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a compute shader")]
pub trait ComputeShader: Shader {
    /// The shader's workgroup.
    const WORKGROUP: Workgroup;
}

/// What gives a render pipeline its vertices: a vertex shader, a mesh shader that has no payload,
/// or the pair of a task shader and its mesh shader.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a vertex shader")]
pub trait VertexShader: Shader {
    /// What a draw takes as vertex buffers: `()`, one `&Buffer`, or a tuple of them.
    type Buffers<'a>: VertexBuffers;
    /// The layouts of those buffers.
    const LAYOUTS: &'static [wgpu::VertexBufferLayout<'static>];
    /// The task shader of a pair.
    const TASK: Option<&'static EntryPoint> = None;
}

/// A fragment entry point whose inputs the vertex shader `V` supplies, or [`NoFragment`].
#[diagnostic::on_unimplemented(message = "`{Self}` is not a fragment shader that can follow `{V}`")]
pub trait FragmentShader<V>: Generated {
    /// The module's specialization constants, or `()` if it has none.
    type Constants: Constants;
    /// What the entry point needs from its host, if there is one.
    const ENTRY_POINT: Option<&'static EntryPoint>;
}

/// Stands in for the fragment shader of a pipeline that only writes depth.
#[derive(Clone, Copy, Debug)]
pub struct NoFragment;

impl Generated for NoFragment {}

impl<V> FragmentShader<V> for NoFragment {
    type Constants = ();
    const ENTRY_POINT: Option<&'static EntryPoint> = None;
}

/// A vertex shader that writes a `T` to a location. `INTERPOLATION` need only compare equal.
pub trait Output<const LOCATION: u32, T, const INTERPOLATION: u8> {}

/// A vertex shader whose output at a location has the semantic with this hash, or has none.
pub trait Semantic<const LOCATION: u32, const HASH: u64> {}

/// A generated struct of specialization constants.
pub trait Constants: Default {
    /// Each constant's id and value.
    fn values(&self) -> Vec<(u32, f64)>;
}

impl Constants for () {
    fn values(&self) -> Vec<(u32, f64)> {
        Vec::new()
    }
}

impl EntryPoint {
    pub(crate) fn named(&self) -> Named<'static> {
        Named("shader", Some(self.name))
    }

    /// Whether the SPIR-V has this specialization constant. wgpu refuses a value for any other.
    pub(crate) fn has_constant(&self, id: u32) -> bool {
        self.constants.iter().any(|constant| constant.id == id)
    }

    /// The values of just those constants that matter to this entry point.
    pub(crate) fn used_values(&self, values: &[(u32, f64)]) -> Vec<(u32, f64)> {
        let sets_size = |id| match self.stage {
            Stage::Compute(workgroup) => workgroup.size_constants.contains(&Some(id)),
            _ => false,
        };
        values.iter().copied().filter(|&(id, _)| self.has_constant(id) || sets_size(id)).collect()
    }

    /// The SPIR-V for a device, and the entry point's features that it does without.
    pub(crate) fn spirv_for(&self, ctx: &Context) -> (&'static [u32], wgpu::Features) {
        use wgpu::Features;
        let atomics = Features::SHADER_FLOAT32_ATOMIC;
        let coherence = Features::MEMORY_DECORATION_COHERENT | Features::MEMORY_DECORATION_VOLATILE;
        let available = ctx.device().features();
        match (self.spirv_without_coherence, self.spirv_without_float_atomics) {
            // Bytecode always has the atomic accesses, and the interpreter has float atomics.
            _ if ctx.is_cpu() => (self.spirv, coherence | atomics),
            _ if !self.wgsl.is_empty() => (self.spirv, Features::empty()),
            (Some(spirv), _) if !available.contains(self.wgpu_features() & coherence) => {
                (spirv, coherence | atomics)
            }
            (_, Some(spirv)) if !available.contains(atomics) => (spirv, atomics),
            _ => (self.spirv, Features::empty()),
        }
    }

    /// Its name in the module that [`load`](Self::load) makes.
    pub(crate) fn loaded_name(&self) -> &'static str {
        if self.wgsl.is_empty() { self.spirv_name } else { self.wgsl_name }
    }

    /// Loads the WGSL, or else `spirv`, which is this entry point's own or a patched copy. It needs
    /// the [stack](super::stack) of a pipeline.
    pub(crate) fn load(
        &self,
        ctx: &Context,
        spirv: Cow<'_, [u32]>,
    ) -> Result<wgpu::ShaderModule, Error> {
        let source = match self.wgsl {
            // wgpu only checks what the host does, and needs no more of the shader.
            _ if ctx.is_cpu() => {
                wgpu::ShaderSource::Wgsl("@compute @workgroup_size(1) fn main() {}".into())
            }
            "" => super::platform::spirv_source(spirv),
            wgsl => wgpu::ShaderSource::Wgsl(wgsl.into()),
        };
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(self.name), source };
        let mut module = None;
        let created = ctx.guard(self.named(), |device| {
            module.insert(device.create_shader_module(descriptor)).clone()
        });
        if let Some(module) = &module {
            ctx.deep_modules().hold(module, self);
        }
        created.map_err(|mut error| {
            // The reason is only in the module's own messages.
            if let (Error::Wgpu { message, .. }, Some(module)) = (&mut error, module) {
                for detail in pollster::block_on(module.get_compilation_info()).messages {
                    *message = format!("{message}\n{}", detail.message);
                }
            }
            error
        })
    }
}

/// Values of specialization constants, keyed as wgpu wants them: by the id in decimal.
#[derive(Default)]
pub(crate) struct Overrides(Vec<(String, f64)>);

impl Overrides {
    pub fn new(
        entry: &EntryPoint,
        values: impl IntoIterator<Item = (u32, f64)>,
    ) -> Result<Self, Error> {
        let checked = |(id, value): (u32, f64)| match value.is_finite() {
            true => Ok((id.to_string(), value)),
            false => {
                let name = entry.constants.iter().find(|it| it.id == id).map(|it| it.name);
                Err(Error::incompatible(
                    Named("constant", name),
                    format!("is {value}, but wgpu takes only finite numbers"),
                ))
            }
        };
        values.into_iter().map(checked).collect::<Result<_, _>>().map(Self)
    }

    pub fn entries(&self) -> Vec<(&str, f64)> {
        self.0.iter().map(|(id, value)| (id.as_str(), *value)).collect()
    }
}
