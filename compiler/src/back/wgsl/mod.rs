//! Writes a legalized program as WGSL.
//!
//! A row of a Slang matrix is a column in WGSL, so products swap their operands.

mod constants;
mod entry;
mod experimental;
mod expression;
mod function;
mod globals;
mod intrinsics;
mod mesh;
mod names;
mod needed;
mod rays;
mod schedule;
mod textures;
mod types;
mod uniformity;

use std::collections::BTreeMap;
use std::fmt::Write;

use names::Namer;
pub(crate) use needed::is_needed;
use types::Atomics;
use uniformity::Uniformity;

use super::profile::Profile;
use crate::back::legalize::assert_fit_for_shading_languages;
use crate::base::options::Target;
use crate::base::reflect::{EntryPoint, Feature};
use crate::base::session::Session;
use crate::base::{Map, Set};
use crate::interface::Program;
use crate::interface::bind::Bindings;
use crate::ir::{FunctionId, GlobalId, Intrinsic, Module, RayValue, Reach, Summaries, Ty};

/// Fills in the WGSL of the program's reflection: where it is asked for, and where it is needed.
pub(crate) fn write(session: &mut Session, program: &mut Program) {
    assert_fit_for_shading_languages(program);
    let Program { module, bindings, entries, reflection } = program;
    let options = &session.options;
    let is_asked = options.writes(Target::Wgsl);
    let fills_gaps = options.writes(Target::Spirv) && options.adds_alternatives();
    let is_written = |entry: &EntryPoint| is_asked || fills_gaps && entry.needs_wgsl;
    if !reflection.entry_points.iter().any(is_written) {
        return;
    }
    let summaries = Summaries::new(module);
    let count = entries.len();
    let per_module = if session.options.single_module { count.max(1) } else { 1 };
    for first in (0..count).step_by(per_module) {
        let sources = &module.entry_points[first..first + per_module];
        let reflected = &mut reflection.entry_points[first..first + per_module];
        if !reflected.iter().any(is_written) {
            continue;
        }
        let reaches: Vec<_> =
            sources.iter().map(|source| summaries.reach(source.function)).collect();
        let mut in_groups = Set::default();
        for (entry, reach) in reflected.iter().zip(&reaches) {
            if !has_one_thread(entry) {
                in_groups.extend(reach.functions.iter().copied());
            }
        }
        let mut writer = Writer::new(session, module, bindings, &reaches, &in_groups);
        for (source, out) in sources.iter().zip(reflected.iter_mut()) {
            out.wgsl_name = writer.names.global(&out.declaration.name);
            writer.functions.insert(source.function, out.wgsl_name.clone());
            writer.enable(&out.features);
        }
        for ((source, entry), reach) in sources.iter().zip(&entries[first..]).zip(&reaches) {
            writer.entry_point(source, entry, reach);
        }
        let text = writer.finish();
        if session.options.single_module {
            reflection.wgsl = text;
        } else {
            reflected[0].wgsl = text;
        }
    }
}

/// Whether each group is a single thread, whatever constants the host sets.
fn has_one_thread(entry: &EntryPoint) -> bool {
    let Some(group) = &entry.workgroup else { return false };
    group.size == [1; 3] && group.size_constants == [None; 3]
}

struct Writer<'a> {
    session: &'a mut Session,
    module: &'a Module,
    bindings: &'a Bindings,
    names: Namer,
    atomics: Map<GlobalId, Atomics>,
    uniformity: Uniformity,
    /// The names of what has been declared.
    structs: Map<(Ty, Option<Atomics>), String>,
    fields: Map<Ty, Vec<String>>,
    globals: Map<GlobalId, String>,
    functions: Map<FunctionId, String>,
    /// Variables that hold the constants which are indexed at run time.
    tables: Map<Ty, String>,
    long_parts: Map<Ty, String>,
    /// The function that [`uniformity`] asks for.
    agree: Option<String>,
    /// While a mesh shader is written, the variable that holds its outputs.
    mesh: String,
    /// The variables that hold the system values of rays, so that any function can read them.
    ray_values: BTreeMap<RayValue, String>,
    sections: Sections,
}

