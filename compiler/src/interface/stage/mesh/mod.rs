//! The interfaces of mesh and task shaders.
//!
//! A mesh shader writes to arrays of the user's structs, and targets have an array for each port.
//! So each such parameter first stands for a global of its own type. Once everything that takes
//! its address is inlined, [`stores`] moves each store to the ports.

mod stores;

use super::flatten::{Flattener, Kind, Piece, port_of};
use super::system_value::{self, Direction};
use super::wrap::Wrapper;
use super::{Entry, Stages, add_global};
use crate::base::Scalar;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::reflect::Mesh;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::ir::{
    BuiltIn, Decorations, EntryPoint, GlobalId, Interpolation, Intrinsic, MeshOp, MeshRole, Module,
    Op, Param, Port, Rewritten, Stage, Storage, Term, Ty, rewrite,
};

/// A parameter that a mesh shader writes.
#[derive(Clone)]
pub(super) struct Output {
    stand_in: GlobalId,
    /// By the fields, elements and rows that lead there from one vertex or primitive.
    ports: Vec<(Vec<u32>, GlobalId)>,
}

/// The element and the length of an array, or of the library's struct around one.
fn elements_of(module: &Module, ty: Ty) -> Option<(Ty, u32)> {
    match module.terms[module.fields(ty).first().map_or(ty, |only| only.ty)] {
        Term::Array(element, len) if module.fields(ty).len() <= 1 => Some((element, len)),
        _ => None,
    }
}

/// What a fragment shader takes in one of these is given for each primitive.
pub(super) fn primitive_structs(module: &Module) -> Vec<Ty> {
    let params = (module.entry_points.iter())
        .flat_map(|entry| entry.params.iter().zip(&module.functions[entry.function].params));
    params
        .filter(|(declared, _)| declared.decorations.mesh_role == Some(MeshRole::Primitives))
        .filter_map(|(_, param)| Some(elements_of(module, module.terms.pointee(param.ty)?)?.0))
        .filter(|&ty| matches!(module.terms[ty], Term::Struct(..)))
        .collect()
}

