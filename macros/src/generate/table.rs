//! The constants of `inslang::table`.
//!
//! Each is a constructor, followed by a call for each thing that differs from the default.

use std::collections::BTreeSet;

use inslang_compiler::Stage;
use inslang_compiler::reflect::{
    BindingKind, EntryPoint, LoggingCode, PaddingConstant, Role, SampleType, Stages, WaveSize,
    Workgroup,
};

use super::{Generator, Place, number, optional};
use crate::code::{Code, code};
use crate::model::bindings::push_constant_size;
use crate::model::names::ident;
use crate::model::vertex::{Attribute, VertexBuffer};

impl Generator<'_> {
    /// An entry point's `table::EntryPoint`, in its own module. `first` is its first version.
    pub fn entry_point_table(&self, index: usize, first: usize) -> Code {
        let (rt, entry) = (self.rt, &self.model.module.entry_points[index]);
        let name = &entry.declaration.name;
        let (stage, bindings) = (self.stage(index), self.entry_point_bindings(entry));
        let (code, needs) = (self.code_calls(entry, first), self.need_calls(entry));
        let table = code!(#rt::table::EntryPoint::new(#name, #rt::table::Stage::#stage, #bindings) #code #needs);
        // All code in the table is the compiler's, and no token of the user's is in the block.
        if self.host.bounds_loops() { code!(unsafe { #table.vouched() }) } else { table }
    }

    /// The variant of `table::Stage`.
    fn stage(&self, index: usize) -> Code {
        let entry = &self.model.module.entry_points[index];
        match &entry.workgroup {
            Some(workgroup) if entry.stage != Stage::Compute => self.mesh_stage(entry, workgroup),
            Some(workgroup) => {
                let workgroup = self.workgroup(workgroup);
                code!(Compute(#workgroup))
            }
            None if entry.stage == Stage::Vertex => {
                let buffers = self.model.versions[index].vertex_buffers.iter();
                let buffers = buffers.map(|buffer| self.vertex_buffer(buffer));
                code!(Vertex(&[#(#buffers),*]))
            }
            None if entry.stage.traces_rays() => {
                let (rt, stage) = (self.rt, entry.stage.mask().vulkan());
                code!(Ray(#rt::table::Stages::from_vulkan(#stage)))
            }
            None => code!(Fragment),
        }
    }

    /// The bindings that an entry point uses, with every member of the blocks that it uses.
    fn entry_point_bindings(&self, entry: &EntryPoint) -> Code {
        let module = self.model.module;
        let mut indices = Vec::new();
        for &index in &entry.bindings {
            match module.bindings[index].block {
                // Another permutation may have the block in another set.
                block @ Some(_) => indices.extend((0..module.bindings.len()).filter(|&member| {
                    let member = &module.bindings[member];
                    member.block == block && member.set == module.bindings[index].set
                })),
                None => indices.push(index),
            }
        }
        indices.sort_by_key(|&index| (module.bindings[index].set, module.bindings[index].binding));
        indices.dedup();
        self.bindings_table(indices, Some(entry.stage.mask()), Place::Inner)
    }

    /// A `&[table::Binding]` of these [rows](Self::binding_rows). They are visible to just `stage`,
    /// or without one to all stages that use them.
    pub fn bindings_table(
        &self,
        indices: impl IntoIterator<Item = usize>,
        stage: Option<Stages>,
        place: Place,
    ) -> Code {
        let (rt, all, prefix) = (self.rt, &self.model.module.bindings, place.prefix());
        let (mut picks, mut is_whole) = (Vec::new(), true);
        for index in indices {
            let binding = &all[index];
            // A block has one layout for all entry points.
            let stages = match stage {
                Some(stage) if binding.block.is_none() => stage,
                _ => binding.visibility,
            };
            is_whole &= index == picks.len() && stages == binding.visibility;
            picks.push(Code::token(format_args!("({index}, {})", stages.vulkan())));
        }
        if picks.is_empty() {
            code!(&[])
        } else if is_whole && picks.len() == all.len() {
            code!(#prefix __BINDING_ROWS)
        } else {
            code!(&#rt::__private::pick_rows(#prefix __BINDING_ROWS, [#(#picks),*]))
        }
    }

    /// The calls that give an entry point its code.
    fn code_calls(&self, entry: &EntryPoint, first: usize) -> Code {
        let EntryPoint { spirv_name, wgsl_name, .. } = entry;
        let mut calls = Code::default();
        if !entry.spirv.is_empty() {
            let spirv = self.code_name("SPIRV", first, |other| other.spirv == entry.spirv);
            calls.push(code!(.with_spirv(#spirv, #spirv_name)));
        }
        if !entry.spirv_without_float_atomics.is_empty() {
            let words = self.words(&entry.spirv_without_float_atomics);
            calls.push(code!(.with_spirv_without_float_atomics(#words)));
        }
        if !entry.spirv_without_coherence.is_empty() {
            let words = self.words(&entry.spirv_without_coherence);
            calls.push(code!(.with_spirv_without_coherence(#words)));
        }
        if !entry.wgsl.is_empty() {
            let wgsl = self.code_name("WGSL", first, |other| other.wgsl == entry.wgsl);
            calls.push(code!(.with_wgsl(#wgsl, #wgsl_name)));
        }
        if let Some(LoggingCode { spirv, wgsl, messages, features, .. }) = &entry.logging {
            let (spirv, messages) = (self.words(spirv), self.blobs.add(messages.clone()));
            let (rt, features) =
                (self.rt, features.iter().map(|feature| ident(feature.identifier())));
            calls.push(code!(.with_logging(#spirv, #wgsl, super::#messages.bytes(), &[#(#rt::table::Feature::#features),*])));
        }
        if !entry.bytecode.is_empty() {
            let bytecode = self.blobs.add(entry.bytecode.clone());
            calls.push(code!(.with_bytecode(super::#bytecode.bytes())));
        }
        if cfg!(feature = "compiler") && self.model.permuted.is_none() {
            calls.push(code!(.with_recipe(&super::__RECIPE)));
        }
        calls
    }

    /// The calls that say what an entry point needs besides its bindings.
    fn need_calls(&self, entry: &EntryPoint) -> Code {
        let (rt, module) = (self.rt, self.model.module);
        let mut calls = Code::default();
        if let Some(push) = entry.push_constant.map(|index| &module.push_constants[index]) {
            let name = match push.role {
                Role::EntryUniforms => format!("uniforms of {}", entry.declaration.name),
                _ => push.declaration.name.clone(),
            };
            let size = push_constant_size(&push.ty);
            calls.push(code!(.with_push_constants(#rt::table::PushConstants::new(#name, #size))));
        }
        let blocks = entry.bindings.iter().filter_map(|&index| {
            let binding = &module.bindings[index];
            Some((binding.set, binding.block?))
        });
        let blocks = BTreeSet::from_iter(blocks);
        if !blocks.is_empty() {
            let blocks = blocks.into_iter().map(|(set, index)| {
                let (source, name) = (&module.blocks[index], &self.model.blocks[index].name);
                let (label, count) = (source.path.join("."), source.bindings.len() as u32);
                code!(#rt::table::BlockUse { name: #label, id: super::#name::__ID, set: #set, member_count: #count })
            });
            calls.push(code!(.with_blocks(&[#(#blocks),*])));
        }
        let holds_values = |&index: &usize| self.model.bindings[index].holds_values();
        if entry.push_constant.is_some() || entry.bindings.iter().any(holds_values) {
            calls.push(code!(.with_path(::core::module_path!())));
        }
        if !entry.specialization_constants.is_empty() {
            let constants = entry.specialization_constants.iter().map(|&index| {
                let constant = &module.specialization_constants[index];
                let (name, id) = (&constant.declaration.name, constant.id);
                code!(#rt::table::Constant::new(#name, #id))
            });
            calls.push(code!(.with_constants(&[#(#constants),*])));
        }
        if !entry.padding_constants.is_empty() {
            let constants = entry.padding_constants.iter().map(|constant| {
                let PaddingConstant { set, binding, id, .. } = constant;
                code!(#rt::table::PaddingConstant::new(#set, #binding, #id))
            });
            calls.push(code!(.with_padding_constants(&[#(#constants),*])));
        }
        if let Some(sizes) = entry.wave_sizes {
            let (min, max) = (sizes.min().lanes(), sizes.max().lanes());
            let preferred = optional(sizes.preferred().map(WaveSize::lanes));
            calls.push(code!(.with_wave_sizes(#rt::table::WaveSizes::new(#min, #max, #preferred))));
        }
        if !entry.features.is_empty() {
            let features = entry.features.iter().map(|feature| ident(feature.identifier()));
            calls.push(code!(.with_features(&[#(#rt::table::Feature::#features),*])));
        }
        calls
    }

    pub fn workgroup(&self, workgroup: &Workgroup) -> Code {
        let (rt, memory) = (self.rt, workgroup.memory);
        let size = workgroup.size;
        let mut table = code!(#rt::table::Workgroup::new([#(#size),*], #memory));
        if workgroup.size_constants != [None; 3] {
            let id = |index: usize| self.model.module.specialization_constants[index].id;
            let ids = workgroup.size_constants.map(|constant| optional(constant.map(id)));
            table.push(code!(.with_size_constants([#(#ids),*])));
        }
        if let Some(ids) = workgroup.base_ids {
            table.push(code!(.with_base_constants([#(#ids),*])));
        }
        if workgroup.reads_count {
            table.push(code!(.with_reads_count(true)));
        }
        table
    }

    pub fn vertex_buffer(&self, buffer: &VertexBuffer) -> Code {
        let (rt, name) = (self.rt, &buffer.name);
        let stride = buffer.stride;
        let attributes = buffer.attributes.iter().map(|Attribute { location, offset, format }| {
            let format = ident(format.identifier());
            code!(#rt::table::VertexAttribute::new(#location, #offset, #rt::table::VertexFormat::#format))
        });
        let mut table = code!(#rt::table::VertexBuffer::new(#name, #stride, &[#(#attributes),*]));
        if buffer.per_instance {
            table.push(code!(.for_instances()));
        }
        table
    }

    /// Every binding, for [`bindings_table`](Self::bindings_table). Most are in several tables, and
    /// rustc's time goes by the tokens.
    pub fn binding_rows(&self) -> Code {
        let (rt, count) = (self.rt, self.model.module.bindings.len());
        let rows = (0..count).map(|index| self.binding(index));
        code!(const __BINDING_ROWS: &[#rt::table::Binding] = &[#(#rows),*];)
    }

    fn binding(&self, index: usize) -> Code {
        let (rt, source, host) =
            (self.rt, &self.model.module.bindings[index], &self.model.bindings[index]);
        let (name, set, binding) = (&host.name, source.set, source.binding);
        let (kind, stages) = (self.binding_kind(source.kind), source.visibility.vulkan());
        let mut table = code!(#rt::__private::row(#name, #set, #binding, #stages, #rt::table::BindingKind::#kind));
        if let Some(count) = host.count {
            table.push(code!(.with_count(#count)));
        }
        if host.holds_values() {
            table.push(code!(.for_values()));
        }
        table
    }

    #[warn(clippy::wildcard_enum_match_arm)]
    fn binding_kind(&self, kind: BindingKind) -> Code {
        let rt = self.rt;
        match kind {
            BindingKind::Uniform { size } => {
                let size = number(size);
                code!(Uniform { size: #size })
            }
            BindingKind::Storage { min_size, writable } => {
                let min_size = number(min_size);
                code!(Storage { min_size: #min_size, writable: #writable })
            }
            BindingKind::Texture { dimension, sample_type, multisampled } => {
                let dimension = ident(dimension.identifier());
                let sample_type = match sample_type {
                    SampleType::Float { filterable } => code!(Float { filterable: #filterable }),
                    SampleType::Depth => code!(Depth),
                    SampleType::Sint => code!(Sint),
                    SampleType::Uint => code!(Uint),
                };
                code!(Texture {
                    dimension: #rt::table::Dimension::#dimension,
                    sample_type: #rt::table::SampleType::#sample_type,
                    multisampled: #multisampled,
                })
            }
            BindingKind::StorageTexture { dimension, format, access } => {
                let [dimension, format, access] =
                    [dimension.identifier(), format.identifier(), access.identifier()].map(ident);
                code!(StorageTexture {
                    dimension: #rt::table::Dimension::#dimension,
                    format: #rt::table::StorageFormat::#format,
                    access: #rt::table::Access::#access,
                })
            }
            BindingKind::AccelerationStructure => code!(AccelerationStructure),
            BindingKind::Sampler(kind) => {
                let kind = ident(kind.identifier());
                code!(Sampler(#rt::table::SamplerKind::#kind))
            }
            _ => unreachable!("every kind is listed"),
        }
    }
}
