//! Enums, constants and specialization constants.

use inslang_compiler::Scalar;
use inslang_compiler::reflect::Value;
use proc_macro2::{Ident, Literal};

use super::definitions::defined_name;
use super::{Derive, Generator, Place, doc};
use crate::code::{Code, code};
use crate::model::Constant;
use crate::model::types::HostType;

impl Generator<'_> {
    /// A shader's enum becomes a newtype and not a Rust enum, since the GPU may write any number.
    pub fn enumeration(&self, index: usize) -> Code {
        let (rt, source) = (self.rt, &self.model.module.enums[index]);
        let (name, cases) = (&self.model.enums[index].name, &self.model.enums[index].cases);
        if name.imported.is_some() {
            return Code::default();
        }
        let (name, defined) = (&name.ident, defined_name(&name.ident, &source.declaration));
        let defined_cases =
            cases.iter().zip(&source.cases).map(|(name, (case, _))| defined_name(name, case));
        let (scalar, derives) = (self.scalar(source.scalar), &self.derives);
        let derives = derives
            .iter()
            .filter(|Derive { path, .. }| !path.ends_with("Eq") && !path.ends_with("Hash"));
        let values = source
            .cases
            .iter()
            .map(|&(_, value)| self.literal(&Value::Integer(source.scalar, value), source.scalar));
        let docs = source
            .cases
            .iter()
            .map(|(case, value)| doc(case, || format!("`{}`: {value}.", case.name)));
        let (label, labels) =
            (name.to_string(), cases.iter().map(|case| format!("{name}::{case}")));
        let doc = doc(&source.declaration, || {
            format!("The shader's enum `{}`.", source.declaration.name)
        });

        let is_flags = source.is_flags && source.scalar != Scalar::Bool;
        let flags = if is_flags { flag_operations(name) } else { Code::default() };
        code! {
            #doc
            #[derive(
                ::core::clone::Clone, ::core::marker::Copy, ::core::default::Default,
                ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash #(, #derives)*
            )]
            #[repr(transparent)]
            pub struct #defined(#[doc = "The number that the shader sees."] pub #scalar);
            unsafe impl #rt::bytemuck::Zeroable for #name {}
            unsafe impl #rt::bytemuck::Pod for #name {}

            impl #name {
                #(#docs pub const #defined_cases: Self = Self(#values);)*
            }
            impl ::core::fmt::Debug for #name {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    #(if *self == Self::#cases { return f.write_str(#labels); })*
                    f.debug_tuple(#label).field(&self.0).finish()
                }
            }
            #flags
        }
    }

    pub fn constant(&self, index: usize) -> Code {
        let source = &self.model.module.constants[index];
        let Constant { name, ty } = &self.model.constants[index];
        let typed = match (ty, &source.value) {
            (None, value) | (_, value @ Value::Bool(_)) => Some(self.untyped(value)),
            (Some(ty), value) => {
                self.typed(value, ty).map(|value| (self.host_type(ty, Place::Module), value))
            }
        };
        // What has no Rust literal, such as an interface value, stays in the shader.
        let Some((ty, value)) = typed else { return Code::default() };
        let doc =
            doc(&source.declaration, || format!("The shader's `{}`.", source.declaration.name));
        let name = defined_name(name, &source.declaration);
        code!(#doc pub const #name: #ty = #value;)
    }

    pub fn specialization_constants(&self) -> Code {
        let Some(name) = &self.model.constants_struct else { return Code::default() };
        let (rt, constants) = (self.rt, &self.model.module.specialization_constants);
        let (fields, ids) =
            (&self.model.specialization_constants, constants.iter().map(|constant| constant.id));
        let docs = constants
            .iter()
            .map(|constant| doc(&constant.declaration, || format!("Constant {}.", constant.id)));
        let defined = fields
            .iter()
            .zip(constants)
            .map(|(name, constant)| defined_name(name, &constant.declaration));
        let types = constants
            .iter()
            .map(|constant| self.value_type(&HostType::Scalar(constant.scalar), Place::Module));
        let defaults = constants.iter().map(|constant| match constant.scalar {
            Scalar::Bool => {
                let (_, value) = self.untyped(&constant.default);
                value
            }
            scalar => self.literal(&constant.default, scalar),
        });
        let values = self.vulkan_specialization(name).unwrap_or_else(|| {
            self.with_runtime(code! {
                impl #rt::__private::Generated for #name {}
                impl #rt::__private::Constants for #name {
                    fn values(&self) -> ::std::vec::Vec<(u32, f64)> {
                        ::std::vec![#((#ids, ::core::convert::From::from(self.#fields))),*]
                    }
                }
            })
        });
        code! {
            /// The module's specialization constants. `Default` gives the shader's values.
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::cmp::PartialEq)]
            pub struct #name {
                #(#docs pub #defined: #types,)*
            }
            impl ::core::default::Default for #name {
                fn default() -> Self {
                    Self { #(#fields: #defaults,)* }
                }
            }
            #values
        }
    }

    /// A constant expression of the type `ty`.
    fn typed(&self, value: &Value, ty: &HostType) -> Option<Code> {
        let rt = self.rt;
        let parts = match value {
            Value::Composite(parts) => &parts[..],
            _ => std::slice::from_ref(value),
        };
        let array = |element: &HostType| {
            let elements = parts.iter().map(|part| self.typed(part, element));
            elements.collect::<Option<Vec<_>>>().map(|elements| code!([#(#elements),*]))
        };
        match *ty {
            HostType::Scalar(scalar) => Some(self.literal(value, scalar)),
            HostType::Enum(index, scalar) => {
                let (name, value) = (&self.model.enums[index].name, self.literal(value, scalar));
                Some(code!(#name(#value)))
            }
            HostType::Vector(Scalar::Bool, _) => {
                array(&HostType::Scalar(Scalar::Bool)).map(|lanes| code!(#rt::BoolVector(#lanes)))
            }
            HostType::Vector(scalar, _) => array(&HostType::Scalar(scalar)),
            HostType::Matrix { scalar, columns, .. } => {
                let rows = array(&HostType::Array(Box::new(HostType::Scalar(scalar)), columns))?;
                let ty = self.host_type(ty, Place::Module);
                Some(code!(<#ty>::from_rows(#rows)))
            }
            HostType::Array(ref element, _) => array(element),
            HostType::PaddedArray { ref element, .. } => {
                array(element).map(|elements| code!(#rt::PaddedArray::new(#elements)))
            }
            HostType::Struct(index) if self.model.types.structs[index].alternatives.is_some() => {
                None
            }
            HostType::Struct(index) => {
                let fields = &self.model.types.structs[index].fields;
                if parts.len() != fields.len() {
                    return None;
                }
                let values = parts.iter().zip(fields).enumerate().map(|(at, (part, field))| {
                    Some(self.store_field(index, at, self.typed(part, &field.ty)?))
                });
                let values = values.collect::<Option<Vec<_>>>()?;
                Some(self.struct_literal(index, &values))
            }
            HostType::Padded { .. } | HostType::Pointer(_) | HostType::Handle(_) => None,
        }
    }

    /// The type and expression of a value that lies in no buffer.
    #[warn(clippy::wildcard_enum_match_arm)]
    pub fn untyped(&self, value: &Value) -> (Code, Code) {
        match value {
            Value::Bool(value) => (code!(bool), code!(#value)),
            Value::Text(text) => (code!(&'static str), code!(#text)),
            Value::Integer(scalar, _) | Value::Float(scalar, _) => {
                (self.scalar(*scalar), self.literal(value, *scalar))
            }
            Value::Composite(parts) => {
                let (types, values): (Vec<_>, Vec<_>) =
                    parts.iter().map(|part| self.untyped(part)).unzip();
                match &types[..] {
                    [first, rest @ ..] if rest.iter().all(|other| other == first) => {
                        let len = types.len();
                        (code!([#first; #len]), code!([#(#values),*]))
                    }
                    _ => (code!((#(#types,)*)), code!((#(#values,)*))),
                }
            }
            _ => unreachable!("every kind of value is listed"),
        }
    }

    fn literal(&self, value: &Value, scalar: Scalar) -> Code {
        let (rt, ty) = (self.rt, self.scalar(scalar));
        #[warn(clippy::wildcard_enum_match_arm)]
        let (integer, float) = match *value {
            Value::Bool(value) => (value.into(), value.into()),
            Value::Integer(_, value) => (value, value as f64),
            Value::Float(_, value) => (value as i128, value),
            Value::Text(_) | Value::Composite(_) => (0, 0.0),
            _ => unreachable!("every kind of value is listed"),
        };
        let literal = match scalar {
            Scalar::Bool => {
                let value = integer != 0;
                return code!(#rt::Bool::new(#value));
            }
            Scalar::F16 | Scalar::F32 | Scalar::F64 if !float.is_finite() => {
                // An entry point may be called `f32`.
                let ty = if scalar == Scalar::F16 { ty } else { code!(::core::primitive::#ty) };
                return match float {
                    f64::INFINITY => code!(#ty::INFINITY),
                    f64::NEG_INFINITY => code!(#ty::NEG_INFINITY),
                    _ => code!(#ty::NAN),
                };
            }
            Scalar::F16 => return code!(#ty::from_f64_const(#float)),
            Scalar::F32 => {
                Literal::f32_suffixed(float.clamp(f32::MIN.into(), f32::MAX.into()) as f32)
            }
            Scalar::F64 => Literal::f64_suffixed(float),
            _ => Literal::i128_unsuffixed(integer),
        };
        code!(#literal)
    }
}

/// What an enum that is marked `[Flags]` has besides its cases.
fn flag_operations(name: &Ident) -> Code {
    code! {
        impl #name {
            /// Whether all flags of `other` are set.
            #[must_use]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }
        impl ::core::ops::BitOr for #name {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
        impl ::core::ops::BitAnd for #name {
            type Output = Self;
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }
    }
}
