//! The instruction set.

/// An enum whose cases are written as their positions.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident { $($(#[$case_doc:meta])* $case:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$case_doc])* $case,)* }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$case,)*];
        }
    };
}
pub(super) use numbered;

numbered! {
    /// How an instruction takes the bits of its registers.
    Type {
        /// `uint`, and `bool`.
        U32,
        /// `int`
        I32,
        /// `float`, and `half`.
        F32,
        /// `uint64_t`
        U64,
        /// `int64_t`
        I64,
        /// `double`
        F64,
    }
}

impl Type {
    /// The registers that one number takes.
    pub fn words(self) -> usize {
        if matches!(self, Self::U64 | Self::I64 | Self::F64) { 2 } else { 1 }
    }

    /// Whether it is `F32` or `F64`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// The types that an operation takes.
#[derive(Clone, Copy)]
pub(super) enum Types {
    Any,
    Floats,
    Integers,
    /// `U32` and `I32`.
    Words,
    /// `U32` alone.
    Untyped,
}

impl Types {
    pub fn contains(self, ty: Type) -> bool {
        match self {
            Self::Any => true,
            Self::Floats => ty.is_float(),
            Self::Integers => !ty.is_float(),
            Self::Words => matches!(ty, Type::U32 | Type::I32),
            Self::Untyped => ty == Type::U32,
        }
    }
}

/// The operands of an operation, a letter for each.
///
/// Literals: `n` any number, `j` an instruction of this function, `f` an earlier function, `p` a
/// print, and the resources `m` a memory, `v` a writable one, `a` one that threads share and write,
/// `l` a private one, `t` a texture, `s` a sampler.
///
/// Registers: `w` one, `T` those of the instruction's type, `*` any number.
pub(super) struct Signature {
    pub types: Types,
    pub literals: &'static str,
    pub outputs: &'static str,
    pub inputs: &'static str,
}

macro_rules! operations {
    ($($types:ident $literals:literal $outputs:literal $inputs:literal { $($op:ident $doc:literal)* })*) => {
        numbered! {
            /// An operation. The comments give `literals: inputs`, where they need names.
            Op { $($(#[doc = $doc] $op,)*)* }
        }

        impl Op {
            /// Whether it stands from `first` to `last` in the instruction set.
            pub(crate) fn is_between(self, first: Self, last: Self) -> bool {
                first as u8 <= self as u8 && self as u8 <= last as u8
            }

            /// Whether it accesses memory atomically.
            pub fn is_atomic(self) -> bool {
                self.is_between(Self::AtomicLoad, Self::AtomicCompareExchange)
            }

            pub(super) fn signature(self) -> Signature {
                match self {
                    $($(Self::$op)|* => Signature {
                        types: Types::$types,
                        literals: $literals,
                        outputs: $outputs,
                        inputs: $inputs,
                    },)*
                }
            }
        }
    };
}

operations! {
    Untyped "" "w" "w" {
        Move "Copies the active lanes, and keeps the others."
        PackHalf "An `f32` to the bits of the nearest `half`."
        UnpackHalf "The `half` in the low bits to an `f32`."
    }
    Untyped "" "w" "www" { Select "`condition, then, else`" }

    Any "" "T" "T" { Negate "`-a`" Abs "`|a|`" }
    Any "" "T" "TT" {
        Add "`a + b`; integers wrap."
        Subtract "`a - b`"
        Multiply "`a * b`"
        Divide "`a / b`; `a` where an integer quotient does not exist."
        Remainder "`a % b`, with the sign of `a`; 0 where an integer quotient does not exist."
        Min "The lesser, or the one that is a number."
        Max "The greater, or the one that is a number."
    }
    Any "" "T" "TTT" { MultiplyAdd "`a * b + c`" }
    Any "" "w" "TT" { Equal "`a == b`" NotEqual "`a != b`" Less "`a < b`" LessEqual "`a <= b`" }
    Any "" "w" "T" {
        ToU32 "Converts. A float saturates, and a NaN gives 0."
        ToI32 "As `ToU32`."
        ToF32 "Converts to the nearest."
    }
    Any "" "ww" "T" { ToU64 "As `ToU32`." ToI64 "As `ToU32`." ToF64 "As `ToF32`." }

    Integers "" "T" "TT" { And "`a & b`" Or "`a | b`" Xor "`a ^ b`" }
    Integers "" "T" "Tw" {
        ShiftLeft "`a << b`, by `b` modulo the width."
        ShiftRight "`a >> b`, by `b` modulo the width."
    }
    Words "" "w" "w" {
        CountBits "`countbits`" ReverseBits "`reversebits`"
        FirstBitHigh "`firstbithigh`" FirstBitLow "`firstbitlow`"
    }
    Words "" "w" "www" { ExtractBits "`value, offset, count`" }
    Words "" "w" "wwww" { InsertBits "`base, insert, offset, count`" }

    Floats "" "T" "T" {
        Floor "`floor`" Ceil "`ceil`" Round "To the nearest, or to even." Trunc "`trunc`"
        Sqrt "`sqrt`" InverseSqrt "`rsqrt`" Exp "`exp`" Exp2 "`exp2`" Log "`log`" Log2 "`log2`"
        Sin "`sin`" Cos "`cos`" Tan "`tan`" Asin "`asin`" Acos "`acos`" Atan "`atan`"
        Sinh "`sinh`" Cosh "`cosh`" Tanh "`tanh`" Asinh "`asinh`" Acosh "`acosh`" Atanh "`atanh`"
    }
    Floats "" "T" "TT" { Pow "`pow`" Atan2 "`atan2`" }

    Words "m" "w" "wwww" {
        Index "`memory: address, index, length, stride`: the address of an element, or of the last. The length and the stride are those of lane 0."
        IndexTail "As `Index`, but out of range it gives the end of the array."
    }
    Untyped "mn" "*" "w" { Load "`memory, offset: address`: consecutive words. Addresses count bytes." }
    Untyped "vn" "" "w*" { Store "`memory, offset: address, words`" }
    Untyped "an" "" "www" { StoreBits "`memory, offset: address, kept, added`: replaces a part of a word." }
    Untyped "vnmnn" "" "ww" { Copy "`target, offset, source, offset, words: target address, source address`" }
    Untyped "l" "" "" { Clear "Sets a private variable to zero in every lane." }
    Any "an" "T" "w" { AtomicLoad "`memory, offset: address`" }
    Any "an" "T" "wT" {
        AtomicStore "`memory, offset: address, value`. Each atomic gives the value from before."
        AtomicExchange "Stores the value atomically." AtomicAdd "`+=`" AtomicSubtract "`-=`"
        AtomicMin "Atomically keeps the lesser value." AtomicMax "Atomically keeps the greater value."
    }
    Integers "an" "T" "wT" { AtomicAnd "`&=`" AtomicOr "`|=`" AtomicXor "`^=`" }
    Integers "an" "T" "wTT" { AtomicCompareExchange "`memory, offset: address, compared, value`" }

    Any "" "T" "T" {
        WaveSum "The sum of the active lanes." WaveProduct "The product of the active lanes."
        WaveMin "The least of the active lanes." WaveMax "The greatest of the active lanes."
        WavePrefixSum "The sum of the active lanes below this one."
        WavePrefixProduct "The product of the active lanes below this one."
    }
    Integers "" "T" "T" {
        WaveAnd "The `&` of the active lanes." WaveOr "The `|` of the active lanes."
        WaveXor "The `^` of the active lanes."
    }
    Untyped "" "w*" "w" { WaveBallot "A bit for each active lane in which the input is true, 32 to an output." }
    Untyped "" "w" "w" { WaveReadFirst "The value in the first active lane." }
    Untyped "" "w" "ww" { WaveReadLane "`value, lane`" }

    Untyped "t" "wwwww" "ww" { TextureInfo "`element, level`: the width, height, depth, levels and samples." }
    Untyped "t" "wwww" "wwwww" { TexelLoad "`element, x, y, z or layer, level`" }
    Untyped "t" "" "wwwwwwww" { TexelStore "`element, x, y, z or layer, r, g, b, a`" }
    Untyped "ts" "wwww" "wwwwwwwwww" {
        SampleLevel "`texture element, sampler element, 4 coordinates, 3 offsets, level`"
        SampleCompare "As `SampleLevel`, with a reference depth for the level."
        Gather "As `SampleLevel`, with a channel for the level."
        GatherCompare "As `SampleCompare`."
    }
    Untyped "ts" "wwww" "wwwwwwwwwwwwwww" { SampleGradient "As `SampleLevel`, with two gradients of 3 for the level." }

    Untyped "j" "" "" { Jump "The active lanes go on at an instruction." }
    Untyped "j" "" "w" {
        JumpIf "The active lanes in which the input is true go on at an instruction."
        JumpUnless "The active lanes in which the input is false go on at an instruction."
    }
    Untyped "f" "" "" { Call "Runs a function. Its arguments and results lie in registers of its own." }
    Untyped "" "" "" {
        Return "The active lanes leave the function."
        GroupBarrier "Waits for the workgroup, and orders group memory."
        DeviceBarrier "Waits for the workgroup, and orders all memory."
    }
    Untyped "p" "" "*" { Print "Prints for each active lane." }
    Untyped "" "" "w" { Assert "Stops the dispatch if the input is false in an active lane." }
}
