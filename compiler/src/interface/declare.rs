//! Names, notes and constants of the IR in their public forms.

use super::attributes::name_in_namespace;
use crate::base::reflect::{Attribute, Declaration, Value};
use crate::base::session::Session;
use crate::base::source::{Origin, Span};
use crate::base::{Name, Scalar};
use crate::ir::{self, Notes, Term, Ty};

pub(super) fn declare(
    session: &Session,
    module: &ir::Module,
    name: Name,
    span: Span,
    notes: &Notes,
) -> Declaration {
    let text = |name: Name| session.names[name].to_owned();
    let attributes = (notes.attributes.iter())
        .filter(|attribute| name_in_namespace(session, attribute).is_none())
        .map(|attribute| Attribute {
            name: text(attribute.name),
            args: (attribute.args.iter())
                .map(|&(name, arg)| (text(name), value(session, module, arg)))
                .collect(),
        });
    Declaration {
        name: text(name),
        scopes: notes.scopes.iter().map(|&scope| text(scope)).collect(),
        binary: notes.binary,
        location: session
            .sources
            .locate(span)
            .filter(|location| location.origin != Origin::Library),
        doc: notes.doc.map(text),
        attributes: attributes.collect(),
    }
}

pub(super) fn value(session: &Session, module: &ir::Module, constant: Ty) -> Value {
    match module.terms[constant] {
        Term::Number(scalar, bits) => number(scalar, bits),
        Term::Text(text) => Value::Text(session.names[text].to_owned()),
        Term::Composite(_, parts) => Value::Composite(
            module.terms[parts].iter().map(|&part| value(session, module, part)).collect(),
        ),
        Term::Zero(ty) => zero(module, ty),
        _ => Value::Composite(Vec::new()),
    }
}

pub(super) fn number(scalar: Scalar, bits: u64) -> Value {
    match scalar {
        Scalar::Bool => Value::Bool(bits != 0),
        _ if scalar.is_float() => Value::Float(scalar, f64::from_bits(bits)),
        _ => Value::Integer(scalar, widen(scalar, bits as i64)),
    }
}

pub(super) fn widen(scalar: Scalar, value: i64) -> i128 {
    if scalar == Scalar::U64 { value as u64 as i128 } else { value as i128 }
}

pub(super) fn zero(module: &ir::Module, ty: Ty) -> Value {
    let repeat = |part, len: u32| Value::Composite(vec![part; len as usize]);
    match module.terms[ty] {
        Term::Scalar(scalar) => number(scalar, 0),
        Term::Vector(scalar, len) => repeat(number(scalar, 0), len),
        Term::Matrix(scalar, rows, columns) => repeat(repeat(number(scalar, 0), columns), rows),
        Term::Array(element, len) => repeat(zero(module, element), len),
        _ => {
            Value::Composite(module.fields(ty).iter().map(|field| zero(module, field.ty)).collect())
        }
    }
}
