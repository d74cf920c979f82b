//! The structs that cross to the host.

use inslang_compiler::Scalar;
use proc_macro2::{Ident, Literal};
use quote::format_ident;

use super::definitions::defined_name;
use super::{Generator, Place, doc, number};
use crate::code::{Code, code};
use crate::model::names::Scope;
use crate::model::types::HostType;

/// Padding before the field with this index, or at the end.
struct Gap {
    before: usize,
    name: Ident,
    size: u32,
}

impl Generator<'_> {
    pub fn structure(&mut self, index: usize) -> Code {
        let is_imported = |index: usize| self.model.structs[index].name.imported.is_some();
        let siblings = self
            .model
            .types
            .siblings(index)
            .filter(|&from| !is_imported(from) || !is_imported(index));
        let conversions: Code = siblings.filter_map(|from| self.conversion(from, index)).collect();
        if is_imported(index) {
            return conversions;
        }
        let attributes = self.struct_attributes(index);
        let (rt, structure) = (self.rt, &self.model.types.structs[index]);
        let (name, fields) = (&self.model.structs[index].name, &self.model.structs[index].fields);
        let debug = self.debug(&name.ident, None, fields);
        let (definition, constructor) = (self.definition(index), self.constructor(index));
        let alternatives = structure.alternatives.iter().flatten();
        let alternatives = alternatives.map(|(id, ty)| self.alternative(index, *id, ty));
        let header = structure.tail.as_ref().map(|(element, offset)| {
            let (element, offset) = (self.host_type(element, Place::Module), number(*offset));
            code! {
                impl #rt::__private::Generated for #name {}
                impl #rt::Header for #name {
                    type Element = #element;
                    const TAIL_OFFSET: usize = #offset;
                }
            }
        });
        let default = structure.default.as_ref().map(|bytes| {
            let value = if bytes.is_empty() {
                code!(#rt::bytemuck::Zeroable::zeroed())
            } else {
                let bytes = Literal::byte_string(bytes);
                code!(#rt::__private::resize(#bytes))
            };
            code! {
                impl ::core::default::Default for #name {
                    fn default() -> Self { #value }
                }
            }
        });
        // `Pod` is sound because the fields are `Pod`, and `size_check` shows that they leave no gap.
        code! {
            #definition
            unsafe impl #rt::bytemuck::Zeroable for #name {}
            unsafe impl #rt::bytemuck::Pod for #name {}

            impl #name {
                #constructor
                #attributes
            }
            #default
            #debug
            #conversions
            #(#alternatives)*
            #header
        }
    }

    /// Has rustc confirm the size of each struct and of each of its fields. The fields and the
    /// padding were chosen so that their sizes add up to the struct's. So Rust has then added no gap,
    /// and every field is at the shader's offset.
    pub fn size_check(&self) -> Code {
        let (mut sized, host) = (Vec::new(), &self.model.types);
        let mut add = |ty: Code, size: u32| {
            let pair = (ty, size);
            if !sized.contains(&pair) {
                sized.push(pair);
            }
        };
        for (index, structure) in host.structs.iter().enumerate() {
            let name = &self.model.structs[index].name;
            if name.imported.is_some() {
                continue;
            }
            add(code!(#name), structure.size);
            for (at, field) in structure.fields.iter().enumerate() {
                if !matches!(field.ty, HostType::Scalar(_)) {
                    add(self.type_of_field(index, at), host.size(&field.ty));
                }
            }
        }
        if sized.is_empty() {
            return Code::default();
        }
        let types = sized.iter().map(|(ty, _)| ty);
        let sizes = sized.iter().map(|&(_, size)| number(size));
        // One pattern checks them all, since each `assert!` would be two more macros to expand.
        code! {
            const _: () = {
                let [#(#sizes),*] = [#(::core::mem::size_of::<#types>()),*] else {
                    ::core::panic!("a struct is not laid out as in the shader")
                };
            };
        }
    }

    fn definition(&self, index: usize) -> Code {
        let (rt, derives) = (self.rt, &self.derives);
        let (structure, names) = (&self.model.types.structs[index], &self.model.structs[index]);
        let skip = if self.uses_serde() { code!(#[serde(skip)]) } else { Code::default() };

        let (mut gaps, mut members) = (self.gaps(index).into_iter().peekable(), Code::default());
        for at in 0..=structure.fields.len() {
            if let Some(Gap { name, size, .. }) = gaps.next_if(|gap| gap.before == at) {
                let size = number(size);
                let ty = self.aliased(Place::Module, |_| code!(#rt::__private::Padding<#size>));
                // Public, or `..Default::default()` would not compile.
                members.push(code!(#[doc(hidden)] #skip pub #name: #ty,));
            }
            if let Some(field) = structure.fields.get(at) {
                let doc = doc(&field.declaration, || format!("At byte {}.", field.offset));
                let name = defined_name(&names.fields[at], &field.declaration);
                let (ty, form) = (self.type_of_field(index, at), self.serde_attribute(&field.ty));
                members.push(code!(#doc #form pub #name: #ty,));
            }
        }
        let doc =
            doc(&structure.declaration, || format!("The shader's `{}`.", structure.full_name));
        let why = "It has no `Default`, since the shader's `{}` is no constant that it can hold.";
        let lacks_default = if structure.default.is_none() {
            code!(#[doc = ""] #[doc = #why])
        } else {
            Code::default()
        };
        let name = defined_name(&names.name.ident, &structure.declaration);
        code! {
            #doc
            #lacks_default
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::cmp::PartialEq #(, #derives)*)]
            #[repr(C)]
            pub struct #name { #members }
        }
    }

    fn constructor(&self, index: usize) -> Code {
        let (structure, names) =
            (&self.model.types.structs[index], &self.model.structs[index].fields);
        let (mut parameters, mut values) = (Vec::new(), Vec::new());
        for (at, (field, name)) in structure.fields.iter().zip(names).enumerate() {
            let (ty, name) = (self.type_of_field(index, at), parameter_name(name));
            // A number is taken as its own type, so that a literal infers it.
            let converts = match field.ty {
                HostType::Scalar(scalar) => scalar == Scalar::Bool,
                HostType::Vector(..) | HostType::Matrix { .. } | HostType::PaddedArray { .. } => {
                    true
                }
                HostType::Struct(index) => self.model.types.structs[index].alternatives.is_some(),
                _ => false,
            };
            if converts {
                parameters.push(code!(#name: impl ::core::convert::Into<#ty>));
                values.push(code!(::core::convert::Into::into(#name)));
            } else {
                parameters.push(code!(#name: #ty));
                values.push(code!(#name));
            }
        }
        let value = self.struct_literal(index, &values);
        code! {
            /// A value with these fields.
            #[must_use]
            pub fn new(#(#parameters),*) -> Self {
                #value
            }
        }
    }

    fn conversion(&self, from: usize, to: usize) -> Option<Code> {
        let value = self.struct_literal(to, &self.convert_fields(from, to)?);
        let (from, to) = (&self.model.structs[from].name, &self.model.structs[to].name);
        Some(code! {
            impl ::core::convert::From<#from> for #to {
                fn from(value: #from) -> Self {
                    #value
                }
            }
        })
    }

    /// Conversions between an interface value and each form of one type that it can hold.
    fn alternative(&self, index: usize, id: u32, packed: &HostType) -> Code {
        let (rt, name) = (self.rt, &self.model.structs[index].name);
        let mut forms = vec![packed.clone()];
        if let HostType::Struct(packed) = *packed {
            forms.extend(self.model.types.siblings(packed).map(HostType::Struct));
        }
        let packed_type = self.host_type(packed, Place::Module);
        let conversions = forms.iter().filter_map(|form| {
            let pack = self.convert(code!(value), form, packed)?;
            let unpack = self.convert(code!(value), packed, form)?;
            let form = self.host_type(form, Place::Module);
            Some(code! {
                impl ::core::convert::From<#form> for #name {
                    fn from(value: #form) -> Self {
                        let value: #packed_type = #pack;
                        Self::new(#id, #rt::__private::resize(&value))
                    }
                }
                impl ::core::convert::TryFrom<#name> for #form {
                    type Error = #name;
                    fn try_from(value: #name) -> ::core::result::Result<Self, #name> {
                        if value.id != #id {
                            return ::core::result::Result::Err(value);
                        }
                        let value: #packed_type = #rt::__private::resize(&value.payload);
                        ::core::result::Result::Ok(#unpack)
                    }
                }
            })
        });
        conversions.collect()
    }

    /// A struct with these values for its fields, and its padding.
    pub fn struct_literal(&self, index: usize, values: &[Code]) -> Code {
        let (rt, names) = (self.rt, &self.model.structs[index]);
        let (name, fields) = (&names.name, &names.fields);
        let gaps = self.gaps(index).into_iter().map(|gap| gap.name);
        code!(#name { #(#fields: #values,)* #(#gaps: #rt::__private::Padding::ZERO,)* })
    }

    fn gaps(&self, index: usize) -> Vec<Gap> {
        let (types, mut scope) = (&self.model.types, Scope::default());
        for name in self.model.structs[index].fields.iter().map(Ident::to_string) {
            if name.starts_with("_pad") {
                scope.invent(&name, &name);
            }
        }
        let (structure, mut gaps, mut end) = (&types.structs[index], Vec::new(), 0);
        let extents = structure.fields.iter().map(|field| (field.offset, types.size(&field.ty)));
        for (before, (offset, size)) in extents.chain([(structure.size, 0)]).enumerate() {
            if offset > end {
                let name = scope.invent(&format!("_pad{}", gaps.len()), "_padding");
                gaps.push(Gap { before, name, size: offset - end });
            }
            end = offset + size;
        }
        gaps
    }
}

/// The parameter of `new` for a field. Without a small letter, the field's own name could be a
/// constant's, and so a pattern.
pub fn parameter_name(field: &Ident) -> Ident {
    if field.to_string().contains(char::is_lowercase) {
        field.clone()
    } else {
        format_ident!("{}_value", field)
    }
}
