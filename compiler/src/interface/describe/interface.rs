//! Reflects bindings and entry points.

use super::declarations::Describer;
use super::defaults::input_default;
use crate::base::reflect::{
    self, Binding, Block, Contents, EntryPoint, Layout, Payload, PushConstant, RayData,
    SpecializationConstant, Stages, Varying, Workgroup,
};
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Handle, Map};
use crate::interface::bind::{Bindings, Leaf, Site};
use crate::interface::declare::{declare, number, value};
use crate::interface::stage::{Entry, can_be_specialized};
use crate::ir::layout::{Form, LaidId, Layouts, round_up};
use crate::ir::{
    self, BufferKind, BuiltIn, Extent, GlobalId, Port, Reach, Resource, SlotId, Stage, Storage,
    Term, VulkanBuiltIn,
};

pub(crate) struct Interface<'a> {
    pub bindings: &'a Bindings,
    pub entries: &'a [Entry],
    pub reaches: &'a [Reach],
}

/// Where things stand in the lists of the reflection.
#[derive(Default)]
struct Indices {
    bindings: Map<SlotId, usize>,
    push_constants: Map<SlotId, usize>,
    shader_records: Map<SlotId, usize>,
    constants: Map<GlobalId, usize>,
}

impl Interface<'_> {
    /// Leaves the SPIR-V and the features of each entry point to the target.
    pub fn describe(
        &self,
        session: &mut Session,
        module: &ir::Module,
        layouts: &mut Layouts,
        out: &mut reflect::Module,
    ) {
        let mut indices = Indices::default();
        let mut visibility: Vec<_> = (self.bindings.slots.iter())
            .map(|(_, slot)| &self.bindings.leaves[slot.leaf])
            .map(|leaf| {
                leaf.block_visibility.unwrap_or_else(|| leaf.attributes.visibility.get(session))
            })
            .collect();
        for (entry, reach) in module.entry_points.iter().zip(self.reaches) {
            for slot in reach.slots(module) {
                visibility[slot.index()].insert(entry.stage);
            }
        }
        out.block_layouts = self.bindings.block_layouts.clone();
        self.slots(&Describer { session, module, layouts }, &visibility, &mut indices, out);

        for (handle, global) in module.globals.iter() {
            let Storage::SpecializationConstant { id: Some(id) } = global.storage else { continue };
            let ir::Symbol { name, span, .. } = global.symbol;
            // A constant without a span is one that the compiler has synthesized.
            if span == Span::NONE || !can_be_specialized(session, module, global.ty) {
                continue;
            }
            let Some(scalar) = module.terms.scalar_of(global.ty) else { continue };
            indices.constants.insert(handle, out.specialization_constants.len());
            out.specialization_constants.push(SpecializationConstant {
                declaration: declare(session, module, name, span, &global.decorations.notes),
                id,
                scalar,
                default: (module.initial_value(handle))
                    .map_or(number(scalar, 0), |initial| value(session, module, initial)),
            });
        }
        for index in 0..self.entries.len() {
            out.entry_points.push(self.entry_point(session, module, layouts, &indices, index));
        }
    }

    fn slots(
        &self,
        describer: &Describer,
        visibility: &[Stages],
        indices: &mut Indices,
        out: &mut reflect::Module,
    ) {
        let Describer { session, module, .. } = *describer;
        let declaration =
            |leaf: &Leaf| declare(session, module, leaf.name, leaf.span, &leaf.decorations.notes);
        // A block that holds nothing but other blocks has no set, and is left out.
        let mut blocks = vec![None; self.bindings.blocks.len()];
        for (id, slot) in self.bindings.slots.iter().filter(|(_, slot)| slot.site != Site::Nowhere)
        {
            let leaf = &self.bindings.leaves[slot.leaf];
            let contents = slot.contents.map(|laid| describe_contents(describer, leaf, laid));
            let visibility = visibility[id.index()];
            let Site::Binding { set, binding } = slot.site else {
                let Some(Contents::Whole(ty)) = contents else { continue };
                let (places, list) = match slot.site {
                    Site::ShaderRecord => (&mut indices.shader_records, &mut out.shader_records),
                    _ => (&mut indices.push_constants, &mut out.push_constants),
                };
                places.insert(id, list.len());
                let declaration = declaration(leaf);
                list.push(PushConstant { declaration, role: leaf.role, ty, visibility });
                continue;
            };
            let block = leaf.block.map(|index| {
                *blocks[index].get_or_insert_with(|| {
                    let owner = &self.bindings.leaves[self.bindings.blocks[index].leaf];
                    let Resource::Buffer { contents, .. } = owner.resource else { unreachable!() };
                    out.blocks.push(Block {
                        declaration: declaration(owner),
                        path: owner.path_to(session, None),
                        type_name: module.display(&session.names, contents),
                        set,
                        bindings: Vec::new(),
                    });
                    out.blocks.len() - 1
                })
            });
            if let Some(block) = block {
                out.blocks[block].bindings.push(out.bindings.len());
            }
            indices.bindings.insert(id, out.bindings.len());
            out.bindings.push(Binding {
                declaration: declaration(leaf),
                path: leaf.path_to(session, slot.element),
                role: leaf.role,
                set,
                binding,
                count: slot.count,
                kind: slot.kind,
                descriptor: slot.descriptor,
                contents,
                visibility,
                block,
                entry_point: leaf.entry_point,
            });
        }
    }

    fn entry_point(
        &self,
        session: &Session,
        module: &ir::Module,
        layouts: &mut Layouts,
        indices: &Indices,
        index: usize,
    ) -> EntryPoint {
        let (source, entry, reach) =
            (&module.entry_points[index], &self.entries[index], &self.reaches[index]);
        let globals =
            || reach.globals.iter().map(|&(id, _)| id).chain(entry.declared.iter().copied());
        let has = |storage| globals().any(|id| module.globals[id].storage == storage);
        let mut constants: Vec<_> =
            globals().filter_map(|id| indices.constants.get(&id).copied()).collect();
        constants.sort();
        constants.dedup();
        let shared = globals()
            .map(|id| &module.globals[id])
            .filter(|global| global.storage == Storage::Workgroup);
        let memory = shared
            .map(|global| {
                let mut size = layouts.measure(module, global.ty, ir::LayoutRule::Std430).size;
                if let Some(specialized) = &global.specialized_size {
                    size = size / specialized.capacity * specialized.default;
                }
                round_up(size, 16)
            })
            .fold(0, u32::saturating_add);
        let workgroup = Workgroup {
            size: entry.size,
            size_constants: source.workgroup_size.map(|extent| match extent {
                Extent::Fixed(_) => None,
                Extent::SpecializationConstant(id) => indices.constants.get(&id).copied(),
            }),
            memory,
            base_ids: entry.base.map(|ids| {
                ids.map(|id| match module.globals[id].storage {
                    Storage::SpecializationConstant { id: Some(id) } => id,
                    _ => unreachable!("the base is made of specialization constants"),
                })
            }),
            reads_count: has(Storage::Input(Port::BuiltIn(BuiltIn::GroupCount))),
        };
        let wave_facts =
            [BuiltIn::LaneIndex, BuiltIn::LaneCount, BuiltIn::WaveIndex, BuiltIn::WaveCount];
        let uses_waves =
            reach.intrinsics.iter().any(|(intrinsic, _)| intrinsic.is_wave_operation())
                || wave_facts.into_iter().any(|fact| has(Storage::Input(Port::BuiltIn(fact))));
        EntryPoint {
            declaration: declare(session, module, source.name, source.span, &source.notes),
            listed: source.notes.listed.map(|ir::Listed { generic, index }| {
                reflect::ListedInstance { generic: session.names[generic].to_owned(), index }
            }),
            stage: source.stage,
            spirv: Vec::new(),
            spirv_without_float_atomics: Vec::new(),
            spirv_without_coherence: Vec::new(),
            logging: None,
            spirv_name: String::new(),
            wgsl: String::new(),
            bytecode: Vec::new(),
            wgsl_name: String::new(),
            needs_wgsl: false,
            bindings: reach
                .slots(module)
                .filter_map(|id| indices.bindings.get(&id).copied())
                .collect(),
            push_constant: reach
                .slots(module)
                .find_map(|id| indices.push_constants.get(&id).copied()),
            shader_record: reach
                .slots(module)
                .find_map(|id| indices.shader_records.get(&id).copied()),
            ray_data: ray_data(session, module, layouts, globals()),
            vulkan_features: Vec::new(),
            specialization_constants: constants,
            padding_constants: Vec::new(),
            wave_sizes: if uses_waves { source.wave_sizes } else { None },
            features: Vec::new(),
            workgroup: if source.stage.has_workgroups() { Some(workgroup) } else { None },
            mesh: entry.mesh,
            primitives: reflect::Primitives::new(
                entry.primitives.map(|(corners, _)| corners).or(entry.patch_size),
                source.modes.control_points,
                source.modes.domain,
                source.modes.tessellated == Some(ir::Tessellated::Points),
            ),
            payload: entry.payload.map(|id| module.globals[id].ty).map(|ty| Payload {
                type_name: module.display(&session.names, ty),
                size: layouts.measure(module, ty, ir::LayoutRule::Std430).size,
            }),
            inputs: match source.stage {
                Stage::Vertex => vertex_inputs(session, module, layouts, entry),
                _ => entry.inputs.clone(),
            },
            outputs: entry.outputs.clone(),
            writes_depth: [
                BuiltIn::Depth,
                BuiltIn::Vulkan(VulkanBuiltIn::DepthAtLeast),
                BuiltIn::Vulkan(VulkanBuiltIn::DepthAtMost),
            ]
            .into_iter()
            .any(|depth| has(Storage::Output(Port::BuiltIn(depth)))),
        }
    }
}

