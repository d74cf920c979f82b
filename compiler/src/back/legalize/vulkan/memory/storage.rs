//! The types that buffers have in SPIR-V: those of their contents, with every offset and stride stated.

use crate::base::{Map, Name, Scalar};
use crate::ir::layout::{Form, LaidId, Layouts};
use crate::ir::{
    Decorations, Field, List, MatrixOrder, Module, Struct, StructTag, Symbol, Term, Ty,
};

/// How a global holds its `float`s.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Floats {
    AsThemselves,
    /// SPIR-V compares and exchanges only integers.
    AsBits,
}

#[derive(Default)]
pub(super) struct StorageTypes {
    structs: Map<(LaidId, Floats), Ty>,
}

/// Whether SPIR-V has a matrix type for it. Any other is an array of its contiguous vectors.
pub(super) fn is_real_matrix(form: &Form, floats: Floats) -> bool {
    matches!(*form, Form::Matrix { scalar, rows, columns, .. }
        if stored_scalar(scalar, floats).is_float() && rows.min(columns) > 1)
}

pub(super) fn stored_scalar(scalar: Scalar, floats: Floats) -> Scalar {
    match (scalar, floats) {
        (Scalar::Bool, _) | (Scalar::F32, Floats::AsBits) => Scalar::U32,
        _ => scalar,
    }
}

pub(super) fn scalar_or_vector(module: &mut Module, scalar: Scalar, len: u32) -> Ty {
    if len == 1 { Ty::scalar(scalar) } else { module.terms.vector(scalar, len) }
}

/// A struct with one member, since a buffer must be a struct.
pub(super) fn block_around(module: &mut Module, symbol: Symbol, member: (Ty, Decorations)) -> Ty {
    let (ty, decorations) = member;
    let fields = vec![Field { decorations, ..Field::new(Name::EMPTY, symbol.span, ty) }];
    let tag = Some(StructTag::BufferWrapper);
    let id = module.structs.push(Struct { fields, tag, ..Struct::new(symbol) });
    module.terms.intern(Term::Struct(id, List::EMPTY))
}

impl StorageTypes {
    /// The type of a member that holds this, with its strides and its order.
    pub fn member(
        &mut self,
        module: &mut Module,
        layouts: &Layouts,
        laid: LaidId,
        floats: Floats,
    ) -> (Ty, Decorations) {
        let mut decorations = Decorations::default();
        let ty = self.type_of(module, layouts, laid, floats, &mut decorations);
        (ty, decorations)
    }

    fn type_of(
        &mut self,
        module: &mut Module,
        layouts: &Layouts,
        laid: LaidId,
        floats: Floats,
        decorations: &mut Decorations,
    ) -> Ty {
        let form = &layouts[laid].form;
        match *form {
            Form::Nothing => unreachable!("what takes no bytes has no member"),
            Form::Scalar(scalar) => Ty::scalar(stored_scalar(scalar, floats)),
            Form::Vector(scalar, len) => {
                scalar_or_vector(module, stored_scalar(scalar, floats), len)
            }
            Form::Matrix { scalar, rows, columns, order, stride } => {
                decorations.strides.push(stride);
                if is_real_matrix(form, floats) {
                    decorations.matrix_order = Some(order);
                    return module.terms.intern(Term::Matrix(scalar, rows, columns));
                }
                let (count, len) =
                    if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
                let vector = scalar_or_vector(module, stored_scalar(scalar, floats), len);
                module.terms.array(vector, count)
            }
            Form::Array { element, len, stride } => {
                decorations.strides.push(stride);
                let element = self.type_of(module, layouts, element, floats, decorations);
                let array =
                    len.map_or(Term::RuntimeArray(element), |len| Term::Array(element, len));
                module.terms.intern(array)
            }
            Form::Struct(_, ref placed) if module.is_indirect(layouts[laid].ty) => {
                self.type_of(module, layouts, placed[0].1, floats, decorations)
            }
            Form::Struct(id, ref placed) => {
                if let Some(&known) = self.structs.get(&(laid, floats)) {
                    return known;
                }
                let mut stored = Struct::new(module.structs[id].symbol);
                for (index, &(offset, inner)) in placed.iter().enumerate() {
                    if layouts.is_empty(inner) {
                        continue;
                    }
                    let (ty, decorations) = self.member(module, layouts, inner, floats);
                    let Field { name, span, .. } = module.structs[id].fields[index];
                    let decorations = Decorations { offset: Some(offset), ..decorations };
                    stored.fields.push(Field { decorations, ..Field::new(name, span, ty) });
                }
                let id = module.structs.push(stored);
                let ty = module.terms.intern(Term::Struct(id, List::EMPTY));
                self.structs.insert((laid, floats), ty);
                ty
            }
        }
    }
}
