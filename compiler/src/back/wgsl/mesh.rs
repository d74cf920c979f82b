//! The outputs of a mesh shader, which wgpu's extension takes from one workgroup variable.

use std::fmt::Write;

use super::Writer;
use super::entry::output_attributes;
use super::expression::Text;
use super::function::Body;
use super::names::Scope;
use crate::base::reflect::Mesh;
use crate::interface::stage::Entry;
use crate::ir::{GlobalId, Inst, Op, Stage, Storage, Term};

impl Writer<'_> {
    /// Each output among the globals becomes a member of a vertex or of a primitive.
    pub(super) fn declare_mesh(
        &mut self,
        entry_name: &str,
        mesh: Mesh,
        entry: &Entry,
        globals: &[GlobalId],
    ) {
        let (mut members, mut scope) = ([String::new(), String::new()], Scope::default());
        for &id in globals {
            let global = &self.module.globals[id];
            if let (Storage::Output(port), Term::Array(element, _)) =
                (global.storage, self.module.terms[global.ty])
            {
                let (name, ty) =
                    (scope.member(&self.session.names[global.symbol.name]), self.ty(element));
                let members = &mut members[usize::from(port.is_per_primitive())];
                _ = writeln!(
                    members,
                    "    {} {name}: {ty},",
                    output_attributes(port, Stage::Mesh, entry)
                );
                self.globals.insert(id, name);
            }
        }
        let [vertex, primitive, whole] = ["vertex", "primitive", "output"]
            .map(|suffix| self.names.global(&format!("{entry_name}_{suffix}")));
        let ([of_vertex, of_primitive], Mesh { vertices, primitives, .. }) = (members, mesh);
        _ = writeln!(
            self.sections.structs,
            "struct {vertex} {{\n{of_vertex}}}\n\nstruct {primitive} {{\n{of_primitive}}}\n\n\
             struct {whole} {{\n    \
             @builtin(vertices) vertices: array<{vertex}, {vertices}>,\n    \
             @builtin(primitives) primitives: array<{primitive}, {primitives}>,\n    \
             @builtin(vertex_count) vertex_count: u32,\n    \
             @builtin(primitive_count) primitive_count: u32,\n}}\n"
        );
        self.mesh = self.names.global("mesh");
        _ = writeln!(self.sections.globals, "var<workgroup> {}: {whole};", self.mesh);
    }
}

impl Body<'_, '_> {
    /// The place of an `ElementAddress`, if that is one of a port of a mesh shader.
    pub fn mesh_output(&mut self, inst: &Inst) -> Option<Text> {
        let Op::Global(id, _) = self.function.insts[inst.args[0]].op else { return None };
        let Storage::Output(port) = self.writer.module.globals[id].storage else { return None };
        let array = if port.is_per_primitive() { "primitives" } else { "vertices" };
        let index = self.value(inst.args[1]).text;
        let Writer { mesh, globals, .. } = &*self.writer;
        Some(Text::primary(format!("{mesh}.{array}[{index}].{}", globals[&id])))
    }

    pub fn set_mesh_counts(&mut self, inst: &Inst) -> Text {
        for (member, &count) in ["vertex_count", "primitive_count"].into_iter().zip(&inst.args) {
            let (count, mesh) = (self.value(count).text, self.writer.mesh.clone());
            self.line(format_args!("{mesh}.{member} = {count};"));
        }
        Text::name(String::new())
    }
}
