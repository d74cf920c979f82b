//! Matrix orders in generic arguments, which end up as decorations of fields.

use super::Specializer;
use super::body::Frame;
use super::dispatch::Operation;
use crate::base::diagnostic::Code;
use crate::ir::{MatrixOrder, Operands, Resource, Symbolic, Term, Ty, Value};

impl Specializer<'_> {
    /// The order of a closed type's matrices, through arrays and buffers.
    pub(super) fn order_in(&self, ty: Ty) -> Option<MatrixOrder> {
        match self.generic.terms[ty] {
            Term::Symbolic(Symbolic::Ordered(order, _)) => Some(order),
            Term::Array(inner, _)
            | Term::RuntimeArray(inner)
            | Term::Pointer(inner, _)
            | Term::Resource(Resource::Buffer { contents: inner, .. }) => self.order_in(inner),
            _ => None,
        }
    }

    pub(super) fn unordered(&self, ty: Ty) -> Ty {
        match self.generic.terms[ty] {
            Term::Symbolic(Symbolic::Ordered(_, matrix)) => matrix,
            _ => ty,
        }
    }

    /// Performs an operation on the bytes of its last operand or of its result. Only a field can
    /// have an order in the concrete module, so a value that has one goes in a tuple of its own.
    pub(super) fn perform_on_bytes(
        &mut self,
        frame: &mut Frame,
        mut operation: Operation,
        mut args: Operands,
    ) -> Value {
        if let (Some(ty), Some(value)) = (operation.params.last_mut(), args.last_mut())
            && self.order_in(*ty).is_some()
        {
            *ty = self.tuple_of_one(*ty);
            let tuple = self.concretize(*ty);
            *value = self.b.construct(tuple, &[*value]);
        }
        if self.order_in(operation.result).is_none() {
            return self.perform_or_dispatch(frame, operation, args);
        }
        operation.result = self.tuple_of_one(operation.result);
        let tuple = self.perform_or_dispatch(frame, operation, args);
        if self.failed { tuple } else { self.b.field(tuple, 0) }
    }

    fn tuple_of_one(&mut self, ty: Ty) -> Ty {
        let items = self.generic.terms.list(&[ty]);
        self.generic.terms.symbolic(Symbolic::Pack(items))
    }

    /// Copies a value into a concrete type that differs from its own only in matrix orders.
    pub(super) fn reorder(&mut self, value: Value, ty: Ty) -> Value {
        let (from, module) = (self.b.ty(value), &*self.b.module);
        if from == ty {
            return value;
        }
        let is_alike = match (module.terms[from], module.terms[ty]) {
            (Term::Array(..), Term::Array(..)) | (Term::Struct(..), Term::Struct(..)) => {
                module.part_count(from) == module.part_count(ty) && !self.is_interface_value(from)
            }
            _ => false,
        };
        if !is_alike {
            let message = format!(
                "a `{}` cannot be copied to a `{}`, which is laid out differently",
                module.display(&self.session.names, from),
                module.display(&self.session.names, ty)
            );
            self.error(Code::TypeMismatch, message);
            return self.b.zero(ty);
        }
        let mut parts = self.b.parts(value);
        for (part, index) in parts.iter_mut().zip(0..) {
            let part_ty = self.b.module.part_type(ty, index);
            *part = self.reorder(*part, part_ty);
        }
        self.b.construct(ty, &parts)
    }
}