fn ray_data(
    session: &Session,
    module: &ir::Module,
    layouts: &mut Layouts,
    globals: impl Iterator<Item = GlobalId>,
) -> Vec<RayData> {
    let mut all = Vec::new();
    for global in globals.map(|id| &module.globals[id]) {
        let Storage::Ray(storage) = global.storage else { continue };
        let laid = layouts.lay_out(module, global.ty, Layout::Scalar, None);
        let ty = if layouts.is_empty(laid) {
            None
        } else {
            Some(Describer { session, module, layouts }.ty(laid, None))
        };
        let data = RayData { storage, type_name: module.display(&session.names, global.ty), ty };
        if !all.contains(&data) {
            all.push(data);
        }
    }
    all
}

/// The host makes structs of these, so it must know more of them than of other varyings.
fn vertex_inputs(
    session: &Session,
    module: &ir::Module,
    layouts: &mut Layouts,
    entry: &Entry,
) -> Vec<Varying> {
    let mut inputs = entry.inputs.clone();
    for (input, source) in inputs.iter_mut().zip(&entry.input_sources) {
        input.default = input_default(module, layouts, input, source);
        if let Term::Struct(id, _) = module.terms[source.ty] {
            let ir::Struct { symbol, notes, .. } = &module.structs[id];
            input.struct_scopes = declare(session, module, symbol.name, symbol.span, notes).scopes;
        }
    }
    inputs
}

fn describe_contents(describer: &Describer, leaf: &Leaf, contents: LaidId) -> Contents {
    let describe = |laid| describer.ty(laid, leaf.decorations.enumeration);
    match (leaf.resource, &describer.layouts[contents].form) {
        (Resource::Buffer { kind: BufferKind::ByteAddress { .. }, .. }, _) => Contents::Bytes,
        (
            Resource::Buffer { kind: BufferKind::Structured { .. }, .. },
            &Form::Array { element, stride, .. },
        ) => Contents::Elements { element: describe(element), stride },
        _ => Contents::Whole(describe(contents)),
    }
}
