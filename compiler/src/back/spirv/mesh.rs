//! Mesh and task shaders, for Vulkan. naga reads none of this.

use rspirv::dr::{self, Operand};
use rspirv::spirv::{Capability, ExecutionMode, FunctionControl, MemorySemantics, Op, Scope, Word};

use super::{Writer, ids, instruction, literal, statement};
use crate::base::Scalar;
use crate::base::reflect::Mesh;
use crate::ir::{Topology, Ty};

impl Writer<'_> {
    pub(super) fn enable_meshes(&mut self) {
        self.capability(Capability::MeshShadingEXT);
        self.extension("SPV_EXT_mesh_shader");
    }

    /// A function that calls `body`, and then starts the mesh shader. All threads come there
    /// together, wherever they returned.
    pub(super) fn task_function(&mut self, body: Word, grid: Word, payload: Word) -> Word {
        let void = self.ty(Ty::VOID);
        let signature = self.declare_once(Op::TypeFunction, None, ids(&[void]));
        let [uint, uint3] = [1, 3].map(|len| self.shape(Scalar::U32, len));
        let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
        let barrier = [Scope::Workgroup as u32, Scope::Workgroup as u32, semantics.bits()]
            .map(|number| self.uint(number));
        let [function, label, call, counts, x, y, z] = [(); 7].map(|()| self.id());

        let value = |op, ty, id, operands| instruction(op, Some(ty), Some(id), operands);
        let mut instructions = vec![
            value(Op::FunctionCall, void, call, ids(&[body])),
            statement(Op::ControlBarrier, ids(&barrier)),
            value(Op::Load, uint3, counts, ids(&[grid])),
        ];
        instructions.extend((0..).zip([x, y, z]).map(|(axis, id)| {
            value(Op::CompositeExtract, uint, id, vec![Operand::IdRef(counts), literal(axis)])
        }));
        instructions.push(statement(Op::EmitMeshTasksEXT, ids(&[x, y, z, payload])));
        let label = Some(instruction(Op::Label, None, Some(label), Vec::new()));
        let control = vec![FunctionControl::NONE.into(), Operand::IdRef(signature)];
        self.out.functions.push(dr::Function {
            def: Some(value(Op::Function, void, function, control)),
            end: Some(statement(Op::FunctionEnd, Vec::new())),
            parameters: Vec::new(),
            blocks: vec![dr::Block { label, instructions }],
        });
        function
    }
}

pub(super) fn execution_modes(mesh: Mesh) -> [Vec<Operand>; 3] {
    let topology = match mesh.topology {
        Topology::Points => ExecutionMode::OutputPoints,
        Topology::Lines => ExecutionMode::OutputLinesEXT,
        Topology::Triangles => ExecutionMode::OutputTrianglesEXT,
    };
    [
        vec![ExecutionMode::OutputVertices.into(), literal(mesh.vertices)],
        vec![ExecutionMode::OutputPrimitivesEXT.into(), literal(mesh.primitives)],
        vec![topology.into()],
    ]
}
