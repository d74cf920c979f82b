//! Entry points: their inputs and outputs, and what runs before their first statement.

mod check;
mod constants;
mod corners;
mod flatten;
mod identity;
mod mesh;
mod prologue;
mod system_value;
mod vulkan;
mod wrap;

pub(crate) use check::check_reach;
pub(crate) use constants::can_be_specialized;
pub(crate) use system_value::system_values;
pub(crate) use vulkan::check_stages as check_vulkan_stages;
pub(crate) use wrap::wrap_entry_points;

use crate::base::reflect::{Mesh, Varying};
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Map, Name};
use crate::ir::{BuiltIn, Global, GlobalId, Module, Port, Stage, Storage, Symbol, Topology, Ty};

/// The interface of the entry point with the same index in the module.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    /// A new `Storage::Parameter` global for each uniform parameter.
    pub uniforms: Vec<GlobalId>,
    /// Globals that belong to the interface even where no code mentions them.
    pub declared: Vec<GlobalId>,
    pub inputs: Vec<Varying>,
    /// One for each of the inputs.
    pub input_sources: Vec<InputSource>,
    pub outputs: Vec<Varying>,
    /// Of a workgroup, with specialization constants at their defaults.
    pub size: [u32; 3],
    /// The specialization constants for the first workgroup, if it reads them.
    pub base: Option<[GlobalId; 3]>,
    pub mesh: Option<Mesh>,
    /// For a geometry shader: how many vertices it takes, and what it gives.
    pub primitives: Option<(u32, Topology)>,
    /// For a hull or domain shader: how many control points it takes.
    pub patch_size: Option<u32>,
    /// Of a task shader or a mesh shader.
    pub payload: Option<GlobalId>,
    /// Whether its position must come out the same in every pipeline that computes it alike.
    pub has_invariant_position: bool,
    /// Whether the threads of a wave may pick different elements of an array of resources.
    pub has_non_uniform_indices: bool,
    mesh_outputs: Vec<mesh::Output>,
}

/// Where an input lies in its parameter.
#[derive(Clone)]
pub(crate) struct InputSource {
    /// The parameter's.
    pub ty: Ty,
    /// The fields and elements that lead to it, and then the row or column of a matrix.
    pub route: Vec<u32>,
}

#[derive(Clone, Default)]
pub(crate) struct Stages {
    pub entries: Vec<Entry>,
    built_in_inputs: Map<(BuiltIn, Stage), GlobalId>,
    base: Option<[GlobalId; 3]>,
    streams: vulkan::Streams,
}

impl Stages {
    fn built_in_input(
        &mut self,
        session: &mut Session,
        module: &mut Module,
        built_in: BuiltIn,
        stage: Stage,
    ) -> GlobalId {
        *self.built_in_inputs.entry((built_in, stage)).or_insert_with(|| {
            let ty = system_value::type_of(built_in, &mut module.terms);
            let name = session.names.intern(system_value::variable_name(built_in));
            add_global(module, name, ty, Storage::Input(Port::BuiltIn(built_in)))
        })
    }
}

fn add_global(module: &mut Module, name: Name, ty: Ty, storage: Storage) -> GlobalId {
    module.globals.push(Global::new(Symbol { name, mangled: name, span: Span::NONE }, ty, storage))
}
