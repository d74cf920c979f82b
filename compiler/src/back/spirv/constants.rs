//! Constants.

use rspirv::dr::Operand;
use rspirv::spirv::{Op, StorageClass, Word};

use super::{Writer, ids, literal};
use crate::base::{Handle, Scalar};
use crate::ir::{Term, Ty, number_to_memory};

impl Writer<'_> {
    /// A finite constant.
    pub(super) fn constant(&mut self, constant: Ty) -> Word {
        if self.terms[constant.index()] == 0 {
            self.terms[constant.index()] = self.declare_constant(constant);
        }
        self.terms[constant.index()]
    }

    fn declare_constant(&mut self, constant: Ty) -> Word {
        let module = self.module;
        match module.terms[constant] {
            Term::Number(scalar, bits) => self.number(scalar, bits),
            Term::Composite(ty, parts) => {
                let parts: Vec<_> =
                    module.terms[parts].iter().map(|&part| self.constant(part)).collect();
                let ty = self.ty(ty);
                self.declare(Op::ConstantComposite, Some(ty), &ids(&parts))
            }
            Term::Zero(ty) => match module.terms[ty] {
                Term::Scalar(scalar) => self.number(scalar, 0),
                _ => self.null(ty),
            },
            other => unreachable!("{other:?} is no constant after legalization"),
        }
    }

    pub(super) fn null(&mut self, ty: Ty) -> Word {
        let ty = self.ty(ty);
        self.declare_once(Op::ConstantNull, Some(ty), &[])
    }

    /// `bits` are those of a [`Term::Number`].
    pub(super) fn number(&mut self, scalar: Scalar, bits: u64) -> Word {
        let ty = Some(self.shape(scalar, 1));
        match scalar {
            Scalar::Bool if bits == 0 => self.declare_once(Op::ConstantFalse, ty, &[]),
            Scalar::Bool => self.declare_once(Op::ConstantTrue, ty, &[]),
            _ => self.declare_once(Op::Constant, ty, &[number_literal(scalar, bits)]),
        }
    }

    pub(super) fn uint(&mut self, value: u32) -> Word {
        self.number(Scalar::U32, value as u64)
    }

    /// A scalar or a vector that is filled with a small whole number.
    pub(super) fn filled(&mut self, scalar: Scalar, len: u32, value: u8) -> Word {
        let bits = if scalar.is_float() { f64::from(value).to_bits() } else { value as u64 };
        let number = self.number(scalar, bits);
        if len == 1 {
            return number;
        }
        let ty = self.shape(scalar, len);
        self.declare_once(Op::ConstantComposite, Some(ty), &ids(&[number; 4][..len as usize]))
    }

    /// A variable that holds the constant.
    pub(super) fn table(&mut self, constant: Ty, ty: Ty) -> Word {
        if let Some(&known) = self.tables.get(&constant) {
            return known;
        }
        let (ty, value) = (self.ty(ty), self.constant(constant));
        let id = self.variable(StorageClass::Private, ty, Some(value));
        self.tables.insert(constant, id);
        id
    }
}

pub(super) fn number_literal(scalar: Scalar, bits: u64) -> Operand {
    // A narrow signed integer fills its word with its sign.
    let bits = if scalar.is_signed_integer() { bits } else { number_to_memory(scalar, bits) };
    if scalar.size() == 8 { Operand::LiteralBit64(bits) } else { literal(bits as u32) }
}
