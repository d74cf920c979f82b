//! The lengths of arrays that depend on specialization constants.

use super::Lowerer;
use crate::base::{BinaryOp, Name, Scalar};
use crate::front::check::{Kind, Operation, Storage, Ty, Type};
use crate::ir::{self, Length, SpecializedSize};

impl Lowerer<'_, '_> {
    /// Whether a value term depends on a specialization constant.
    pub(super) fn is_specialized(&self, term: Ty) -> bool {
        let types = self.checked.types();
        match types[term] {
            Type::Deferred(constant) => {
                self.checked.decls()[constant.decl].kind == Kind::Variable(Storage::Specialization)
            }
            Type::Sum(_) | Type::Product(..) | Type::Apply(..) => {
                types.parts(term).into_iter().any(|part| self.is_specialized(part))
            }
            _ => false,
        }
    }

    /// The global that stands for a local array whose size is not fixed, since only a global has a place
    /// for its length. No function calls itself, so one serves all calls.
    pub(super) fn specialized_variable(
        &mut self,
        name: Name,
        declared: Ty,
        ty: ir::Ty,
    ) -> Option<ir::GlobalId> {
        if !matches!(self.checked.types()[declared], Type::Array(..))
            || self.checked.is_precompiling()
            || !self.checked.types().is_closed(declared)
        {
            return None;
        }
        let size = self.specialized_size(declared)?;
        let id = self.new_global(
            ir::Symbol { name, mangled: name, span: self.span },
            ty,
            ir::Storage::Private,
        );
        self.module.globals[id].specialized_size = Some(size);
        Some(id)
    }

    /// What a variable of this type needs to know of its size, if that is not fixed.
    pub(super) fn specialized_size(&mut self, mut ty: Ty) -> Option<Box<SpecializedSize>> {
        let mut lengths = Vec::new();
        while let Type::Array(element, len) =
            self.checked.types()[self.checked.types().unordered(ty)]
        {
            lengths.push(len);
            ty = element;
        }
        lengths.truncate(lengths.iter().rposition(|&len| self.is_specialized(len))? + 1);
        let dimensions = lengths.into_iter().map(|len| self.length(len)).collect::<Option<_>>()?;
        Some(Box::new(SpecializedSize { dimensions, capacity: 0, default: 0 }))
    }

    /// `None` if it computes with integers that do not have 32 bits.
    fn length(&mut self, term: Ty) -> Option<Length> {
        if !self.is_specialized(term) {
            return Some(Length::Number(self.term(term)));
        }
        if let Type::Deferred(constant) = self.checked.types()[term] {
            return Some(Length::Constant(self.global_id(constant.decl)));
        }
        let parts = self.checked.types().parts(term).into_iter();
        let mut parts = parts.map(|part| self.length(part)).collect::<Option<Vec<_>>>()?;
        let binary =
            |op| move |left, right| Length::Binary(op, Scalar::I32, Box::new([left, right]));
        let mut number = |value| Length::Number(self.module.terms.integer(Scalar::I32, value));
        match self.checked.types()[term] {
            Type::Sum(_) => parts.into_iter().reduce(binary(BinaryOp::Add)),
            Type::Product(coefficient, _) => {
                Some(parts.into_iter().fold(number(coefficient), binary(BinaryOp::Multiply)))
            }
            Type::Apply(operation, _) => Some(match operation {
                Operation::Convert(Scalar::Bool) => {
                    binary(BinaryOp::NotEqual)(parts.pop()?, number(0))
                }
                Operation::Convert(scalar) if scalar.size() >= 4 => parts.pop()?,
                Operation::Unary(op, scalar) if scalar.size() == 4 => {
                    Length::Unary(op, scalar, Box::new(parts.pop()?))
                }
                Operation::Binary(op, scalar) if scalar.size() == 4 => {
                    // Only the logical operators take bools in every target.
                    let is_numeric =
                        scalar == Scalar::Bool && !matches!(op, BinaryOp::And | BinaryOp::Or);
                    Length::Binary(
                        op,
                        if is_numeric { Scalar::I32 } else { scalar },
                        parts.try_into().ok()?,
                    )
                }
                Operation::Select => Length::Select(parts.try_into().ok()?),
                _ => return None,
            }),
            _ => None,
        }
    }
}
