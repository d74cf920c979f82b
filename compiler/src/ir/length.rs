//! The lengths of `groupshared` arrays that depend on specialization constants.
//!
//! In a type, such a length is missing, as that of a [`Term::RuntimeArray`](super::Term::RuntimeArray) is. The global has it.

use super::{Builder, GlobalId, Module, Ty, Value};
use crate::base::{BinaryOp, Scalar, UnaryOp};

#[derive(Clone, Debug)]
pub(crate) struct SpecializedSize {
    /// The length of each array in the type, from the outermost to the last one that is specialized.
    /// Legalization flattens those into one.
    pub dimensions: Vec<Length>,
    /// The length in the type of the flattened array, which is more than any device has memory for.
    pub capacity: u32,
    /// The length of the flattened array while the constants have their defaults.
    pub default: u32,
}

/// An expression whose value is an `int`. An operation converts its operands to its scalar.
#[derive(Clone, Debug)]
pub(crate) enum Length {
    Number(Ty),
    Constant(GlobalId),
    Unary(UnaryOp, Scalar, Box<Length>),
    Binary(BinaryOp, Scalar, Box<[Length; 2]>),
    /// The operands are the condition, and the values for true and for false.
    Select(Box<[Length; 3]>),
}

impl Length {
    /// Visits each `Number` and `Constant`.
    pub fn for_each_leaf(&mut self, visit: &mut dyn FnMut(&mut Length)) {
        let operands: &mut [Length] = match self {
            Self::Number(_) | Self::Constant(_) => return visit(self),
            Self::Unary(_, _, operand) => std::slice::from_mut(operand),
            Self::Binary(_, _, both) => &mut both[..],
            Self::Select(all) => &mut all[..],
        };
        for operand in operands {
            operand.for_each_leaf(visit);
        }
    }

    /// Its value while the constants have their defaults. `None` if it divides by zero.
    pub fn default(&self, module: &Module) -> Option<i32> {
        let operand = |scalar: Scalar, length: &Length| {
            Some(scalar.wrap(length.default(module)?.into()) as u64)
        };
        Some(match self {
            &Self::Number(number) => module.terms.as_integer(number)? as i32,
            &Self::Constant(id) => module
                .initial_value(id)
                .and_then(|value| module.terms.as_integer(value))
                .unwrap_or(0) as i32,
            &Self::Unary(op, scalar, ref value) => {
                op.on_number(scalar, operand(scalar, value)?) as i32
            }
            &Self::Binary(op, scalar, ref both) => {
                op.on_numbers(scalar, operand(scalar, &both[0])?, operand(scalar, &both[1])?)?
                    as i32
            }
            Self::Select(all) => {
                all[if all[0].default(module)? != 0 { 1 } else { 2 }].default(module)?
            }
        })
    }

    /// Computes it at run time.
    pub fn emit(&self, builder: &mut Builder, scalar: Scalar) -> Value {
        let value = match self {
            &Self::Number(number) => {
                builder.integer(Scalar::I32, builder.module.terms.as_integer(number).unwrap_or(0))
            }
            &Self::Constant(id) => {
                let address = builder.global(id);
                builder.load(address)
            }
            &Self::Unary(op, scalar, ref value) => {
                let value = value.emit(builder, scalar);
                builder.unary(op, value)
            }
            &Self::Binary(op, scalar, ref both) => {
                let [left, right] = both.each_ref().map(|operand| operand.emit(builder, scalar));
                builder.binary(op, left, right)
            }
            Self::Select(all) => {
                let condition = all[0].emit(builder, Scalar::Bool);
                let [then, otherwise] = [1, 2].map(|index| all[index].emit(builder, Scalar::I32));
                builder.select(condition, then, otherwise)
            }
        };
        builder.convert(value, scalar)
    }
}
