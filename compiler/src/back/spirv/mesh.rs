//! Mesh and task shaders, for Vulkan. naga reads none of this.

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, ExecutionMode, FunctionControl, MemorySemantics, Op, Scope, Word};

use super::{Writer, ids, literal};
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
        let signature = self.declare_once(Op::TypeFunction, None, &ids(&[void]));
        let [uint, uint3] = [1, 3].map(|len| self.shape(Scalar::U32, len));
        let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
        let barrier = [Scope::Workgroup as u32, Scope::Workgroup as u32, semantics.bits()]
            .map(|number| self.uint(number));
        let [function, label, call, counts, x, y, z] = [(); 7].map(|()| self.id());

        let code = &mut self.out.functions;
        let control = FunctionControl::NONE.bits();
        code.add(Op::Function, Some(void), Some(function), &[control, signature]);
        code.add(Op::Label, None, Some(label), &[]);
        code.add(Op::FunctionCall, Some(void), Some(call), &[body]);
        code.add(Op::ControlBarrier, None, None, &barrier);
        code.add(Op::Load, Some(uint3), Some(counts), &[grid]);
        for (axis, id) in (0..).zip([x, y, z]) {
            code.add(Op::CompositeExtract, Some(uint), Some(id), &[counts, axis]);
        }
        code.add(Op::EmitMeshTasksEXT, None, None, &[x, y, z, payload]);
        code.add(Op::FunctionEnd, None, None, &[]);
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
