//! Host types as tokens, and conversions between the forms of one type.

use inslang_compiler::{MatrixOrder, Scalar};

use super::{Generator, Place, number};
use crate::code::{Code, code};
use crate::model::types::HostType;

impl Place {
    /// The path to the module's items.
    pub fn prefix(self) -> Code {
        match self {
            Self::Module => Code::default(),
            Self::Inner => code!(super::),
        }
    }
}

impl Generator<'_> {
    #[warn(clippy::wildcard_enum_match_arm)]
    pub fn scalar(&self, scalar: Scalar) -> Code {
        let rt = self.rt;
        match scalar {
            Scalar::Bool => code!(#rt::Bool),
            Scalar::I8 => code!(i8),
            Scalar::U8 => code!(u8),
            Scalar::I16 => code!(i16),
            Scalar::U16 => code!(u16),
            Scalar::I32 => code!(i32),
            Scalar::U32 => code!(u32),
            Scalar::I64 => code!(i64),
            Scalar::U64 => code!(u64),
            Scalar::F16 => code!(#rt::half::f16),
            Scalar::F32 => code!(f32),
            Scalar::F64 => code!(f64),
            _ => unreachable!("every scalar is listed"),
        }
    }

    /// The type of a value that lies in no buffer, where a `bool` is Rust's own.
    pub fn value_type(&self, ty: &HostType, place: Place) -> Code {
        match ty {
            HostType::Scalar(Scalar::Bool) => code!(bool),
            _ => self.host_type(ty, place),
        }
    }

    pub fn host_type(&self, ty: &HostType, place: Place) -> Code {
        use HostType::{Array, Matrix, Padded, PaddedArray, Vector};
        match ty {
            Vector(..) | Matrix { .. } | Array(..) | Padded { .. } | PaddedArray { .. } => {
                self.aliased(place, |place| self.spelled_type(ty, place))
            }
            _ => self.spelled_type(ty, place),
        }
    }

    /// A type that holds numbers, by its alias if the module has those.
    pub fn aliased(&self, place: Place, spell: impl FnOnce(Place) -> Code) -> Code {
        let Some(aliases) = &self.aliases else { return spell(place) };
        let (prefix, name) = (place.prefix(), aliases.name(spell(Place::Module)));
        code!(#prefix #name)
    }

    fn spelled_type(&self, ty: &HostType, place: Place) -> Code {
        let (rt, prefix) = (self.rt, place.prefix());
        match *ty {
            HostType::Scalar(scalar) => self.scalar(scalar),
            HostType::Enum(index, _) => {
                let name = &self.model.enums[index].name;
                code!(#prefix #name)
            }
            HostType::Vector(Scalar::Bool, len) => {
                let len = number(len);
                code!(#rt::BoolVector<#len>)
            }
            HostType::Vector(scalar, len) => {
                let (scalar, len) = (self.scalar(scalar), number(len));
                code!([#scalar; #len])
            }
            HostType::Matrix { scalar, rows, columns, order, padding } => {
                let (scalar, numbers) = (self.scalar(scalar), [rows, columns, padding].map(number));
                match order {
                    MatrixOrder::ColumnMajor => code!(#rt::ColumnMajor<#scalar, #(#numbers),*>),
                    MatrixOrder::RowMajor => code!(#rt::RowMajor<#scalar, #(#numbers),*>),
                }
            }
            HostType::Array(ref element, len) => {
                let (element, len) = (self.host_type(element, place), number(len));
                code!([#element; #len])
            }
            HostType::Padded { ref value, padding } => {
                let (value, padding) = (self.host_type(value, place), number(padding));
                code!(#rt::Padded<#value, #padding>)
            }
            HostType::PaddedArray { ref element, len, padding } => {
                let (element, numbers) =
                    (self.host_type(element, place), [len, padding].map(number));
                code!(#rt::PaddedArray<#element, #(#numbers),*>)
            }
            HostType::Struct(index) => {
                let name = &self.model.structs[index].name;
                code!(#prefix #name)
            }
            HostType::Pointer(index) => self.pointer_type(index, place),
            HostType::Handle(index) => self.handle_type(index, place),
        }
    }

    /// `value` in another layout, unless that would change more than where its scalars lie.
    pub fn convert(&self, value: Code, from: &HostType, to: &HostType) -> Option<Code> {
        use HostType::{Array, Enum, Matrix, PaddedArray, Scalar, Struct, Vector};
        let (rt, target) = (self.rt, || self.host_type(to, Place::Module));
        Some(match (from, to) {
            _ if from == to => value,
            (Enum(_, from), Scalar(to)) if from == to => code!(#value.0),
            (Scalar(from), Enum(index, to)) if from == to => {
                let name = &self.model.enums[*index].name;
                code!(#name(#value))
            }
            (&Struct(from), &Struct(to)) => {
                self.convert_fields(from, to)?;
                code!(::core::convert::From::from(#value))
            }
            (Matrix { .. }, Matrix { .. }) => {
                let target = target();
                code!(<#target>::from_columns(#value.columns()))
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
                code!(::core::convert::From::from(#value))
            }
            (PaddedArray { element, len, .. }, _) => {
                self.convert(code!(#value.to_array()), &Array(element.clone(), *len), to)?
            }
            (_, PaddedArray { element, len, .. }) => {
                let elements = self.convert(value, from, &Array(element.clone(), *len))?;
                code!(#rt::PaddedArray::new(#elements))
            }
            (Array(from, len), Array(to, same)) if len == same => {
                let element = self.convert(code!(element), from, to)?;
                code!(#value.map(|element| #element))
            }
            _ => return None,
        })
    }

    /// The fields of the struct `to`, each from the field of that name in `value`.
    pub fn convert_fields(&self, from: usize, to: usize) -> Option<Vec<Code>> {
        let (structs, names) = (&self.model.types.structs, &self.model.structs);
        let fields = names[to].fields.iter().enumerate().map(|(at, name)| {
            let source = names[from].fields.iter().position(|other| other == name)?;
            let (old, new) = (&structs[from].fields[source].ty, &structs[to].fields[at].ty);
            let value =
                self.convert(self.read_field(from, source, code!(value.#name)), old, new)?;
            Some(self.store_field(to, at, value))
        });
        fields.collect()
    }
}
