//! Entry points: inputs become parameters, and outputs the members of a result.

use std::fmt::Write;

use super::Writer;
use super::function::{self, Signature};
use super::names::Scope;
use crate::interface::stage::Entry;
use crate::ir::{
    BuiltIn, EntryPoint, Extent, GlobalId, Interpolation, Port, Reach, Sampling, Stage, Storage,
    Topology,
};

impl Writer<'_> {
    pub(super) fn entry_point(&mut self, source: &EntryPoint, entry: &Entry, reach: &Reach) {
        let mut globals = entry.declared.clone();
        globals.extend(reach.globals.iter().map(|&(global, _)| global));
        globals.sort();
        globals.dedup();
        globals.iter().for_each(|&id| self.declare_global(id));
        let mut signature = Signature::default();
        if source.stage.traces_rays() {
            signature = self.ray_signature(source.stage, &globals, reach);
        }
        for &id in &reach.functions {
            if !self.functions.contains_key(&id) {
                function::write(self, id);
            }
        }

        let (mut members, mut scope) = (String::new(), Scope::default());
        if let Some(mesh) = entry.mesh {
            self.declare_mesh(&self.functions[&source.function].clone(), mesh, entry, &globals);
        }
        let has_output = !source.stage.has_workgroups()
            && globals
                .iter()
                .any(|&id| matches!(self.module.globals[id].storage, Storage::Output(_)));
        let output = if has_output { Some(self.names.local("output")) } else { None };
        for id in globals {
            let global = &self.module.globals[id];
            let wanted = &self.session.names[global.symbol.name];
            let name = match (global.storage, &output) {
                (Storage::Input(port), _) => {
                    let name = self.names.local(wanted);
                    let attributes = attributes(port, source.stage == Stage::Fragment);
                    signature.params.push(format!("{attributes} {name}: {}", self.ty(global.ty)));
                    name
                }
                (Storage::Output(Port::BuiltIn(BuiltIn::MeshGrid)), _) => {
                    signature.result = Some("vec3u".to_owned());
                    signature.result_attribute = "@builtin(mesh_task_size) ";
                    signature.output.insert(self.names.local(wanted)).clone()
                }
                (Storage::Output(port), Some(output)) => {
                    let name = scope.member(wanted);
                    let attributes = output_attributes(port, source.stage, entry);
                    _ = writeln!(members, "    {attributes} {name}: {},", self.ty(global.ty));
                    format!("{output}.{name}")
                }
                _ => continue,
            };
            self.globals.insert(id, name);
        }
        if has_output {
            let name = self.names.global(&format!("{}_output", self.functions[&source.function]));
            _ = writeln!(self.sections.structs, "struct {name} {{\n{members}}}\n");
            (signature.result, signature.output) = (Some(name), output);
        }
        let payload =
            entry.payload.map_or(String::new(), |id| format!(" @payload({})", self.globals[&id]));
        let attributes = match source.stage {
            Stage::Compute => format!("@compute {}\n", self.workgroup_size(source, entry)),
            Stage::Task => format!("@task{payload} {}\n", self.workgroup_size(source, entry)),
            Stage::Mesh => {
                format!("@mesh({}){payload} {}\n", self.mesh, self.workgroup_size(source, entry))
            }
            Stage::Vertex => "@vertex\n".to_owned(),
            Stage::Fragment if source.early_depth_test => {
                "@fragment @early_depth_test(force)\n".to_owned()
            }
            Stage::Fragment => "@fragment\n".to_owned(),
            _ => std::mem::take(&mut signature.attributes),
        };
        signature.attributes = attributes;
        function::write_as(self, source.function, signature);
    }

    fn workgroup_size(&self, source: &EntryPoint, entry: &Entry) -> String {
        let name = |id: GlobalId| &self.globals[&id];
        let [x, y, z] = [0, 1, 2].map(|axis| match source.workgroup_size[axis] {
            Extent::Fixed(_) => entry.size[axis].to_string(),
            Extent::SpecializationConstant(id) => format!("u32({})", name(id)),
        });
        format!("@workgroup_size({x}, {y}, {z})")
    }
}

pub(super) fn output_attributes(port: Port, stage: Stage, entry: &Entry) -> String {
    let attributes = attributes(port, stage != Stage::Fragment);
    if port == Port::BuiltIn(BuiltIn::Position) && entry.has_invariant_position {
        return attributes + " @invariant";
    }
    attributes
}

fn attributes(port: Port, is_interpolated: bool) -> String {
    match port {
        Port::BuiltIn(built_in) => format!("@builtin({})", built_in_name(built_in)),
        Port::Location { location, blend_source: Some(index), .. } => {
            format!("@location({location}) @blend_src({index})")
        }
        Port::Location { location, is_per_vertex: true, .. } => {
            format!("@location({location}) @interpolate(per_vertex)")
        }
        Port::Location { location, interpolation, sampling, .. } => {
            let sampling = match sampling {
                Sampling::Center => "",
                Sampling::Centroid => ", centroid",
                Sampling::Sample => ", sample",
            };
            let interpolation = match interpolation {
                _ if !is_interpolated => return format!("@location({location})"),
                Interpolation::Perspective if sampling.is_empty() => {
                    return format!("@location({location})");
                }
                Interpolation::Perspective => format!("perspective{sampling}"),
                Interpolation::Linear => format!("linear{sampling}"),
                Interpolation::PerPrimitive => {
                    return format!("@location({location}) @interpolate(flat) @per_primitive");
                }
                Interpolation::Flat => "flat".to_owned(),
            };
            format!("@location({location}) @interpolate({interpolation})")
        }
    }
}

fn built_in_name(built_in: BuiltIn) -> &'static str {
    match built_in {
        BuiltIn::Vulkan(_) => unreachable!("only the Vulkan profile has these system values"),
        BuiltIn::DispatchThreadId => "global_invocation_id",
        BuiltIn::GroupId => "workgroup_id",
        BuiltIn::GroupThreadId => "local_invocation_id",
        BuiltIn::GroupIndex => "local_invocation_index",
        BuiltIn::GroupCount => "num_workgroups",
        BuiltIn::LaneIndex => "subgroup_invocation_id",
        BuiltIn::LaneCount => "subgroup_size",
        BuiltIn::WaveIndex => "subgroup_id",
        BuiltIn::WaveCount => "num_subgroups",
        BuiltIn::VertexIndex => "vertex_index",
        BuiltIn::InstanceIndex => "instance_index",
        BuiltIn::DrawIndex => "draw_index",
        BuiltIn::ViewIndex => "view_index",
        BuiltIn::Position | BuiltIn::FragmentPosition => "position",
        BuiltIn::ClipDistances => "clip_distances",
        BuiltIn::FrontFacing => "front_facing",
        BuiltIn::PrimitiveIndex => "primitive_index",
        BuiltIn::SampleIndex => "sample_index",
        BuiltIn::Barycentrics { perspective: true } => "barycentric",
        BuiltIn::Barycentrics { perspective: false } => "barycentric_no_perspective",
        BuiltIn::SampleMask => "sample_mask",
        BuiltIn::CullPrimitive => "cull_primitive",
        BuiltIn::Corners(Topology::Points) => "point_index",
        BuiltIn::Corners(Topology::Lines) => "line_indices",
        BuiltIn::Corners(Topology::Triangles) => "triangle_indices",
        BuiltIn::MeshGrid => unreachable!("it is the whole result"),
        BuiltIn::Depth => "frag_depth",
    }
}
