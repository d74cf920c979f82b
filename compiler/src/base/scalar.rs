//! The scalar types, which the checker, the IR and reflection share.

/// A built-in scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Scalar {
    /// `bool`
    Bool,
    /// `int8_t`
    I8,
    /// `uint8_t`
    U8,
    /// `int16_t`
    I16,
    /// `uint16_t`
    U16,
    /// `int`
    I32,
    /// `uint`
    U32,
    /// `int64_t`
    I64,
    /// `uint64_t`
    U64,
    /// `half`
    F16,
    /// `float`
    F32,
    /// `double`
    F64,
}

use Scalar::*;

impl Scalar {
    /// The scalar that has this name in Slang.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "float" | "float32_t" => Self::F32,
            "uint" | "uint32_t" | "dword" => Self::U32,
            "int" | "int32_t" => Self::I32,
            "bool" => Self::Bool,
            "half" | "float16_t" => Self::F16,
            "double" | "float64_t" => Self::F64,
            "int8_t" => Self::I8,
            "uint8_t" => Self::U8,
            "int16_t" => Self::I16,
            "uint16_t" => Self::U16,
            "int64_t" | "intptr_t" | "ssize_t" => Self::I64,
            "uint64_t" | "uintptr_t" | "size_t" | "usize_t" => Self::U64,
            _ => return None,
        })
    }

    pub(crate) const ALL: [Scalar; 12] =
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64];

    /// The type's name in Slang.
    pub fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            I8 => "int8_t",
            U8 => "uint8_t",
            I16 => "int16_t",
            U16 => "uint16_t",
            I32 => "int",
            U32 => "uint",
            I64 => "int64_t",
            U64 => "uint64_t",
            F16 => "half",
            F32 => "float",
            F64 => "double",
        }
    }

    /// Bytes in a buffer, where a `bool` takes four.
    pub fn size(self) -> u32 {
        match self {
            I8 | U8 => 1,
            I16 | U16 | F16 => 2,
            Bool | I32 | U32 | F32 => 4,
            I64 | U64 | F64 => 8,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, F16 | F32 | F64)
    }

    pub(crate) fn is_signed_integer(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    pub(crate) fn is_unsigned_integer(self) -> bool {
        matches!(self, U8 | U16 | U32 | U64)
    }

    pub(crate) fn is_integer(self) -> bool {
        self.is_signed_integer() || self.is_unsigned_integer()
    }

    /// The bits of a shift's distance that count. Targets shift narrower types in 32 bits.
    pub(crate) fn shift_mask(self) -> u32 {
        8 * self.size().max(4) - 1
    }

    /// Brings an integer into the type's range: sign-extended if signed, else zero-extended.
    pub(crate) fn wrap(self, value: i64) -> i64 {
        let unused = 64 - 8 * self.size();
        match self {
            Bool => (value != 0) as i64,
            _ if self.is_signed_integer() => (value << unused) >> unused,
            _ => (((value as u64) << unused) >> unused) as i64,
        }
    }

    /// The 32-bit type through which texels and varyings of this type pass.
    pub(crate) fn channel(self) -> Scalar {
        match self {
            _ if self.is_float() => Scalar::F32,
            _ if self.is_signed_integer() => Scalar::I32,
            _ => Scalar::U32,
        }
    }
}
