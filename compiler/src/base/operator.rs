//! The built-in operators, and their meaning on integers.

use super::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum UnaryOp {
    Negate,
    Not,
    BitNot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Takes the sign of the dividend, for floats too.
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Negate => "-",
            Self::Not => "!",
            Self::BitNot => "~",
        }
    }

    pub fn on_integer(self, scalar: Scalar, value: i64) -> i64 {
        match self {
            Self::Negate => scalar.wrap(value.wrapping_neg()),
            Self::Not => (value == 0) as i64,
            Self::BitNot => scalar.wrap(!value),
        }
    }
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::And => "&&",
            Self::Or => "||",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
        }
    }

    pub fn is_comparison(self) -> bool {
        self as u8 >= Self::Equal as u8
    }

    /// Whether it takes only integers and bools.
    pub fn is_on_bits(self) -> bool {
        use BinaryOp::*;
        match self {
            ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor | And | Or => true,
            Add | Subtract | Multiply | Divide | Remainder => false,
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => false,
        }
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// Like [`Self::on_integers`], for literals and named constants. slangc shifts those in 64 bits,
    /// so that `1 << 32` is 0, and programs rely on that.
    pub fn on_literals(self, scalar: Scalar, a: i64, b: i64) -> Option<i64> {
        let is_widened = self.is_shift() && scalar.size() < 8;
        let value = self.on_integers(if is_widened { Scalar::I64 } else { scalar }, a, b)?;
        Some(scalar.wrap(value))
    }

    /// Applies the operator to two wrapped values of `scalar`. `None` is a division by zero.
    pub fn on_integers(self, scalar: Scalar, a: i64, b: i64) -> Option<i64> {
        let widen = |value: i64| match scalar {
            Scalar::U64 => value as u64 as i128,
            _ => value as i128,
        };
        let (a, b) = (widen(a), widen(b));
        let distance = b as u32 & scalar.shift_mask();
        let value = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b)?,
            Self::Remainder => a.checked_rem(b)?,
            Self::ShiftLeft => a << distance,
            Self::ShiftRight => a >> distance,
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::And => (a != 0 && b != 0) as i128,
            Self::Or => (a != 0 || b != 0) as i128,
            Self::Equal => (a == b) as i128,
            Self::NotEqual => (a != b) as i128,
            Self::Less => (a < b) as i128,
            Self::LessEqual => (a <= b) as i128,
            Self::Greater => (a > b) as i128,
            Self::GreaterEqual => (a >= b) as i128,
        };
        Some(scalar.wrap(value as i64))
    }
}
