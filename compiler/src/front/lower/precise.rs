//! Annotates the values that are given to something `precise`.

use super::emitter::Emitter;
use crate::front::check::{ExprId, ExprKind, FieldRole, Kind, Ty};
use crate::front::syntax::ast::Keyword;
use crate::ir::{self, Op, Value};

impl Emitter<'_, '_, '_> {
    pub(super) fn mark_precise(&mut self, value: Value) {
        self.emit(Op::Intrinsic(ir::AnnotationOp::Precise.into()), &[value], ir::Ty::VOID);
    }

    /// Whether a place is a `precise` variable or field, or lies inside one.
    pub(super) fn is_precise(&mut self, place: ExprId) -> bool {
        let checked = &self.lowerer.checked;
        match checked.expr(place).kind {
            ExprKind::Local(local) => checked.local(local).is_precise,
            ExprKind::Global(global) => checked.decls()[global.decl].has(Keyword::Precise),
            ExprKind::Field(whole, index) => {
                self.is_precise_field(checked.ty(whole), index as usize) || self.is_precise(whole)
            }
            ExprKind::Element(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::Contents(whole) => self.is_precise(whole),
            ExprKind::Accessed(_, ref args) => {
                args.first().copied().is_some_and(|receiver| self.is_precise(receiver))
            }
            _ => false,
        }
    }

    pub(super) fn is_precise_field(&mut self, ty: Ty, index: usize) -> bool {
        let checked = &mut *self.lowerer.checked;
        let Some(named) = checked.as_kind(ty, Kind::Struct) else { return false };
        match checked.fields(named.decl).get(index).map(|field| &field.role) {
            Some(&FieldRole::Declared(field)) => checked.decls()[field].has(Keyword::Precise),
            _ => false,
        }
    }
}
