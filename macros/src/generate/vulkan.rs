//! The items of a module with `#[target(vulkan)]`, and the constants of `inslang::vulkan`.

use std::ffi::CString;

use inslang_compiler::reflect::{
    DescriptorType, Dimension, EntryPoint, Interpolation, Primitives, PushConstant, RayStorage,
    Role, Varying,
};
use inslang_compiler::{Scalar, Stage};
use proc_macro2::{Ident, Literal};

use super::definitions::defined_name;
use super::{Generator, Place, doc, optional};
use crate::code::{Code, code};
use crate::model::names::{Scope, ident};
use crate::model::vulkan::{Binding, Interface, contents_of};

impl Generator<'_> {
    fn interface(&self) -> &Interface {
        self.model.vulkan.as_ref().expect("the module is for Vulkan")
    }

    /// The entry points and the bindings. `table_name` is that of the global ones.
    pub fn vulkan_items(&mut self, table_name: &Ident) -> Code {
        let name = self.model.type_scope.invent("bindings", "module_bindings");
        let count = self.model.module.entry_points.len();
        let entry_points: Code = (0..count).map(|index| self.vulkan_entry_point(index)).collect();
        let (rt, table) = (self.rt, self.vulkan_table(table_name));
        let constants = self.interface().bindings.iter().map(|binding| {
            let source = &self.model.module.bindings[binding.source];
            let doc = doc(&source.declaration, || {
                format!("Binding {} of set {}.", source.binding, source.set)
            });
            let (constant, table) = (&binding.constant, self.vulkan_binding(binding));
            code!(#doc pub const #constant: #rt::vulkan::Binding = #table;)
        });
        code! {
            #entry_points
            #table
            /// Each binding, by its name.
            pub mod #name {
                #[allow(unused_imports)]
                use super::#rt;
                #(#constants)*
            }
        }
    }

    fn vulkan_table(&self, name: &Ident) -> Code {
        let is_global =
            |binding: &&Binding| self.model.module.bindings[binding.source].entry_point.is_none();
        let globals = self.interface().bindings.iter().filter(is_global);
        let (rt, table) = (self.rt, globals.map(|binding| self.vulkan_binding(binding)));
        code! {
            /// Every global binding, visible to the stages that use it.
            pub const #name: &[#rt::vulkan::Binding] = &[#(#table),*];
        }
    }

    fn vulkan_binding(&self, binding: &Binding) -> Code {
        let (rt, source) = (self.rt, &self.model.module.bindings[binding.source]);
        let (name, set, number) = (&binding.name, source.set, source.binding);
        let (descriptor, count) = (ident(source.descriptor.identifier()), optional(binding.count));
        let stages = binding.stages.vulkan();
        let heap = (source.role == Role::Heap).then(|| code!(.as_heap()));
        code! {
            #rt::vulkan::Binding::new(
                #name, [#set, #number], #rt::vulkan::DescriptorType::#descriptor, #count,
                #rt::vulkan::Stages::from_vulkan(#stages),
            ) #heap
        }
    }

    fn vulkan_entry_point(&mut self, index: usize) -> Code {
        let (rt, entry) = (self.rt, &self.model.module.entry_points[index]);
        let mut scope = Scope::default();
        for name in ["SPIRV", "ENTRY_POINT", "WORKGROUP_SIZE"] {
            scope.invent(name, name);
        }
        let attributes = self.attribute_constants(&entry.declaration, "", &mut scope, Place::Inner);
        let doc =
            doc(&entry.declaration, || format!("The entry point `{}`.", entry.declaration.name));
        let name = defined_name(&self.model.entry_points[index].name, &entry.declaration);
        let (spirv, table) = (self.words(&entry.spirv), self.vulkan_entry_table(index));
        let workgroup_size = entry.workgroup.as_ref().map(|workgroup| {
            let size = workgroup.size;
            code! {
                /// The threads in one group, where specialization constants have their defaults.
                pub const WORKGROUP_SIZE: [u32; 3] = [#(#size),*];
            }
        });
        let aliases = self.interface().aliases[index].iter().map(|(alias, ty)| {
            let doc = format!("What this entry point takes as its `{alias}`.");
            let (alias, ty) = (ident(alias), self.host_type(ty, Place::Inner));
            code!(#[doc = #doc] pub type #alias = #ty;)
        });
        code! {
            #doc
            pub mod #name {
                use super::#rt;
                /// A SPIR-V module that holds just this entry point.
                pub const SPIRV: &[u32] = #spirv;
                /// What this entry point needs from its host.
                pub const ENTRY_POINT: #rt::vulkan::EntryPoint = #table;
                #workgroup_size
                #(#aliases)*
                #attributes
            }
        }
    }

    fn vulkan_entry_table(&self, index: usize) -> Code {
        let (rt, module) = (self.rt, self.model.module);
        let entry = &module.entry_points[index];
        let (name, stage) = (&entry.declaration.name, ident(entry.stage.identifier()));
        let spirv_name = CString::new(&*entry.spirv_name).expect("a name has no NUL");
        let spirv_name = Literal::c_string(&spirv_name);
        let size = |list: &[PushConstant], index: Option<usize>| {
            index.map_or(0, |index| list[index].ty.size.next_multiple_of(4))
        };
        let push_constant_size = size(&module.push_constants, entry.push_constant);
        let shader_record_size = size(&module.shader_records, entry.shader_record);

        let bindings = self.interface().bindings_of(module, entry).into_iter();
        let buffers = self.model.versions[index].vertex_buffers.iter();
        let constants = entry.specialization_constants.iter().map(|&index| {
            let constant = &module.specialization_constants[index];
            let (name, id) = (&constant.declaration.name, constant.id);
            code!(#rt::table::Constant::new(#name, #id))
        });
        let features = entry.vulkan_features.iter().map(|feature| ident(feature.identifier()));
        let lists: [(&str, Vec<Code>); 7] = [
            ("bindings", bindings.map(|binding| self.vulkan_binding(binding)).collect()),
            ("vertex_buffers", buffers.map(|buffer| self.vertex_buffer(buffer)).collect()),
            ("constants", constants.collect()),
            ("features", features.map(|feature| code!(#rt::vulkan::Feature::#feature)).collect()),
            ("inputs", entry.inputs.iter().map(|varying| self.varying(varying)).collect()),
            ("outputs", entry.outputs.iter().map(|varying| self.varying(varying)).collect()),
            ("exchanges", self.exchanges(entry)),
        ];
        let lists = lists.iter().filter(|(_, items)| !items.is_empty()).map(|(field, items)| {
            let field = ident(field);
            code!(entry.#field = &[#(#items),*];)
        });
        let primitives = self.primitives(entry.primitives);
        code! {
            {
                let mut entry = #rt::vulkan::EntryPoint::new(#name, #rt::vulkan::Stage::#stage, SPIRV, #spirv_name);
                entry.push_constant_size = #push_constant_size;
                entry.shader_record_size = #shader_record_size;
                #primitives
                #(#lists)*
                entry
            }
        }
    }

    fn primitives(&self, primitives: Primitives) -> Option<Code> {
        let (rt, is_point_mode) = (self.rt, primitives.is_point_mode);
        let [vertices, points] = [primitives.vertices, primitives.control_points].map(optional);
        let domain = primitives.domain.map(|domain| ident(domain.identifier()));
        let domain = optional(domain.map(|domain| code!(#rt::vulkan::Domain::#domain)));
        (primitives != Primitives::NONE).then(|| {
            code!(entry.primitives = #rt::vulkan::Primitives::new(#vertices, #points, #domain, #is_point_mode);)
        })
    }

    fn varying(&self, varying: &Varying) -> Code {
        let (rt, name) = (self.rt, &varying.declaration.name);
        let mut semantic = varying.semantic.clone().unwrap_or_default().to_uppercase();
        if semantic.ends_with(|last: char| !last.is_ascii_digit()) {
            semantic.push('0');
        }
        // A narrower number passes as one of 32 bits.
        let scalar = match varying.scalar {
            Scalar::F16 => Scalar::F32,
            Scalar::I8 | Scalar::I16 => Scalar::I32,
            Scalar::Bool | Scalar::U8 | Scalar::U16 => Scalar::U32,
            other => other,
        };
        let (scalar, location, components) = (scalar.name(), varying.location, varying.components);
        let is_shared =
            varying.is_per_patch || varying.interpolation == Interpolation::PerPrimitive;
        code!(#rt::vulkan::Varying::new(#name, #semantic, #location, #scalar, #components, #is_shared))
    }

    fn exchanges(&self, entry: &EntryPoint) -> Vec<Code> {
        let rays = entry.ray_data.iter().map(|data| {
            let (route, is_taken) = match data.storage {
                RayStorage::Payload => ("RayPayload", false),
                RayStorage::IncomingPayload => ("RayPayload", true),
                RayStorage::Callable => ("CallableData", false),
                RayStorage::IncomingCallable => ("CallableData", true),
                RayStorage::Attributes => ("HitAttributes", entry.stage != Stage::Intersection),
            };
            (route, is_taken, &data.type_name, contents_of(data.ty.as_ref()))
        });
        let task = entry.payload.iter().map(|payload| {
            (
                "TaskPayload",
                entry.stage == Stage::Mesh,
                &payload.type_name,
                format!("{} bytes", payload.size),
            )
        });
        let exchanges = rays.chain(task).map(|(route, is_taken, name, contents)| {
            let (rt, route) = (self.rt, ident(route));
            code!(#rt::vulkan::Exchange::new(#rt::vulkan::Route::#route, #is_taken, #name, #contents))
        });
        exchanges.collect()
    }

    /// The method of `Constants`, if the module is for Vulkan.
    pub fn vulkan_specialization(&self, name: &Ident) -> Option<Code> {
        self.model.vulkan.as_ref()?;
        let (rt, constants) = (self.rt, &self.model.module.specialization_constants);
        let calls =
            constants.iter().zip(&self.model.specialization_constants).map(|(constant, field)| {
                let id = constant.id;
                let cast =
                    (constant.scalar == Scalar::Bool).then(|| code!(as ::core::primitive::u32));
                code!(.with(#id, self.#field #cast))
            });
        Some(code! {
            impl #name {
                /// These values, as a pipeline takes them.
                #[must_use]
                pub fn specialization(&self) -> #rt::vulkan::Specialization {
                    <#rt::vulkan::Specialization as ::core::default::Default>::default() #(#calls)*
                }
            }
        })
    }

    fn referent_type(&self, index: usize, place: Place) -> Code {
        let ty = self.interface().referents.get(&index);
        ty.map_or(code!(::core::ffi::c_void), |ty| self.host_type(ty, place))
    }

    pub fn pointer_type(&self, index: usize, place: Place) -> Code {
        let (rt, pointee) = (self.rt, self.referent_type(index, place));
        code!(#rt::vulkan::DevicePtr<#pointee>)
    }

    pub fn handle_type(&self, index: usize, place: Place) -> Code {
        use DescriptorType::*;
        let (rt, referent) = (self.rt, &self.model.module.referents[index]);
        let Some(descriptor) = referent.descriptor.filter(|&kind| kind != InputAttachment) else {
            return code!(#rt::vulkan::Handle<::core::ffi::c_void>);
        };
        let argument = match descriptor {
            CombinedImageSampler | SampledImage | StorageImage => {
                let shape = ident(referent.dimension.unwrap_or(Dimension::D2).identifier());
                code!(<#rt::vulkan::descriptor::#shape>)
            }
            UniformBuffer | StorageBuffer => {
                let contents = self.referent_type(index, place);
                code!(<#contents>)
            }
            _ => Code::default(),
        };
        let descriptor = ident(descriptor.identifier());
        code!(#rt::vulkan::Handle<#rt::vulkan::descriptor::#descriptor #argument>)
    }
}
