//! The entry points that stay generic in Rust, and the trait that bounds them.
//!
//! Each instance has a hidden module as any entry point does. The generic items pick among those by
//! the type's place in the list.

use quote::format_ident;
use syn::ext::IdentExt;

use super::definitions::defined_name;
use super::{Generator, Place, doc, number};
use crate::code::{Code, code};
use crate::model::bindings::FieldType;
use crate::model::generic::{GenericEntry, GenericField, Generics, Pattern};

impl Generator<'_> {
    pub fn generics(&self) -> Code {
        let Some(generics) = &self.model.generics else { return Code::default() };
        let mut items = self.bound(generics);
        items
            .extend(generics.entry_points.iter().map(|entry| self.generic_module(generics, entry)));
        items
    }

    /// The trait, and its implementation for each listed type.
    fn bound(&self, Generics { bound, types, entry_points }: &Generics) -> Code {
        let rt = self.rt;
        let listed = Vec::from_iter(types.iter().map(|(text, _)| text.as_str())).join(", ");
        let doc = format!("The types for which the generic entry points are compiled: `{listed}`.");
        let label = format!("the module has `#[types({listed})]`");
        let (mut declarations, mut definitions) =
            (Code::default(), vec![Code::default(); types.len()]);
        for entry in entry_points {
            for field in &entry.fields {
                let Some(Pattern::Associated(name, values)) = &field.contents else { continue };
                let doc = format!("What `{}` of `{}` holds.", field.name, entry.name);
                declarations.push(
                    code!(#[doc = #doc] type #name: #rt::bytemuck::Pod + ::core::fmt::Debug;),
                );
                for (definitions, value) in definitions.iter_mut().zip(values) {
                    let value = self.host_type(value, Place::Module);
                    definitions.push(code!(type #name = #value;));
                }
            }
            let (module, method) = (&entry.name, bind_method(entry));
            let arguments = entry.arguments(code!('_), code!(Self));
            let signature = code! {
                fn #method<'b>(bindings: &'b #module::Bindings #arguments, sink: &mut impl #rt::__private::Sink<'b>)
            };
            declarations.push(self.with_runtime(code!(#[doc(hidden)] #signature;)));
            for (definitions, &instance) in definitions.iter_mut().zip(&entry.instances) {
                let instance = &self.model.entry_points[instance].name;
                definitions.push(self.with_runtime(code! {
                    #[inline(always)]
                    #signature { #rt::Bind::<#instance::Shader>::bind(bindings, sink) }
                }));
            }
        }
        let indices = 0..types.len();
        let types = types.iter().map(|(_, ty)| self.host_type(ty, Place::Module));
        code! {
            #[doc = #doc]
            #[diagnostic::on_unimplemented(
                message = "the shader module is not compiled for `{Self}`",
                label = #label,
                note = "add the type's Slang name to that attribute"
            )]
            pub trait #bound: #rt::bytemuck::Pod + ::core::fmt::Debug {
                #[doc(hidden)]
                const INDEX: usize;
                #declarations
            }
            #(impl #bound for #types { const INDEX: usize = #indices; #definitions })*
        }
    }

    fn generic_module(&self, generics: &Generics, entry: &GenericEntry) -> Code {
        let (rt, bound) = (self.rt, &generics.bound);
        let declaration = &entry.declaration;
        let doc = doc(declaration, || format!("The generic entry point `{}`.", declaration.name));
        let name = defined_name(&entry.name, declaration);
        let instances = entry.instances.iter().map(|&index| &self.model.entry_points[index].name);
        let constants = self.model.constants_struct.as_ref();
        let constants = constants.map(|name| code!(pub use super::#name as Constants;));
        let (shader, bindings) =
            (self.generic_shader(generics), self.generic_bindings(generics, entry));
        let runtime = self.with_runtime(code!(#shader #bindings));
        code! {
            #doc
            pub mod #name {
                use super::#rt;
                /// What the instance for `T` needs from its host, with its code.
                pub const fn entry_point<T: super::#bound>() -> &'static #rt::table::EntryPoint {
                    [#(&super::#instances::ENTRY_POINT),*][<T as super::#bound>::INDEX]
                }
                #constants
                #runtime
            }
        }
    }

    fn generic_shader(&self, Generics { bound, .. }: &Generics) -> Code {
        let (rt, constants) = (self.rt, self.constants_type());
        let result = code!(::core::result::Result<Pipeline<T>, #rt::Error>);
        let with_constants = self.model.constants_struct.as_ref().map(|_| {
            code! {
                /// The pipeline with these specialization constants, made once for each value.
                pub fn pipeline_with<T: super::#bound>(ctx: &#rt::Context, constants: Constants) -> #result {
                    Pipeline::new(ctx, &constants)
                }
            }
        });
        code! {
            /// The instance for `T`, as a type.
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            pub struct Shader<T>(::core::marker::PhantomData<T>);
            impl<T> ::core::default::Default for Shader<T> {
                fn default() -> Self {
                    Self(::core::marker::PhantomData)
                }
            }
            impl<T> #rt::__private::Generated for Shader<T> {}
            impl<T: super::#bound> #rt::Shader for Shader<T> {
                const ENTRY_POINT: &'static #rt::table::EntryPoint = entry_point::<T>();
                type Constants = #constants;
            }
            impl<T: super::#bound> #rt::ComputeShader for Shader<T> {}
            /// The instance for `T`, ready to run.
            pub type Pipeline<T> = #rt::ComputePipeline<Shader<T>>;
            /// The pipeline for `T`, which is made once for each context.
            pub fn pipeline<T: super::#bound>(ctx: &#rt::Context) -> #result {
                Pipeline::new(ctx, &::core::default::Default::default())
            }
            #with_constants
        }
    }

    fn generic_bindings(&self, generics: &Generics, entry: &GenericEntry) -> Code {
        let (rt, bound, fields) = (self.rt, &generics.bound, &entry.fields);
        let members = fields.iter().map(|field| {
            let declaration = &field.first.declaration;
            let doc = doc(declaration, || format!("The shader's `{}`.", declaration.name));
            let (name, ty) =
                (defined_name(&field.name, declaration), self.generic_type(generics, field));
            code!(#doc pub #name: #ty,)
        });
        let parameters = entry.arguments(code!('a), code!(T: super::#bound));
        let own = entry.arguments(code!('_), code!(T));
        let impls = entry.instances.iter().zip(&generics.types).map(|(&index, (_, ty))| {
            let instance = &self.model.entry_points[index];
            let bind = self.entry_bind(index, |field| (&instance.field_names[field], false));
            let arguments = entry.arguments(code!('_), self.host_type(ty, Place::Inner));
            let instance = &instance.name;
            code!(#[doc(hidden)] impl #rt::Bind<super::#instance::Shader> for Bindings #arguments { #bind })
        });
        let method = bind_method(entry);
        code! {
            /// What this entry point uses.
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            pub struct Bindings #parameters { #(#members)* }
            #(#impls)*
            impl<T: super::#bound> #rt::Bind<Shader<T>> for Bindings #own {
                #[inline(always)]
                fn bind<'b>(&'b self, sink: &mut impl #rt::__private::Sink<'b>) {
                    <T as super::#bound>::#method(self, sink)
                }
            }
        }
    }

    fn generic_type(&self, generics: &Generics, field: &GenericField) -> Code {
        let Some(pattern) = &field.contents else {
            return self.field_type(&field.first.ty, Place::Inner);
        };
        let (rt, contents) = (self.rt, pattern_type(generics, pattern));
        match field.first.ty {
            FieldType::Buffer(_) => code!(&'a #rt::Buffer<#contents>),
            FieldType::Uniform(_) => code!(&'a #rt::Uniform<#contents>),
            FieldType::Shaped(_, axes) => {
                let axes = number(axes);
                code!(&'a #rt::Array<#contents, #axes>)
            }
            _ => contents,
        }
    }
}

impl GenericEntry {
    /// The brackets after its `Bindings`. Rust refuses a parameter that no field uses.
    fn arguments(&self, lifetime: Code, ty: Code) -> Code {
        let mut arguments = Vec::new();
        if self.fields.iter().any(|field| !matches!(field.first.ty, FieldType::Value(_))) {
            arguments.push(lifetime);
        }
        if self.fields.iter().any(|field| field.contents.is_some()) {
            arguments.push(ty);
        }
        code!(<#(#arguments),*>)
    }
}

fn pattern_type(generics: &Generics, pattern: &Pattern) -> Code {
    let bound = &generics.bound;
    match pattern {
        Pattern::Listed => code!(T),
        Pattern::Array(element, len) => {
            let (element, len) = (pattern_type(generics, element), number(*len));
            code!([#element; #len])
        }
        Pattern::Associated(name, _) => code!(<T as super::#bound>::#name),
    }
}

/// The trait's method that binds an entry point's `Bindings` for one type.
fn bind_method(entry: &GenericEntry) -> proc_macro2::Ident {
    format_ident!("__bind_{}", entry.name.unraw())
}
