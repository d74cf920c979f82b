//! As in slangc, an `Optional` of a pointer is that pointer, and null stands for `none`.

use super::Specializer;
use crate::base::{BinaryOp, Scalar};
use crate::ir::{Op, Operands, StructTag, Ty, Value};

/// The fields of an `Optional`.
const VALUE: u32 = 0;
const HAS_VALUE: u32 = 1;

impl Specializer<'_> {
    /// The parts of a value, as many as the closed type has.
    pub(super) fn declared_parts(&mut self, value: Value, closed: Ty) -> Operands {
        if self.generic.has_tag(closed, StructTag::Optional) && self.is_pointer(self.b.ty(value)) {
            return Operands::new(&[value, self.is_not_null(value)]);
        }
        self.b.parts(value)
    }

    pub(super) fn is_pointer(&self, concrete: Ty) -> bool {
        self.b.module.has_tag(concrete, StructTag::Pointer)
    }

    /// Emits an operation that makes or reads such an `Optional`; `None` for any other. A pointer's own
    /// operations differ from these, since its one field is a number.
    pub(super) fn perform_on_nullable(&mut self, op: &Op, args: &[Value], ty: Ty) -> Option<Value> {
        match (op, args) {
            (Op::Construct, &[pointer, has_value]) if self.is_pointer(ty) => {
                Some(self.nullable(pointer, has_value))
            }
            (&Op::Field(index), &[whole]) if self.is_pointer(self.b.ty(whole)) => match index {
                VALUE if self.b.ty(whole) == ty => Some(whole),
                HAS_VALUE => Some(self.is_not_null(whole)),
                _ => None,
            },
            (&Op::FieldAddress(index), &[whole]) => {
                let terms = &self.b.module.terms;
                let held = terms.pointee(self.b.ty(whole)).filter(|&held| self.is_pointer(held))?;
                match index {
                    VALUE if terms.pointee(ty) == Some(held) => Some(whole),
                    // The field is `const`, so a copy will do.
                    HAS_VALUE => {
                        let pointer = self.b.load(whole);
                        let has_value = self.is_not_null(pointer);
                        Some(self.b.spill(has_value))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn nullable(&mut self, pointer: Value, has_value: Value) -> Value {
        let (address, null) = (self.b.field(pointer, 0), self.b.integer(Scalar::U64, 0));
        let address = self.b.select(has_value, address, null);
        self.b.construct(self.b.ty(pointer), &[address])
    }

    fn is_not_null(&mut self, pointer: Value) -> Value {
        let (address, null) = (self.b.field(pointer, 0), self.b.integer(Scalar::U64, 0));
        self.b.binary(BinaryOp::NotEqual, address, null)
    }
}
