//! Types and constants that are computed from generic arguments.

use super::Specializer;
use crate::base::Scalar;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::ir::{
    CooperativeMatrix, LayoutRule, List, Resource, Symbolic, Term, Ty, TypeConstructor,
};

impl Specializer<'_> {
    /// The operands are closed. After an error the result is some valid term of the right kind.
    pub(super) fn apply(&mut self, constructor: TypeConstructor, list: List) -> Ty {
        let operands = self.generic.terms[list].clone();
        let absent = self.generic.terms.symbolic(Symbolic::Absent);
        if constructor != TypeConstructor::IsPresent && operands.contains(&absent) {
            return absent;
        }
        let needed: &[Ty] = match constructor {
            TypeConstructor::Array => &operands[1..],
            TypeConstructor::SameType if operands[0] == operands[1] => &[],
            TypeConstructor::CountOf
            | TypeConstructor::Concat
            | TypeConstructor::IsPresent
            | TypeConstructor::Pick(_) => &[],
            _ => &operands,
        };
        if needed.iter().any(|&operand| self.is_dependent(operand)) {
            return self.generic.terms.symbolic(Symbolic::Apply(constructor, list));
        }
        let term = match constructor {
            TypeConstructor::Vector => {
                Term::Vector(self.component(operands[0]), self.extent(operands[1]))
            }
            TypeConstructor::Matrix => {
                let scalar = self.component(operands[0]);
                Term::Matrix(scalar, self.extent(operands[1]), self.extent(operands[2]))
            }
            TypeConstructor::Array if operands[1] == Ty::VOID => Term::RuntimeArray(operands[0]),
            TypeConstructor::Array => Term::Array(operands[0], self.array_length(operands[1])),
            TypeConstructor::Texture => {
                let (shape, class) = (self.bits(operands[1]), self.bits(operands[2]));
                let Some(texture) = Resource::texture(operands[0], shape, class) else {
                    return self.inconsistent("a texture has an unknown shape or class");
                };
                Term::Resource(texture)
            }
            TypeConstructor::CooperativeMatrix => {
                let [scope, rows, columns, usage] = [1, 2, 3, 4].map(|at| self.bits(operands[at]));
                let [rows, columns] = [rows, columns].map(|len| u16::try_from(len).unwrap_or(0));
                if rows == 0 || columns == 0 {
                    self.error(
                        Code::InvalidType,
                        "a `CoopMat` has 1 to 65535 rows and columns".into(),
                    );
                }
                let (scalar, scope, usage) =
                    (self.component(operands[0]), scope as u8, usage as u8);
                Term::CooperativeMatrix(CooperativeMatrix { scalar, scope, rows, columns, usage })
            }
            TypeConstructor::WithScalar => {
                let scalar = self.component(operands[1]);
                let shape = self.unordered(operands[0]);
                return self.generic.terms.with_scalar(shape, scalar);
            }
            TypeConstructor::ScalarOf => {
                match self.generic.terms.scalar_of(self.unordered(operands[0])) {
                    Some(scalar) => Term::Scalar(scalar),
                    None if matches!(
                        self.generic.terms[operands[0]],
                        Term::Symbolic(Symbolic::Enum(_))
                    ) =>
                    {
                        Term::Scalar(self.component(operands[0]))
                    }
                    None => return operands[0],
                }
            }
            TypeConstructor::Unary(op) => {
                let (scalar, bits) = self.number(operands[0]);
                Term::Number(scalar, op.on_number(scalar, bits))
            }
            TypeConstructor::Binary(op) => {
                let ((scalar, left), right) = (self.number(operands[0]), self.bits(operands[1]));
                let bits = op.on_numbers(scalar, left, right).unwrap_or_else(|| {
                    self.error(Code::DivisionByZero, "division by zero in a constant".into());
                    1
                });
                Term::Number(if op.is_comparison() { Scalar::Bool } else { scalar }, bits)
            }
            TypeConstructor::Convert(to) => {
                let (from, bits) = self.number(operands[0]);
                Term::Number(to, crate::ir::convert_number(from, bits, to))
            }
            TypeConstructor::Select => {
                return operands[if self.bits(operands[0]) != 0 { 1 } else { 2 }];
            }
            TypeConstructor::SizeOf | TypeConstructor::AlignOf => Term::Number(
                Scalar::I32,
                self.measure(constructor, operands[0], operands[1]) as u64,
            ),
            TypeConstructor::CountOf => {
                Term::Number(Scalar::I32, self.pack_items(operands[0]).len() as u64)
            }
            TypeConstructor::Concat => {
                let packs: Vec<_> = operands.iter().map(|&pack| self.pack_items(pack)).collect();
                Term::Symbolic(Symbolic::Pack(self.generic.terms.list(&packs.concat())))
            }
            TypeConstructor::Pick(part) => match part.of(&self.pack_items(operands[0])) {
                items if part.is_pack() => {
                    Term::Symbolic(Symbolic::Pack(self.generic.terms.list(items)))
                }
                items => return items.first().copied().unwrap_or(absent),
            },
            TypeConstructor::SameType => {
                Term::Number(Scalar::Bool, (operands[0] == operands[1]) as u64)
            }
            TypeConstructor::IsPresent => {
                Term::Number(Scalar::Bool, (operands[0] != absent) as u64)
            }
        };
        self.generic.terms.intern(term)
    }

    fn bits(&mut self, term: Ty) -> u64 {
        let (_, bits) = self.number(term);
        bits
    }

    fn number(&mut self, ty: Ty) -> (Scalar, u64) {
        match self.generic.terms[ty] {
            Term::Number(scalar, bits) => (scalar, bits),
            Term::Zero(of) => (self.component(of), 0),
            _ => {
                self.error_about(
                    Code::NotConstant,
                    ty,
                    format!("`{}` is not a number", self.show(ty)),
                );
                (Scalar::I32, 1)
            }
        }
    }

    fn component(&mut self, ty: Ty) -> Scalar {
        match self.generic.terms[ty] {
            Term::Scalar(scalar) => scalar,
            Term::Symbolic(Symbolic::Enum(id)) => self.generic.enums[id].scalar,
            _ => {
                let message = format!("a vector or matrix holds scalars, not `{}`", self.show(ty));
                self.error_about(Code::InvalidType, ty, message);
                Scalar::F32
            }
        }
    }

    fn extent(&mut self, ty: Ty) -> u32 {
        let extent = self.bits(ty) as i64;
        if !(1..=4).contains(&extent) {
            let message = format!("the size of a vector or matrix is 1 to 4, not {extent}");
            self.error_about(Code::InvalidType, ty, message);
        }
        extent.clamp(1, 4) as u32
    }

    fn array_length(&mut self, ty: Ty) -> u32 {
        let len = self.bits(ty) as i64;
        if len < 0 {
            self.error_about(Code::InvalidType, ty, format!("an array cannot have {len} elements"));
        } else if len as u64 > limits::SCALARS {
            let limit = limits::SCALARS;
            let message = format!("an array of {len} elements is over the limit of {limit}");
            self.error_about(Code::LimitExceeded, ty, message);
        } else {
            return len as u32;
        }
        1
    }

    fn measure(&mut self, constructor: TypeConstructor, ty: Ty, layout: Ty) -> u32 {
        let rule = match self.generic.terms[layout] {
            Term::Layout(rule) => rule,
            _ => LayoutRule::Default,
        };
        let concrete = self.concretize(ty);
        if self.failed {
            return 1;
        }
        if !self.b.module.is_plain_data(concrete) {
            self.error_about(
                Code::InvalidType,
                ty,
                format!("`{}` has no size in bytes", self.show(ty)),
            );
            return 1;
        }
        if !self.payloads.have_fixed_size(self.b.module, concrete) {
            let message = format!(
                "`{}` has no size until each interface in it is given `[anyValueSize]`",
                self.show(ty)
            );
            self.error_about(Code::InvalidType, ty, message);
            return 1;
        }
        let footprint = self.layouts.measure(self.b.module, concrete, rule);
        match constructor {
            TypeConstructor::AlignOf => footprint.alignment,
            _ => self.layouts.size_of(self.b.module, concrete, rule),
        }
    }
}
