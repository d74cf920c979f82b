//! The types through which modules share a vertex struct.

use proc_macro2::Ident;
use quote::format_ident;

use super::fields::serde_with;
use super::structs::parameter_name;
use super::{Generator, Place, RUNTIME, doc};
use crate::code::{Code, code};
use crate::model::shared_vertex::Alias;
use crate::model::types::HostType;
use crate::model::vertex::Element;

impl Generator<'_> {
    /// The type of a vertex buffer's elements, in the module of an entry point.
    pub fn element_type(&self, element: &Element) -> Code {
        match element {
            Element::Own(ty) => self.host_type(ty, Place::Inner),
            Element::Shared(alias) => {
                let name = &self.model.vertices.aliases[*alias].name;
                code!(super::#name)
            }
        }
    }

    pub fn shared_vertices(&self) -> Code {
        let vertices = &self.model.vertices;
        let aliases = vertices.aliases.iter().map(|Alias { name, hidden, arguments }| {
            let arguments = arguments.iter().map(|ty| self.host_type(ty, Place::Module));
            code! {
                /// The elements of a vertex buffer. Every module that reads them so has this type.
                pub type #name = self::#hidden<#(#arguments),*>;
            }
        });
        aliases.chain(vertices.twins.iter().map(|(index, name)| self.twin(*index, name))).collect()
    }

    /// A struct with the fields of another, each of any type that leaves no gap.
    fn twin(&self, index: usize, name: &Ident) -> Code {
        let (rt, derives) = (self.rt, &self.derives);
        let (structure, names) =
            (&self.model.types.structs[index], &self.model.structs[index].fields);
        let types = Vec::from_iter((0..names.len()).map(|at| format_ident!("T{at}")));
        let has_forms = cfg!(feature = "serde") && self.uses_serde();
        let numbers = if has_forms { code!(+ #rt::__private::Numbers) } else { Code::default() };
        let (mut members, mut parameters, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for ((field, name), ty) in structure.fields.iter().zip(names).zip(&types) {
            let doc =
                doc(&field.declaration, || format!("The input `{}`.", field.declaration.name));
            let form = has_forms
                .then(|| serde_with(format!("<{ty} as {RUNTIME}::__private::Numbers>::Form")));
            members.push(code!(#doc #form pub #name: #ty));
            let parameter = parameter_name(name);
            parameters.push(match field.ty {
                HostType::Scalar(_) | HostType::Enum(..) => code!(#parameter: #ty),
                _ => code!(#parameter: impl ::core::convert::Into<#ty>),
            });
            values.push(code!(#name: ::core::convert::Into::into(#parameter)));
        }
        let bounds =
            Vec::from_iter(types.iter().map(|ty| code!(#ty: #rt::__private::Words #numbers)));
        let (generics, ty) = (code!(<#(#bounds),*>), code!(#name<#(#types),*>));
        let doc = format!(
            "`{}` as a packed vertex, in the formats that a module names.",
            structure.full_name
        );
        code! {
            #[doc = #doc]
            #[derive(
                ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug,
                ::core::default::Default, ::core::cmp::PartialEq #(, #derives)*
            )]
            #[repr(C)]
            pub struct #name #generics { #(#members),* }
            unsafe impl #generics #rt::bytemuck::Zeroable for #ty {}
            unsafe impl #generics #rt::bytemuck::Pod for #ty {}
            impl #generics #ty {
                /// A value with these fields.
                pub fn new(#(#parameters),*) -> Self {
                    Self { #(#values),* }
                }
            }
        }
    }
}
