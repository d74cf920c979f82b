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

/// Operations that the interpreter treats alike. One that has code of its own is its own kind.
#[derive(Clone, Copy)]
pub(crate) enum OpKind {
    /// Computes from registers alone, and is neither a comparison nor a conversion.
    Arithmetic,
    Comparison,
    Conversion,
    Move,
    Load,
    Store,
    StoreBits,
    Copy,
    Clear,
    Atomic,
    /// Combines the lanes of a wave.
    Wave,
    Texture,
    /// Jumps, calls, returns, or waits at a barrier.
    Control,
    Print,
    Assert,
    WaveBarrier,
}

macro_rules! operations {
    ($($kind:ident: $types:ident $literals:literal $outputs:literal $inputs:literal { $($op:ident $doc:literal)* })*) => {
        numbered! {
            /// An operation. The comments give `literals: inputs`, where they need names.
            Op { $($(#[doc = $doc] $op,)*)* }
        }

        impl Op {
            /// The operation's name, as a disassembly and a fault show it.
            pub fn name(self) -> &'static str {
                match self {
                    $($(Self::$op => stringify!($op),)*)*
                }
            }

            /// Whether it accesses memory atomically.
            pub fn is_atomic(self) -> bool {
                matches!(self.kind(), OpKind::Atomic)
            }

            #[inline]
            pub(crate) fn kind(self) -> OpKind {
                match self {
                    $($(Self::$op)|* => OpKind::$kind,)*
                }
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
    Move: Untyped "" "w" "w" { Move "Copies the active lanes, and keeps the others." }
    Conversion: Untyped "" "w" "w" {
        PackHalf "An `f32` to the bits of the nearest `half`."
        UnpackHalf "The `half` in the low bits to an `f32`."
    }
    Arithmetic: Untyped "" "w" "www" { Select "`condition, then, else`" }

    Arithmetic: Any "" "T" "T" { Negate "`-a`" Abs "`|a|`" }
    Arithmetic: Any "" "T" "TT" {
        Add "`a + b`; integers wrap."
        Subtract "`a - b`"
        Multiply "`a * b`"
        Divide "`a / b`; `a` where an integer quotient does not exist."
        Remainder "`a % b`, with the sign of `a`; 0 where an integer quotient does not exist."
        Min "The lesser, or the one that is a number."
        Max "The greater, or the one that is a number."
    }
    Arithmetic: Any "" "T" "TTT" { MultiplyAdd "`a * b + c`" }
    Comparison: Any "" "w" "TT" { Equal "`a == b`" NotEqual "`a != b`" Less "`a < b`" LessEqual "`a <= b`" }
    Conversion: Any "" "w" "T" {
        ToU32 "Converts. A float saturates, and a NaN gives 0."
        ToI32 "As `ToU32`."
        ToF32 "Converts to the nearest."
    }
    Conversion: Any "" "ww" "T" { ToU64 "As `ToU32`." ToI64 "As `ToU32`." ToF64 "As `ToF32`." }

    Arithmetic: Integers "" "T" "TT" { And "`a & b`" Or "`a | b`" Xor "`a ^ b`" }
    Arithmetic: Integers "" "T" "Tw" {
        ShiftLeft "`a << b`, by `b` modulo the width."
        ShiftRight "`a >> b`, by `b` modulo the width."
    }
    Arithmetic: Words "" "w" "w" {
        CountBits "`countbits`" ReverseBits "`reversebits`"
        FirstBitHigh "`firstbithigh`" FirstBitLow "`firstbitlow`"
    }
    Arithmetic: Words "" "w" "www" { ExtractBits "`value, offset, count`" }
    Arithmetic: Words "" "w" "wwww" { InsertBits "`base, insert, offset, count`" }

    Arithmetic: Floats "" "T" "T" {
        Floor "`floor`" Ceil "`ceil`" Round "To the nearest, or to even." Trunc "`trunc`"
        Sqrt "`sqrt`" InverseSqrt "`rsqrt`" Exp "`exp`" Exp2 "`exp2`" Log "`log`" Log2 "`log2`"
        Sin "`sin`" Cos "`cos`" Tan "`tan`" Asin "`asin`" Acos "`acos`" Atan "`atan`"
        Sinh "`sinh`" Cosh "`cosh`" Tanh "`tanh`" Asinh "`asinh`" Acosh "`acosh`" Atanh "`atanh`"
    }
    Arithmetic: Floats "" "T" "TT" { Pow "`pow`" Atan2 "`atan2`" }

    Arithmetic: Words "m" "w" "wwww" {
        Index "`memory: address, index, length, stride`: the address of an element, or of the last. The length and the stride are those of lane 0."
        IndexTail "As `Index`, but out of range it gives the end of the array."
    }
    Load: Untyped "mn" "*" "w" { Load "`memory, offset: address`: consecutive words. Addresses count bytes." }
    Store: Untyped "vn" "" "w*" { Store "`memory, offset: address, words`" }
    StoreBits: Untyped "an" "" "www" { StoreBits "`memory, offset: address, kept, added`: replaces a part of a word." }
    Copy: Untyped "vnmnn" "" "ww" { Copy "`target, offset, source, offset, words: target address, source address`" }
    Clear: Untyped "l" "" "" { Clear "Sets a private variable to zero in every lane." }
    Atomic: Any "an" "T" "w" { AtomicLoad "`memory, offset: address`" }
    Atomic: Any "an" "T" "wT" {
        AtomicStore "`memory, offset: address, value`. Each atomic gives the value from before."
        AtomicExchange "Stores the value atomically." AtomicAdd "`+=`" AtomicSubtract "`-=`"
        AtomicMin "Atomically keeps the lesser value." AtomicMax "Atomically keeps the greater value."
    }
    Atomic: Integers "an" "T" "wT" { AtomicAnd "`&=`" AtomicOr "`|=`" AtomicXor "`^=`" }
    Atomic: Integers "an" "T" "wTT" { AtomicCompareExchange "`memory, offset: address, compared, value`" }

    Wave: Any "" "T" "T" {
        WaveSum "The sum of the active lanes." WaveProduct "The product of the active lanes."
        WaveMin "The least of the active lanes." WaveMax "The greatest of the active lanes."
        WavePrefixSum "The sum of the active lanes below this one."
        WavePrefixProduct "The product of the active lanes below this one."
    }
    Wave: Integers "" "T" "T" {
        WaveAnd "The `&` of the active lanes." WaveOr "The `|` of the active lanes."
        WaveXor "The `^` of the active lanes."
    }
    Wave: Untyped "" "w*" "w" { WaveBallot "A bit for each active lane in which the input is true, 32 to an output." }
    Wave: Untyped "" "w" "w" { WaveReadFirst "The value in the first active lane." }
    Wave: Untyped "" "w" "ww" { WaveReadLane "`value, lane`" }

    Texture: Untyped "t" "wwwww" "ww" { TextureInfo "`element, level`: the width, height, depth, levels and samples." }
    Texture: Untyped "t" "wwww" "wwwww" { TexelLoad "`element, x, y, z or layer, level`" }
    Texture: Untyped "t" "" "wwwwwwww" { TexelStore "`element, x, y, z or layer, r, g, b, a`" }
    Texture: Untyped "ts" "wwww" "wwwwwwwwww" {
        SampleLevel "`texture element, sampler element, 4 coordinates, 3 offsets, level`"
        SampleCompare "As `SampleLevel`, with a reference depth for the level."
        Gather "As `SampleLevel`, with a channel for the level."
        GatherCompare "As `SampleCompare`."
    }
    Texture: Untyped "ts" "wwww" "wwwwwwwwwwwwwww" { SampleGradient "As `SampleLevel`, with two gradients of 3 for the level." }

    Control: Untyped "j" "" "" { Jump "The active lanes go on at an instruction." }
    Control: Untyped "j" "" "w" {
        JumpIf "The active lanes in which the input is true go on at an instruction."
        JumpUnless "The active lanes in which the input is false go on at an instruction."
    }
    Control: Untyped "f" "" "" { Call "Runs a function. Its arguments and results lie in registers of its own." }
    Control: Untyped "" "" "" {
        Return "The active lanes leave the function."
        GroupBarrier "Waits for the workgroup, and orders group memory."
        DeviceBarrier "Waits for the workgroup, and orders all memory."
    }
    Print: Untyped "p" "" "*" { Print "Prints for each active lane." }
    Assert: Untyped "" "" "w" { Assert "Stops the dispatch if the input is false in an active lane." }
    WaveBarrier: Untyped "" "" "" { WaveBarrier "Orders memory among the lanes of a wave, which run in step anyway." }
}
