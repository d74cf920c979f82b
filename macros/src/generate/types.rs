//! Host types as tokens, and conversions between the forms of one type.

use inslang_compiler::{MatrixOrder, Scalar};
use proc_macro2::TokenStream;
use quote::quote;

use super::{Generator, Place, number};
use crate::model::types::HostType;

impl Place {
    /// The path to the module's items.
    pub fn prefix(self) -> TokenStream {
        match self {
            Self::Module => TokenStream::new(),
            Self::Inner => quote!(super::),
        }
    }
}

impl Generator<'_> {
    pub fn scalar(&self, scalar: Scalar) -> TokenStream {
        let rt = self.rt;
        match scalar {
            Scalar::Bool => quote!(#rt::Bool),
            Scalar::I8 => quote!(i8),
            Scalar::U8 => quote!(u8),
            Scalar::I16 => quote!(i16),
            Scalar::U16 => quote!(u16),
            Scalar::I32 => quote!(i32),
            Scalar::U32 => quote!(u32),
            Scalar::I64 => quote!(i64),
            Scalar::U64 => quote!(u64),
            Scalar::F16 => quote!(#rt::half::f16),
            Scalar::F32 => quote!(f32),
            Scalar::F64 => quote!(f64),
        }
    }

    /// The type of a value that lies in no buffer, where a `bool` is Rust's own.
    pub fn value_type(&self, ty: &HostType, place: Place) -> TokenStream {
        match ty {
            HostType::Scalar(Scalar::Bool) => quote!(bool),
            _ => self.host_type(ty, place),
        }
    }

    pub fn host_type(&self, ty: &HostType, place: Place) -> TokenStream {
        let (rt, prefix) = (self.rt, place.prefix());
        match *ty {
            HostType::Scalar(scalar) => self.scalar(scalar),
            HostType::Enum(index, _) => {
                let name = &self.model.enums[index].name;
                quote!(#prefix #name)
            }
            HostType::Vector(Scalar::Bool, len) => {
                let len = number(len);
                quote!(#rt::BoolVector<#len>)
            }
            HostType::Vector(scalar, len) => {
                let (scalar, len) = (self.scalar(scalar), number(len));
                quote!([#scalar; #len])
            }
            HostType::Matrix { scalar, rows, columns, order, padding } => {
                let (scalar, numbers) = (self.scalar(scalar), [rows, columns, padding].map(number));
                match order {
                    MatrixOrder::ColumnMajor => quote!(#rt::ColumnMajor<#scalar, #(#numbers),*>),
                    MatrixOrder::RowMajor => quote!(#rt::RowMajor<#scalar, #(#numbers),*>),
                }
            }
            HostType::Array(ref element, len) => {
                let (element, len) = (self.host_type(element, place), number(len));
                quote!([#element; #len])
            }
            HostType::Padded { ref value, padding } => {
                let (value, padding) = (self.host_type(value, place), number(padding));
                quote!(#rt::Padded<#value, #padding>)
            }
            HostType::PaddedArray { ref element, len, padding } => {
                let (element, numbers) =
                    (self.host_type(element, place), [len, padding].map(number));
                quote!(#rt::PaddedArray<#element, #(#numbers),*>)
            }
            HostType::Struct(index) => {
                let name = &self.model.structs[index].name;
                quote!(#prefix #name)
            }
        }
    }

    /// `value` in another layout, unless that would change more than where its scalars lie.
    pub fn convert(
        &self,
        value: TokenStream,
        from: &HostType,
        to: &HostType,
    ) -> Option<TokenStream> {
        use HostType::{Array, Enum, Matrix, PaddedArray, Scalar, Struct, Vector};
        let (rt, target) = (self.rt, || self.host_type(to, Place::Module));
        Some(match (from, to) {
            _ if from == to => value,
            (Enum(_, from), Scalar(to)) if from == to => quote!(#value.0),
            (Scalar(from), Enum(index, to)) if from == to => {
                let name = &self.model.enums[*index].name;
                quote!(#name(#value))
            }
            (&Struct(from), &Struct(to)) => {
                self.convert_fields(from, to)?;
                quote!(::core::convert::From::from(#value))
            }
            (Matrix { .. }, Matrix { .. }) => {
                let target = target();
                quote!(<#target>::from_columns(#value.columns()))
            }
            // A vertex input has a matrix as the array of its stored vectors.
            (&Matrix { scalar, rows, columns, order, .. }, Array(vector, count))
            | (Array(vector, count), &Matrix { scalar, rows, columns, order, .. }) => {
                let (len, vectors) = match order {
                    MatrixOrder::ColumnMajor => (rows, columns),
                    MatrixOrder::RowMajor => (columns, rows),
                };
                if **vector != Vector(scalar, len) || *count != vectors {
                    return None;
                }
                quote!(::core::convert::From::from(#value))
            }
            (PaddedArray { element, len, .. }, _) => {
                self.convert(quote!(#value.to_array()), &Array(element.clone(), *len), to)?
            }
            (_, PaddedArray { element, len, .. }) => {
                let elements = self.convert(value, from, &Array(element.clone(), *len))?;
                quote!(#rt::PaddedArray::new(#elements))
            }
            (Array(from, len), Array(to, same)) if len == same => {
                let element = self.convert(quote!(element), from, to)?;
                quote!(#value.map(|element| #element))
            }
            _ => return None,
        })
    }

    /// The fields of the struct `to`, each from the field of that name in `value`.
    pub fn convert_fields(&self, from: usize, to: usize) -> Option<Vec<TokenStream>> {
        let (structs, names) = (&self.model.types.structs, &self.model.structs);
        let fields = names[to].fields.iter().zip(&structs[to].fields).map(|(name, field)| {
            let source = names[from].fields.iter().position(|other| other == name)?;
            self.convert(quote!(value.#name), &structs[from].fields[source].ty, &field.ty)
        });
        fields.collect()
    }
}
