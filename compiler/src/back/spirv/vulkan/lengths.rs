//! Arrays whose lengths are expressions of specialization constants.

use rspirv::spirv::{Op, Word};

use crate::back::spirv::operators::arithmetic_instruction;
use crate::back::spirv::{Writer, ids};
use crate::base::{BinaryOp, Scalar, UnaryOp};
use crate::ir::{Length, Term, Ty};

impl Writer<'_> {
    /// The array type, with this length in the place of its own.
    pub(in crate::back::spirv) fn specialized_array(&mut self, ty: Ty, length: &Length) -> Word {
        let Term::Array(element, _) = self.module.terms[ty] else {
            unreachable!("it has been flattened")
        };
        let operands = [self.ty(element), self.specialized_length(length, Scalar::I32)];
        self.declare(Op::TypeArray, None, &ids(&operands))
    }

    /// The length of an array, as an expression of specialization constants.
    fn specialized_length(&mut self, length: &Length, scalar: Scalar) -> Word {
        let (value, own) = match length {
            &Length::Number(number) => {
                let number = self.module.terms.as_integer(number).unwrap_or(0);
                return self.number(scalar, scalar.wrap(number) as u64);
            }
            &Length::Constant(id) => {
                let own = self.module.terms.scalar_of(self.module.globals[id].ty);
                (self.global(id), own.expect("a specialization constant is a scalar"))
            }
            &Length::Unary(op, own, ref operand) => {
                let op = match (op, own) {
                    (UnaryOp::Negate, _) => Op::SNegate,
                    (_, Scalar::Bool) => Op::LogicalNot,
                    _ => Op::Not,
                };
                let operand = self.specialized_length(operand, own);
                (self.specialized(op, own, &[operand]), own)
            }
            &Length::Binary(op, own, ref both) => {
                // On the numbers 0 and 1, the operators of integers do what those of bools would.
                let own = if own == Scalar::Bool { Scalar::U32 } else { own };
                let both = both.each_ref().map(|operand| self.specialized_length(operand, own));
                let result = if BinaryOp::is_comparison(op) { Scalar::Bool } else { own };
                (self.specialized(arithmetic_instruction(op, own), result, &both), result)
            }
            Length::Select(all) => {
                let scalars = [Scalar::Bool, Scalar::I32, Scalar::I32];
                let all =
                    [0, 1, 2].map(|index| self.specialized_length(&all[index], scalars[index]));
                (self.specialized(Op::Select, Scalar::I32, &all), Scalar::I32)
            }
        };
        match (own, scalar) {
            _ if own == scalar => value,
            (Scalar::Bool, _) => {
                let [one, zero] = [1, 0].map(|number| self.number(scalar, number));
                self.specialized(Op::Select, scalar, &[value, one, zero])
            }
            _ if scalar != Scalar::Bool && own.size() != scalar.size() => {
                self.specialized(Op::SConvert, scalar, &[value])
            }
            _ => {
                let op = if scalar == Scalar::Bool { Op::INotEqual } else { Op::IAdd };
                let zero = self.number(own, 0);
                self.specialized(op, scalar, &[value, zero])
            }
        }
    }

    fn specialized(&mut self, op: Op, scalar: Scalar, operands: &[Word]) -> Word {
        let ty = self.shape(scalar, 1);
        self.declare_once(Op::SpecConstantOp, Some(ty), &ids(&[&[op as Word], operands].concat()))
    }
}
