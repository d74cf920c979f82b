//! The library's declarations whose meaning the compiler supplies.

use super::{DeclId, Kind};
use crate::base::Name;
use crate::front::check::{Checker, NumericClass, ScalarSet, Ty};
use crate::front::syntax::ast;
use crate::ir::{BufferKind, LayoutRule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Vector,
    Matrix,
    Array,
    Tuple,
    Like,
    ScalarOf,
    String,
    Optional,
    Atomic,
    Buffer(BufferKind),
    Layout(LayoutRule),
    /// A texture or sampler, which only lowering tells apart.
    Opaque(Name),

    /// An interface that a set of numeric types meets, with no witness.
    Class(NumericClass),
    /// An ordinary interface that only these among the scalars meet.
    Elements(ScalarSet),
    /// The interface of all enums.
    EnumType,
}

impl Checker<'_> {
    pub(super) fn builtin_of(&self, decl: DeclId) -> Option<Builtin> {
        if !matches!(self.decls[decl].kind, Kind::Struct | Kind::Interface) {
            return None;
        }
        self.decls[decl].syntax.modifiers.attributes.iter().find_map(|attribute| {
            let ast::ExprKind::String(argument) = attribute.args.first()?.kind else { return None };
            let text = self.text(argument);
            let class = |any_shape| NumericClass { scalars: ScalarSet::parse(text), any_shape };
            Some(match self.text(attribute.name.name) {
                "__builtin" => builtin_named(text).unwrap_or(Builtin::Opaque(argument)),
                "__scalars" => Builtin::Class(class(false)),
                "__shapes" => Builtin::Class(class(true)),
                "__elements" => Builtin::Elements(ScalarSet::parse(text)),
                _ => return None,
            })
        })
    }

    /// Whether meeting the interface takes a witness table.
    pub fn needs_witness(&self, interface: Ty) -> bool {
        !matches!(self.as_builtin(interface), Some((Builtin::Class(_) | Builtin::EnumType, _)))
    }

    pub fn is_resource(&self, ty: Ty) -> bool {
        matches!(self.as_builtin(ty), Some((Builtin::Opaque(_) | Builtin::Buffer(_), _)))
    }

    /// What a constant buffer or parameter block stands for.
    pub fn transparent_contents(&self, ty: Ty) -> Option<Ty> {
        use BufferKind::{Constant, ParameterBlock, Storage};
        match self.as_builtin(ty)? {
            (Builtin::Buffer(Constant | ParameterBlock | Storage { .. }), contents) => {
                Some(contents)
            }
            _ => None,
        }
    }
}

fn builtin_named(name: &str) -> Option<Builtin> {
    Some(match name {
        "vector" => Builtin::Vector,
        "matrix" => Builtin::Matrix,
        "array" => Builtin::Array,
        "tuple" => Builtin::Tuple,
        "like" => Builtin::Like,
        "scalar_of" => Builtin::ScalarOf,
        "string" => Builtin::String,
        "optional" => Builtin::Optional,
        "atomic" => Builtin::Atomic,
        "enum_type" => Builtin::EnumType,
        "constant_buffer" => Builtin::Buffer(BufferKind::Constant),
        "parameter_block" => Builtin::Buffer(BufferKind::ParameterBlock),
        "storage_buffer" => Builtin::Buffer(BufferKind::Storage { writable: true }),
        "structured_buffer" => Builtin::Buffer(BufferKind::Structured { writable: false }),
        "rw_structured_buffer" => Builtin::Buffer(BufferKind::Structured { writable: true }),
        "byte_buffer" => Builtin::Buffer(BufferKind::ByteAddress { writable: false }),
        "rw_byte_buffer" => Builtin::Buffer(BufferKind::ByteAddress { writable: true }),
        "default_layout" => Builtin::Layout(LayoutRule::Default),
        "std140" => Builtin::Layout(LayoutRule::Std140),
        "std430" => Builtin::Layout(LayoutRule::Std430),
        "scalar_layout" => Builtin::Layout(LayoutRule::Scalar),
        "c_layout" => Builtin::Layout(LayoutRule::C),
        _ => return None,
    })
}
