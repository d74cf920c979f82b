//! User-defined attributes as constants.
//!
//! `[Range(0, 1)] float gain;` in `Params` gives a struct `RangeAttribute`, the constant
//! `Params::GAIN_RANGE`, and an element of `Params::RANGE_FIELDS`.

use std::mem;

use inslang_compiler::reflect::{Attribute, Declaration};
use proc_macro2::Ident;

use super::{Generator, Place, number};
use crate::code::{Code, code};
use crate::model::bindings::FieldType;
use crate::model::names::{Scope, camel_case, screaming_case, snake_case};

pub struct AttributeType {
    slang_name: String,
    name: Ident,
    fields: Vec<(Ident, Code)>,
}

impl Generator<'_> {
    /// The associated constants of a struct.
    pub fn struct_attributes(&mut self, index: usize) -> Code {
        let (rt, structure, mut scope) =
            (self.rt, &self.model.types.structs[index], Scope::default());
        let fields =
            structure.fields.iter().filter(|field| !field.declaration.attributes.is_empty());
        let (own, fields) = (structure.declaration.clone(), fields.cloned().collect::<Vec<_>>());
        let mut items = self.attribute_constants(&own, "", &mut scope, Place::Module);

        let mut tables = Vec::<(&str, Code, Vec<Code>)>::new();
        for field in &fields {
            let (name, offset) = (&field.declaration.name, number(field.offset));
            items.push(self.attribute_constants(
                &field.declaration,
                name,
                &mut scope,
                Place::Module,
            ));
            let field_type = self.host_type(&field.ty, Place::Module);
            for attribute in &field.declaration.attributes {
                let (ty, value) = self.attribute_value(attribute, Place::Module);
                let element = code!(#rt::table::Annotated::new(#name, #offset, #value).with_types::<Self, #field_type>());
                match tables.iter_mut().find(|(name, ..)| *name == attribute.name) {
                    Some((.., elements)) => elements.push(element),
                    None => tables.push((&attribute.name, ty, vec![element])),
                }
            }
        }
        for (attribute, ty, elements) in tables {
            let doc = format!("Every field that has `[{attribute}]`.");
            let name = screaming_case(attribute) + "_FIELDS";
            let name = scope.invent(&name, &name);
            items.push(code!(#[doc = #doc] pub const #name: &'static [#rt::table::Annotated<#ty>] = &[#(#elements),*];));
        }
        items
    }

    /// The constants for the attributes of the module's variables and enums.
    pub fn module_attributes(&mut self) -> Code {
        let module = self.model.module;
        let loose =
            self.model.shared_fields.iter().filter(|field| matches!(field.ty, FieldType::Value(_)));
        let owners = (module
            .bindings
            .iter()
            .filter(|binding| binding.block.is_none())
            .map(|binding| &binding.declaration))
        .chain(module.blocks.iter().map(|block| &block.declaration))
        .chain(loose.map(|field| &field.declaration))
        .chain(module.specialization_constants.iter().map(|constant| &constant.declaration))
        .chain(module.constants.iter().map(|constant| &constant.declaration))
        .chain(module.enums.iter().map(|enumeration| &enumeration.declaration));
        let (all, mut owners) = (owners.filter(|owner| !owner.attributes.is_empty()), Vec::new());
        // Permutations may give one variable several bindings.
        for owner in all {
            if !owners.contains(owner) {
                owners.push(owner.clone());
            }
        }
        let mut scope = mem::take(&mut self.model.value_scope);
        owners
            .iter()
            .map(|owner| self.attribute_constants(owner, &owner.name, &mut scope, Place::Module))
            .collect()
    }

    /// A constant for each attribute of `owner`, whose name starts with `prefix`.
    pub fn attribute_constants(
        &mut self,
        owner: &Declaration,
        prefix: &str,
        scope: &mut Scope,
        place: Place,
    ) -> Code {
        let constants = owner.attributes.iter().map(|attribute| {
            let words = [prefix, &attribute.name].map(screaming_case).join("_");
            let words = if prefix.is_empty() { &words[1..] } else { &words };
            let (name, (ty, value)) =
                (scope.invent(words, words), self.attribute_value(attribute, place));
            let doc = format!("The `[{}]` of `{}`.", attribute.name, owner.name);
            code!(#[doc = #doc] pub const #name: #ty = #value;)
        });
        constants.collect()
    }

    /// The struct for each attribute that has been met.
    pub fn attribute_structs(&self) -> Code {
        let structs = self.attribute_types.iter().map(|AttributeType { slang_name, name, fields }| {
            let doc = format!("The arguments of a `[{slang_name}]` attribute.");
            let fields = fields.iter().map(|(name, ty)| code!(#[doc = "An argument."] pub #name: #ty));
            code! {
                #[doc = #doc]
                #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)]
                pub struct #name { #(#fields),* }
            }
        });
        structs.collect()
    }

    fn attribute_value(&mut self, attribute: &Attribute, place: Place) -> (Code, Code) {
        let (types, values): (Vec<_>, Vec<_>) =
            attribute.args.iter().map(|(_, argument)| self.untyped(argument)).unzip();
        let known =
            self.attribute_types.iter().position(|known| known.slang_name == attribute.name);
        let index = known.unwrap_or_else(|| {
            let (name, mut scope) = (camel_case(&attribute.name) + "Attribute", Scope::default());
            let names =
                attribute.args.iter().map(|(name, _)| scope.invent(&snake_case(name), "argument"));
            self.attribute_types.push(AttributeType {
                slang_name: attribute.name.clone(),
                name: self.model.type_scope.invent(&name, &name),
                fields: names.zip(types).collect(),
            });
            self.attribute_types.len() - 1
        });
        let (AttributeType { name, fields, .. }, prefix) =
            (&self.attribute_types[index], place.prefix());
        let fields = fields.iter().map(|(name, _)| name);
        (code!(#prefix #name), code!(#prefix #name { #(#fields: #values),* }))
    }
}
