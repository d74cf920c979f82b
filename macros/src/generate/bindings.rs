//! `Bindings` structs and parameter blocks.

use inslang_compiler::Scalar;
use inslang_compiler::reflect::{SampleType, Stages};
use proc_macro2::Ident;
use quote::format_ident;
use syn::ext::IdentExt;

use super::definitions::{defined_name, unlisted};
use super::{Generator, Place, doc, number, optional_type};
use crate::code::{Code, code};
use crate::model::bindings::{Field, FieldSet, FieldType, Step};
use crate::model::names::ident;
use crate::model::types::HostType;

/// `<'_>`, if a struct of these fields borrows.
fn elided_lifetime(fields: &[Field]) -> Option<Code> {
    let borrows = fields.iter().any(|field| !matches!(field.ty, FieldType::Value(_)));
    if borrows { Some(code!(<'_>)) } else { None }
}

impl Generator<'_> {
    /// An entry point's `Bindings`, in its own module.
    pub fn entry_bindings(&self, index: usize) -> Code {
        let (rt, entry) = (self.rt, &self.model.entry_points[index]);
        let (fields, names) = (&self.model.versions[index].bindings.fields, &entry.field_names);
        let definition = self.field_struct(&ident("Bindings"), fields, names, Place::Inner);
        let bind = self.entry_bind(index, |field| (&names[field], fields[field].is_optional));
        let lifetime = elided_lifetime(fields);
        let unit = if fields.is_empty() {
            code!(impl #rt::Bind<Shader> for () { #bind })
        } else {
            Code::default()
        };
        code! {
            /// What this entry point uses.
            #definition
            impl #rt::Bind<Shader> for Bindings #lifetime { #bind }
            #unit
        }
    }

    /// The `Bindings` that every entry point accepts.
    pub fn module_bindings(&self) -> Code {
        let (rt, model, name) = (self.rt, &self.model, &self.model.shared_bindings);
        let definition =
            self.field_struct(name, &model.shared_fields, &model.shared_names, Place::Module);
        let lifetime = elided_lifetime(&model.shared_fields);
        let impls = model.entry_points.iter().enumerate();
        let impls = impls.filter(|&(index, _)| model.module.entry_points[index].listed.is_none());
        let impls = impls.map(|(index, entry)| {
            let bind = self.entry_bind(index, |field| {
                let place = entry.shared_places[field];
                (&model.shared_names[place], model.shared_fields[place].is_optional)
            });
            let entry = &entry.name;
            code!(impl #rt::Bind<#entry::Shader> for #name #lifetime { #bind })
        });
        self.with_runtime(code! {
            /// What any entry point of the module uses. Each accepts this in place of its own.
            #definition
            #(#impls)*
        })
    }

    pub fn block(&self, index: usize) -> Code {
        let (rt, source, block) =
            (self.rt, &self.model.module.blocks[index], &self.model.blocks[index]);
        let name = defined_name(&block.name.ident, &source.declaration);
        let (label, group) = (source.path.join("."), source.set);
        let doc = doc(&source.declaration, || {
            format!("The `ParameterBlock<{}>` `{label}`.", source.type_name)
        });
        let bindings = self.bindings_table(source.bindings.iter().copied(), None, Place::Inner);
        let id = match &block.name.imported {
            Some(hidden) => code!(super::#hidden::__ID),
            None => Code::token(block.id),
        };
        let module = |runtime: Code| {
            let (runtime, unlisted) = (self.with_runtime(runtime), unlisted());
            code! {
                #doc
                pub mod #name {
                    use super::#rt;
                    /// The index of the bind group, or descriptor set.
                    pub const GROUP: u32 = #group;
                    /// All members, whether or not an entry point uses them.
                    pub const BINDINGS: &[#rt::table::Binding] = #bindings;
                    #unlisted
                    pub const __ID: u64 = #id;
                    #runtime
                }
            }
        };
        if let Some(hidden) = &block.name.imported {
            return module(code!(#[doc(inline)] pub use super::#hidden::{Block, Layout, Members};));
        }

        let (fields, names) = (&block.members.fields, &block.member_names);
        let members = self.field_struct(&ident("Members"), fields, names, Place::Inner);
        let calls = self.calls(&block.members, Stages::default(), |field| (&names[field], false));
        let (bind, lifetime) = (self.bind(calls), elided_lifetime(fields));
        let layout = self.with_plain_traits(
            code!(
                pub enum Layout {}
            ),
            &ident("Layout"),
            None,
            &[],
        );
        module(code! {
            /// The block as a type.
            #layout
            impl #rt::__private::Generated for Layout {}
            impl #rt::BlockLayout for Layout {
                const NAME: &'static str = #label;
                const GROUP: u32 = GROUP;
                const BINDINGS: &'static [#rt::table::Binding] = BINDINGS;
                const ID: u64 = __ID;
            }

            /// The bind group, which `Block::new` builds from [`Members`].
            pub type Block = #rt::Block<Layout>;

            /// The block's resources.
            #members
            impl #rt::__private::Generated for Members #lifetime {}
            impl #rt::__private::Members for Members #lifetime {
                type Layout = Layout;
                #bind
            }
        })
    }

    fn field_struct(&self, name: &Ident, fields: &[Field], names: &[Ident], place: Place) -> Code {
        let lifetime = elided_lifetime(fields).map(|_| code!(<'a>));
        let docs = fields.iter().map(|field| {
            doc(&field.declaration, || format!("The shader's `{}`.", field.declaration.name))
        });
        let defined =
            names.iter().zip(fields).map(|(name, field)| defined_name(name, &field.declaration));
        let types = fields
            .iter()
            .map(|field| optional_type(self.field_type(&field.ty, place), field.is_optional));
        let definition = code!(pub struct #name #lifetime { #(#docs pub #defined: #types,)* });
        self.with_plain_traits(definition, name, elided_lifetime(fields), names)
    }

    pub fn field_type(&self, ty: &FieldType, place: Place) -> Code {
        let rt = self.rt;
        let holding = |container: Code, element| {
            let element = self.host_type(element, place);
            code!(&'a #rt::#container<#element>)
        };
        match ty {
            FieldType::Uniform(ty) => holding(code!(Uniform), ty),
            FieldType::Buffer(ty) => holding(code!(Buffer), ty),
            FieldType::TailBuffer(ty) => holding(code!(TailBuffer), ty),
            FieldType::Shaped(ty, axes) => {
                let (ty, axes) = (self.host_type(ty, place), number(*axes));
                code!(&'a #rt::Array<#ty, #axes>)
            }
            FieldType::Texture(dimension, sample_type) => {
                let dimension = ident(dimension.identifier());
                let sample = match sample_type {
                    SampleType::Float { .. } => code!(f32),
                    SampleType::Sint => code!(i32),
                    SampleType::Uint => code!(u32),
                    SampleType::Depth => code!(#rt::texture::Depth),
                };
                code!(&'a #rt::Texture<#rt::texture::#dimension, #sample>)
            }
            FieldType::Sampler => code!(&'a #rt::Sampler),
            FieldType::ComparisonSampler => code!(&'a #rt::ComparisonSampler),
            FieldType::AccelerationStructure => code!(&'a #rt::AccelerationStructure),
            FieldType::Array(element, len) => {
                let (element, len) = (self.field_type(element, place), number(*len));
                code!([#element; #len])
            }
            FieldType::Slice(element, _) => {
                let element = self.field_type(element, place);
                code!(&'a [#element])
            }
            FieldType::Block(index) => {
                let (prefix, name) = (place.prefix(), &self.model.blocks[*index].name);
                code!(&'a #prefix #name::Block)
            }
            FieldType::Value(ty) => {
                self.glam_value(ty).unwrap_or_else(|| self.value_type(ty, place))
            }
        }
    }

    /// The `bind` of an entry point. `field` gives the name of each of its fields in the struct,
    /// and whether that is an `Option` there.
    pub fn entry_bind<'n>(&self, index: usize, field: impl Fn(usize) -> (&'n Ident, bool)) -> Code {
        let stage = self.model.module.entry_points[index].stage.mask();
        let calls =
            |version: usize| self.calls(&self.model.versions[version].bindings, stage, &field);
        self.bind(self.by_permutation(index, calls))
    }

    /// The method that hands the fields of a struct to the runtime.
    fn bind(&self, calls: Code) -> Code {
        let rt = self.rt;
        let arguments = if calls == Code::default() { code!(_) } else { code!(arguments) };
        code! {
            #[inline(always)]
            fn bind<'b>(&'b self, #arguments: &mut impl #rt::__private::Sink<'b>) { #calls }
        }
    }

    /// The statements of a `bind`. Any plain values among the fields are for `stage`.
    fn calls<'n>(
        &self,
        set: &FieldSet,
        stage: Stages,
        describe: impl Fn(usize) -> (&'n Ident, bool),
    ) -> Code {
        let (rt, fields, stage) = (self.rt, &set.fields, stage.vulkan());
        let mut unwrapping = Code::default();
        let mut value = |field: usize| {
            let (name, is_optional) = describe(field);
            if !is_optional {
                return code!(self.#name);
            }
            let (local, label) = (format_ident!("__field{field}"), name.unraw().to_string());
            unwrapping.push(code! {
                let ::core::option::Option::Some(#local) = self.#name else {
                    return arguments.missing(#stage, #label);
                };
            });
            code!(#local)
        };
        let calls = set.steps.iter().map(|step| match *step {
            Step::Resource { set, binding, field, element } => {
                match (element, &fields[field].ty, value(field)) {
                    (Some(element), _, array) => {
                        code!(arguments.resource(#set, #binding, #array[#element]);)
                    }
                    (None, FieldType::Array(..), array) => {
                        code!(arguments.array(#set, #binding, &#array);)
                    }
                    (None, FieldType::Slice(_, len), slice) => {
                        let (name, len) = (&fields[field].declaration.name, number(*len));
                        code!(arguments.slice(#set, #binding, #name, #len, #slice);)
                    }
                    (None, _, resource) => code!(arguments.resource(#set, #binding, #resource);),
                }
            }
            Step::Shape { set, binding, field } => {
                let array = value(field);
                code!(arguments.shape(#set, #binding, #array);)
            }
            Step::Block { set, field } => {
                let block = value(field);
                code!(arguments.block(#set, #block);)
            }
            Step::Values { slot, size, fields: ref parts } => {
                let parts = Vec::from_iter(parts.iter().map(|&(offset, field)| {
                    let (offset, value) = (number(offset), value(field));
                    let value = match &fields[field].ty {
                        FieldType::Value(HostType::Scalar(Scalar::Bool)) => {
                            code!(#rt::Bool::new(#value))
                        }
                        FieldType::Value(ty) if self.glam_value(ty).is_some() => {
                            code!(#rt::__private::to_plain(#value))
                        }
                        _ => value,
                    };
                    code!((#offset, #rt::bytemuck::bytes_of(&#value)))
                }));
                let size = number(size);
                let bytes = code!(&#rt::__private::pack::<#size>(&[#(#parts),*]));
                match slot {
                    Some((set, binding)) => {
                        code!(arguments.values(#stage, #set, #binding, #bytes);)
                    }
                    None => code!(arguments.push_constants(#stage, #bytes);),
                }
            }
        });
        let calls = Code::from_iter(calls);
        code!(#unwrapping #calls)
    }
}