impl Wrapper<'_> {
    /// By parameter, the global that stands for it if it has a [`MeshRole`].
    pub(super) fn mesh_parameters(
        &mut self,
        params: &[Param],
        types: &[Ty],
        other_outputs: &[Piece],
    ) -> Vec<Option<GlobalId>> {
        let source = self.source;
        let mut globals = vec![None; params.len()];
        let mut roles: Vec<(MeshRole, usize)> = Vec::new();
        for (index, declared) in source.params.iter().enumerate() {
            let Some(role) = declared.decorations.mesh_role else { continue };
            if let Some(problem) = self.misuse(role, &roles, params[index], types[index]) {
                self.refuse(declared.span, problem);
                return globals;
            }
            let storage =
                if role == MeshRole::Payload { Storage::Payload } else { Storage::Workgroup };
            let id = add_global(self.builder.module, params[index].name, types[index], storage);
            if role == MeshRole::Payload {
                self.entry.payload = Some(id);
                self.entry.declared.push(id);
            }
            globals[index] = Some(id);
            roles.push((role, index));
        }
        if source.stage == Stage::Mesh {
            if let Some(piece) = other_outputs.first() {
                self.refuse(
                    piece.span,
                    "a mesh shader gives only vertices, indices and primitives",
                );
            }
            let arrays = roles.into_iter().filter(|&(role, _)| role != MeshRole::Payload);
            let arrays = arrays.filter_map(|(role, index)| {
                let (element, len) = elements_of(self.builder.module, types[index])?;
                Some(Array {
                    role,
                    index,
                    param: params[index],
                    element,
                    len,
                    stand_in: globals[index]?,
                })
            });
            self.mesh_outputs(&arrays.collect::<Vec<_>>());
        }
        globals
    }

    /// Why a parameter cannot have its role, after those that come before it.
    fn misuse(
        &self,
        role: MeshRole,
        before: &[(MeshRole, usize)],
        param: Param,
        ty: Ty,
    ) -> Option<String> {
        let module = &*self.builder.module;
        let most = limits::MESH_ELEMENTS;
        Some(match (role, elements_of(module, ty)) {
            _ if self.source.stage != Stage::Mesh => {
                "only a mesh shader has such a parameter".into()
            }
            _ if before.iter().any(|&(earlier, _)| earlier == role) => {
                "a mesh shader has only one such parameter".into()
            }
            _ if !module.is_plain_data(ty) => "only plain data passes between stages".into(),
            (MeshRole::Payload, _) if param.ty != ty => {
                "a mesh shader only reads its payload".into()
            }
            (MeshRole::Payload, _) => return None,
            (_, None) => "an output of a mesh shader is an array".into(),
            (_, Some((_, len))) if !(1..=most).contains(&len) => {
                format!("an output of a mesh shader has 1 to {most} elements, not {len}")
            }
            (MeshRole::Indices(topology), Some((element, _)))
                if module.terms.lane_count(element) != Some(topology as u32)
                    || !matches!(
                        module.terms[element],
                        Term::Scalar(Scalar::U32 | Scalar::I32)
                            | Term::Vector(Scalar::U32 | Scalar::I32, _)
                    ) =>
            {
                let wanted = ["uint", "uint2", "uint3"][topology as usize - 1];
                format!("with this `[outputtopology]`, the indices of a primitive are a `{wanted}`")
            }
            _ => return None,
        })
    }

    fn refuse(&mut self, span: Span, message: impl Into<String>) {
        self.session.report(Code::InvalidVarying, span, message.into());
    }

    fn mesh_outputs(&mut self, arrays: &[Array]) {
        let source = self.source;
        let vertices = arrays.iter().find(|array| array.role == MeshRole::Vertices);
        let indices = arrays.iter().find_map(|array| match array.role {
            MeshRole::Indices(topology) => Some((array.len, topology)),
            _ => None,
        });
        let (Some(vertices), Some((primitives, topology))) = (vertices, indices) else {
            let message =
                "a mesh shader needs an `OutputVertices` and an `OutputIndices` parameter";
            return self.refuse(source.span, message);
        };
        self.entry.mesh = Some(Mesh { vertices: vertices.len, primitives, topology });

        let mut flattener =
            Flattener::new(self.session, self.builder.module, Stage::Mesh, Direction::Out);
        for array in arrays.iter().filter(|array| !matches!(array.role, MeshRole::Indices(_))) {
            let declared = &source.params[array.index];
            let mut decorations: Decorations = declared.decorations.clone();
            if array.role == MeshRole::Primitives {
                decorations.interpolation = Some(Interpolation::PerPrimitive);
            }
            flattener.add(
                array.index,
                array.param.name,
                declared.span,
                array.element,
                &decorations,
            );
        }
        let pieces = flattener.finish();
        if !pieces.iter().any(|piece| matches!(piece.kind, Kind::BuiltIn(BuiltIn::Position, _))) {
            self.refuse(source.params[vertices.index].span, "these vertices have no `SV_Position`");
        }
        for array in arrays {
            if array.role == MeshRole::Primitives && array.len != primitives {
                let message =
                    format!("there are indices for {primitives} primitives, not {}", array.len);
                self.refuse(source.params[array.index].span, message);
            }
            let ports = match array.role {
                MeshRole::Indices(_) => {
                    vec![(Vec::new(), self.built_in_array(BuiltIn::Corners(topology), array))]
                }
                _ => (pieces.iter().filter(|piece| piece.root == array.index))
                    .filter_map(|piece| Some((piece.route.clone(), self.port_array(piece, array)?)))
                    .collect(),
            };
            self.entry.mesh_outputs.push(Output { stand_in: array.stand_in, ports });
        }
    }

    fn built_in_array(&mut self, built_in: BuiltIn, array: &Array) -> GlobalId {
        let terms = &mut self.builder.module.terms;
        let element = system_value::type_of(built_in, terms);
        let ty = terms.array(element, array.len);
        self.declare(
            system_value::variable_name(built_in),
            ty,
            Storage::Output(Port::BuiltIn(built_in)),
        )
    }

    fn port_array(&mut self, piece: &Piece, array: &Array) -> Option<GlobalId> {
        let (port, id) = match &piece.kind {
            &Kind::BuiltIn(built_in, _) => {
                (Port::BuiltIn(built_in), self.built_in_array(built_in, array))
            }
            Kind::Varying { varying, .. } => {
                let id = self.port(varying, varying.components, Storage::Output(port_of(varying)));
                let Module { globals, terms, .. } = self.builder.module;
                globals[id].ty = terms.array(globals[id].ty, array.len);
                self.entry.outputs.push((**varying).clone());
                (port_of(varying), id)
            }
            Kind::Unreadable(_) => return None,
        };
        if port.is_per_primitive() != (array.role == MeshRole::Primitives) {
            let array = if port.is_per_primitive() { "OutputPrimitives" } else { "OutputVertices" };
            self.refuse(piece.span, format!("this belongs in the struct of the `{array}`"));
        }
        Some(id)
    }
}

