//! The fields of generated structs: glam's types in them, and their forms for serde.

use inslang_compiler::Scalar;
use inslang_options::Glam;

use super::{Derive, Generator, Place, RUNTIME, number};
use crate::code::{Code, code};
use crate::model::glam::{GlamType, glam_type};
use crate::model::names::ident;
use crate::model::types::HostType;

/// The longest array that serde has traits for.
const SERDE_ARRAY_LEN: u32 = 32;

impl Generator<'_> {
    /// The type of the field `at` of a struct that this module generates.
    pub fn type_of_field(&self, index: usize, at: usize) -> Code {
        let structure = &self.model.types.structs[index];
        let field = &structure.fields[at];
        (self.with_glam(&field.ty, structure.glam_type(field)))
            .unwrap_or_else(|| self.host_type(&field.ty, Place::Module))
    }

    /// The type of a plain value in `Bindings`, if it is one of glam's.
    pub fn glam_value(&self, ty: &HostType) -> Option<Code> {
        self.with_glam(ty, glam_type(ty))
    }

    fn with_glam(&self, ty: &HostType, innermost: Option<GlamType>) -> Option<Code> {
        let (rt, glam) = match self.model.types.glam? {
            Glam::Current => (self.rt, code!(glam)),
            Glam::V033 => (self.rt, code!(glam033)),
        };
        let HostType::Array(element, len) = ty else {
            let name = ident(innermost?.name);
            return Some(code!(#rt::#glam::#name));
        };
        let (element, len) = (self.with_glam(element, innermost)?, number(*len));
        Some(code!([#element; #len]))
    }

    /// The value of a struct's field as its plain host type.
    pub fn read_field(&self, index: usize, at: usize, value: Code) -> Code {
        let rt = self.rt;
        if self.may_be_glam(index, at) { code!(#rt::__private::to_plain(#value)) } else { value }
    }

    /// A value of a field's plain host type, as the struct holds it.
    pub fn store_field(&self, index: usize, at: usize, value: Code) -> Code {
        let rt = self.rt;
        if self.may_be_glam(index, at) { code!(#rt::__private::from_plain(#value)) } else { value }
    }

    /// A library's struct has the fields that the library has asked for.
    fn may_be_glam(&self, index: usize, at: usize) -> bool {
        let model = &self.model;
        (model.types.glam.is_some() || model.structs[index].name.imported.is_some())
            && glam_type(&model.types.structs[index].fields[at].ty).is_some()
    }

    pub fn uses_serde(&self) -> bool {
        let is_serde = |path: &str| path.ends_with("Serialize") || path.ends_with("Deserialize");
        self.derives.iter().any(|Derive { path, .. }| is_serde(path))
    }

    /// The attribute for a field whose type lacks serde's traits.
    pub fn serde_attribute(&self, ty: &HostType) -> Option<Code> {
        if cfg!(feature = "serde") && self.uses_serde() {
            serde_form(ty).map(serde_with)
        } else {
            None
        }
    }
}

pub fn serde_with(form: String) -> Code {
    let with = format!("{RUNTIME}::__private::As::<{form}>");
    code!(#[serde(with = #with)])
}

fn serde_form(ty: &HostType) -> Option<String> {
    let each = |element: String| format!("{RUNTIME}::__private::Each<{element}>");
    match ty {
        HostType::Scalar(Scalar::F16) => Some(format!("{RUNTIME}::__private::Widened")),
        HostType::Vector(scalar, _) => serde_form(&HostType::Scalar(*scalar)).map(each),
        HostType::Array(element, len) => match serde_form(element) {
            None if *len > SERDE_ARRAY_LEN => Some(each(format!("{RUNTIME}::__private::Plain"))),
            form => form.map(each),
        },
        _ => None,
    }
}
