//! The constants of `inslang::table`.

use std::fmt::Debug;

use inslang_compiler::Stage;
use inslang_compiler::reflect::{BindingKind, PaddingConstant, SampleType, WaveSize, Workgroup};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{Generator, number, optional};
use crate::model::bindings::{push_constant_size, storage_size, uniform_size};
use crate::model::names::ident;
use crate::model::vertex::VertexBuffer;

/// The tables name their variants as reflection does.
pub fn variant(value: impl Debug) -> Ident {
    ident(&format!("{value:?}"))
}

impl Generator<'_> {
    /// An entry point's `table::EntryPoint`, in its own module.
    pub fn entry_point_table(&self, index: usize) -> TokenStream {
        let (rt, module) = (self.rt, self.model.module);
        let entry = &module.entry_points[index];
        let (name, spirv_name) = (&entry.declaration.name, &entry.spirv_name);
        let spirv = if entry.spirv.is_empty() { quote!(&[]) } else { quote!(SPIRV) };
        let wgsl = if entry.wgsl.is_empty() { quote!("") } else { quote!(WGSL) };
        let wgsl_name = &entry.wgsl_name;

        let stage = match &entry.workgroup {
            Some(workgroup) if entry.stage != Stage::Compute => self.mesh_stage(entry, workgroup),
            Some(workgroup) => {
                let workgroup = self.workgroup(workgroup);
                quote!(Compute(#workgroup))
            }
            None if entry.stage == Stage::Vertex => {
                let buffers = self.model.entry_points[index].vertex_buffers.iter();
                let buffers = buffers.map(|buffer| self.vertex_buffer(buffer));
                quote!(Vertex(&[#(#buffers),*]))
            }
            None => quote!(Fragment),
        };

        let mut bindings = Vec::new();
        for &binding in &entry.bindings {
            match module.bindings[binding].block {
                Some(block) => bindings.extend(&module.blocks[block].bindings),
                None => bindings.push(binding),
            }
        }
        bindings.sort_by_key(|&it| (module.bindings[it].set, module.bindings[it].binding));
        bindings.dedup();
        let bindings = bindings.into_iter().map(|binding| {
            // A block has one layout for all entry points.
            self.binding_row(
                binding,
                module.bindings[binding].block.is_none().then_some(entry.stage),
            )
        });

        let push_constants = optional(entry.push_constant.map(|index| {
            let push = &module.push_constants[index];
            let name = match push.role {
                inslang_compiler::reflect::Role::EntryUniforms => format!("uniforms of {name}"),
                _ => push.declaration.name.clone(),
            };
            let size = push_constant_size(&push.ty);
            quote!(#rt::table::PushConstants { name: #name, size: #size })
        }));
        let constants = entry.specialization_constants.iter().map(|&index| {
            let constant = &module.specialization_constants[index];
            let (name, id) = (&constant.declaration.name, constant.id);
            quote!(#rt::table::Constant { name: #name, id: #id })
        });
        let [without_float_atomics, without_coherence] =
            [&entry.spirv_without_float_atomics, &entry.spirv_without_coherence]
                .map(|words| optional((!words.is_empty()).then(|| self.words(words))));
        let padding_constants = entry.padding_constants.iter().map(|constant| {
            let PaddingConstant { set, binding, id } = constant;
            quote!(#rt::table::PaddingConstant { set: #set, binding: #binding, id: #id })
        });
        let wave_sizes = optional(entry.wave_sizes.map(|sizes| {
            let (min, max) = (sizes.min().lanes(), sizes.max().lanes());
            let preferred = optional(sizes.preferred().map(WaveSize::lanes));
            quote!(#rt::table::WaveSizes { min: #min, max: #max, preferred: #preferred })
        }));
        let bytecode = entry.kernel.as_ref().map(|kernel| kernel.encode());
        let bytecode = Literal::byte_string(&bytecode.unwrap_or_default());
        let features = entry.features.iter().map(variant);
        let recipe = cfg!(feature = "compiler").then(|| quote!(recipe: &super::__RECIPE,));
        quote! {
            #rt::table::EntryPoint {
                #recipe
                name: #name,
                spirv: #spirv,
                spirv_without_float_atomics: #without_float_atomics,
                spirv_without_coherence: #without_coherence,
                bytecode: #bytecode,
                spirv_name: #spirv_name,
                wgsl: #wgsl,
                wgsl_name: #wgsl_name,
                stage: #rt::table::Stage::#stage,
                bindings: &[#(#bindings),*],
                push_constants: #push_constants,
                constants: &[#(#constants),*],
                padding_constants: &[#(#padding_constants),*],
                wave_sizes: #wave_sizes,
                features: &[#(#rt::table::Feature::#features),*],
            }
        }
    }

    pub fn workgroup(&self, workgroup: &Workgroup) -> TokenStream {
        let (rt, Workgroup { memory, reads_count, .. }) = (self.rt, workgroup);
        let constants = &self.model.module.specialization_constants;
        let size_constants =
            workgroup.size_constants.map(|it| optional(it.map(|it| constants[it].id)));
        let base_constants = optional(workgroup.base_ids.map(|ids| quote!([#(#ids),*])));
        quote! {
            #rt::table::Workgroup {
                size: WORKGROUP_SIZE,
                size_constants: [#(#size_constants),*],
                memory: #memory,
                base_constants: #base_constants,
                reads_count: #reads_count,
            }
        }
    }

    fn vertex_buffer(&self, buffer: &VertexBuffer) -> TokenStream {
        let (rt, VertexBuffer { name, per_instance, .. }) = (self.rt, buffer);
        let stride = self.model.types.size(&buffer.element);
        let attributes = buffer.attributes.iter().map(|it| {
            let (location, offset, format) = (it.location, it.offset, ident(&it.format));
            let format = quote!(#rt::table::VertexFormat::#format);
            quote!(#rt::table::VertexAttribute { location: #location, offset: #offset, format: #format })
        });
        quote! {
            #rt::table::VertexBuffer {
                name: #name,
                stride: #stride,
                per_instance: #per_instance,
                attributes: &[#(#attributes),*],
            }
        }
    }

    /// A `table::Binding` that is visible to `only`, or else to all stages that use it.
    pub fn binding_row(&self, index: usize, only: Option<Stage>) -> TokenStream {
        let (rt, source, host) =
            (self.rt, &self.model.module.bindings[index], &self.model.bindings[index]);
        let (name, set, binding, count) =
            (&host.name, source.set, source.binding, optional(host.count));
        let stages = [
            (Stage::Vertex, "VERTEX"),
            (Stage::Fragment, "FRAGMENT"),
            (Stage::Compute, "COMPUTE"),
            (Stage::Task, "TASK"),
            (Stage::Mesh, "MESH"),
        ];
        let sees = |stage| only.map_or(source.visibility.contains(stage), |only| only == stage);
        let stages =
            stages.into_iter().filter(|&(stage, _)| sees(stage)).map(|(_, name)| ident(name));
        let kind = self.binding_kind(&source.kind);
        quote! {
            #rt::table::Binding {
                name: #name,
                set: #set,
                binding: #binding,
                kind: #rt::table::BindingKind::#kind,
                count: #count,
                visibility: #rt::table::Stages::NONE #(.union(#rt::table::Stages::#stages))*,
            }
        }
    }

    fn binding_kind(&self, kind: &BindingKind) -> TokenStream {
        let rt = self.rt;
        match kind {
            BindingKind::Uniform(ty) => {
                let size = number(uniform_size(ty));
                quote!(Uniform { size: #size })
            }
            BindingKind::Storage { contents, writable } => {
                let min_size = number(storage_size(contents));
                quote!(Storage { min_size: #min_size, writable: #writable })
            }
            BindingKind::Texture { dimension, sample_type, multisampled } => {
                let dimension = variant(dimension);
                let sample_type = match sample_type {
                    SampleType::Float { filterable } => quote!(Float { filterable: #filterable }),
                    other => quote::ToTokens::into_token_stream(variant(other)),
                };
                quote!(Texture {
                    dimension: #rt::table::Dimension::#dimension,
                    sample_type: #rt::table::SampleType::#sample_type,
                    multisampled: #multisampled,
                })
            }
            BindingKind::StorageTexture { dimension, format, access } => {
                let (dimension, format, access) =
                    (variant(dimension), variant(format), variant(access));
                quote!(StorageTexture {
                    dimension: #rt::table::Dimension::#dimension,
                    format: #rt::table::StorageFormat::#format,
                    access: #rt::table::Access::#access,
                })
            }
            BindingKind::AccelerationStructure => quote!(AccelerationStructure),
            BindingKind::Sampler(kind) => {
                let kind = variant(kind);
                quote!(Sampler(#rt::table::SamplerKind::#kind))
            }
        }
    }
}