/// The parts of the text, in order.
#[derive(Default)]
struct Sections {
    directives: String,
    structs: String,
    /// naga makes an unnamed override of an array's length, and panics if a named one follows that.
    overrides: String,
    globals: String,
    functions: String,
}

impl<'a> Writer<'a> {
    fn new(
        session: &'a mut Session,
        module: &'a Module,
        bindings: &'a Bindings,
        reaches: &[Reach],
        in_groups: &Set<FunctionId>,
    ) -> Self {
        let mut seen = Set::default();
        let reached = reaches.iter().flat_map(|reach| &reach.functions).copied();
        let functions: Vec<_> = reached.filter(|&id| seen.insert(id)).collect();
        let uses = |test: fn(Intrinsic) -> bool| {
            reaches
                .iter()
                .any(|reach| reach.intrinsics.iter().any(|&(intrinsic, _)| test(intrinsic)))
        };
        let mut writer = Self {
            atomics: if uses(Intrinsic::is_atomic) {
                Atomics::find(module, &functions)
            } else {
                Map::default()
            },
            uniformity: if uses(Intrinsic::is_barrier) {
                Uniformity::analyze(session, module, bindings, &functions, in_groups)
            } else {
                Uniformity::default()
            },
            session,
            module,
            bindings,
            names: Namer::default(),
            structs: Map::default(),
            fields: Map::default(),
            globals: Map::default(),
            functions: Map::default(),
            tables: Map::default(),
            long_parts: Map::default(),
            agree: None,
            mesh: String::new(),
            ray_values: BTreeMap::new(),
            sections: Sections::default(),
        };
        // Slang lets a shader take derivatives, or talk to its wave, wherever it likes.
        if uses(Intrinsic::takes_derivatives) {
            writer.directive("diagnostic(off, derivative_uniformity);");
        }
        if Profile::of(&writer.session.options).enables_subgroups()
            && uses(Intrinsic::is_wave_operation)
        {
            writer.directive("diagnostic(off, subgroup_uniformity);");
        }
        writer
    }

    fn directive(&mut self, line: &str) {
        let directives = &mut self.sections.directives;
        if !directives.contains(line) {
            directives.insert_str(0, &format!("{line}\n"));
        }
    }

    fn enable(&mut self, features: &[Feature]) {
        let profile = Profile::of(&self.session.options);
        for &feature in features {
            let extension = match feature {
                Feature::ShaderF16 => "f16",
                Feature::ShaderF64 => "wgpu_f64",
                Feature::Subgroup if profile.enables_subgroups() => "subgroups",
                Feature::DualSourceBlending => "dual_source_blending",
                Feature::ClipDistances => "clip_distances",
                Feature::PrimitiveIndex => "primitive_index",
                Feature::TextureBindingArray | Feature::BufferBindingArray => "wgpu_binding_array",
                Feature::DrawIndex => "draw_index",
                Feature::PerVertexInputs => "wgpu_per_vertex",
                Feature::RayQuery => "wgpu_ray_query",
                Feature::MeshShader => "wgpu_mesh_shader",
                Feature::RayTracingPipeline => "wgpu_ray_tracing_pipeline",
                Feature::CooperativeMatrix => "wgpu_cooperative_matrix",
                _ => continue,
            };
            self.directive(&format!("enable {extension};"));
        }
    }

    /// The name of a function that gives back its argument, which all threads of the group must
    /// agree on, as a value that WGSL knows to be uniform.
    fn agree(&mut self) -> &str {
        self.agree.get_or_insert_with(|| {
            let (name, cell) = (self.names.global("group_uniform"), self.names.global("agreed"));
            _ = writeln!(self.sections.globals, "var<workgroup> {cell}: atomic<u32>;");
            _ = writeln!(
                self.sections.functions,
                "fn {name}(value: u32) -> u32 {{\n    atomicStore(&{cell}, value);\n    \
                 return workgroupUniformLoad(&{cell});\n}}\n"
            );
            name
        })
    }

    fn finish(self) -> String {
        let Sections { directives, structs, overrides, globals, functions } = self.sections;
        let sections = [&directives, &structs, &overrides, &globals, &functions]
            .map(|section| section.trim_end());
        let sections: Vec<_> = sections.into_iter().filter(|section| !section.is_empty()).collect();
        sections.join("\n\n") + "\n"
    }
}