/// An output parameter.
struct Array {
    role: MeshRole,
    index: usize,
    param: Param,
    element: Ty,
    len: u32,
    stand_in: GlobalId,
}

impl Stages {
    /// Comes after simplification, which inlines into the entry points all that this changes.
    pub(super) fn connect_meshes(&mut self, session: &mut Session, module: &mut Module) {
        for (index, entry) in self.entries.iter_mut().enumerate() {
            match module.entry_points[index].stage {
                Stage::Mesh => {
                    let EntryPoint { function, span, .. } = module.entry_points[index];
                    if !module.functions[function]
                        .uses(|intrinsic| intrinsic == MeshOp::Counts.into())
                    {
                        let message = "a mesh shader must call `SetMeshOutputCounts`";
                        session.report(Code::InvalidEntryPoint, span, message);
                    }
                    stores::move_to_ports(session, module, function, &entry.mesh_outputs);
                }
                Stage::Task => connect_task(session, module, index, entry),
                _ => {}
            }
        }
    }
}

/// Turns what `DispatchMesh` gives into stores to globals.
fn connect_task(session: &mut Session, module: &mut Module, index: usize, entry: &mut Entry) {
    let EntryPoint { function, span, .. } = module.entry_points[index];
    let [grid, payload] = [system_value::variable_name(BuiltIn::MeshGrid), "payload"]
        .map(|name| session.names.intern(name));
    let grid_ty = system_value::type_of(BuiltIn::MeshGrid, &mut module.terms);
    let grid = add_global(module, grid, grid_ty, Storage::Output(Port::BuiltIn(BuiltIn::MeshGrid)));
    rewrite(module, function, |builder, value| {
        let inst = builder.inst(value);
        let Op::Intrinsic(Intrinsic::Mesh(op @ (MeshOp::Grid | MeshOp::Payload))) = inst.op else {
            return Rewritten::Keep;
        };
        let (given, ty) = (inst.args[0], builder.ty(inst.args[0]));
        let id = match op {
            MeshOp::Grid => grid,
            _ => *(entry.payload)
                .get_or_insert_with(|| add_global(builder.module, payload, ty, Storage::Payload)),
        };
        let problem = if !builder.module.is_plain_data(ty) {
            "only plain data passes between stages"
        } else if builder.module.globals[id].ty != ty {
            "each `DispatchMesh` of a task shader must give the same type"
        } else {
            let address = builder.global(id);
            builder.store(address, given);
            return Rewritten::Remove;
        };
        session.report(Code::InvalidVarying, builder.span, problem);
        Rewritten::Remove
    });
    if entry.payload.is_none() {
        session.report(Code::InvalidEntryPoint, span, "a task shader must call `DispatchMesh`");
    }
}
