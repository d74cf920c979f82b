//! The primitives of the standard library: one row for each scalar, vector and matrix family.
//!
//! A library function marked `[__intrinsic("name")]` lowers to the row of that name, with its
//! parameters as arguments, `this` first.

macro_rules! intrinsics {
    ($($(#[$meta:meta])* $variant:ident $name:literal $class:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Intrinsic { $($(#[$meta])* $variant,)* }

        impl Intrinsic {
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn class(self) -> IntrinsicClass {
                match self { $(Self::$variant => IntrinsicClass::$class,)* }
            }
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntrinsicClass {
    /// Pure, and applied to each component of scalars, vectors or matrices of one shape.
    Componentwise,
    /// Depends on its arguments alone.
    Pure,
    /// Reads memory or other threads: it can be removed when unused, but not moved or merged.
    Observing,
    Effect,
}

intrinsics! {
    Abs "abs" Componentwise
    Min "min" Componentwise
    Max "max" Componentwise
    Clamp "clamp" Componentwise
    Floor "floor" Componentwise
    Ceil "ceil" Componentwise
    Round "round" Componentwise
    Trunc "trunc" Componentwise
    Fract "fract" Componentwise
    Sqrt "sqrt" Componentwise
    InverseSqrt "rsqrt" Componentwise
    Exp "exp" Componentwise
    Exp2 "exp2" Componentwise
    Log "log" Componentwise
    Log2 "log2" Componentwise
    Pow "pow" Componentwise
    Sin "sin" Componentwise
    Cos "cos" Componentwise
    Tan "tan" Componentwise
    Asin "asin" Componentwise
    Acos "acos" Componentwise
    Atan "atan" Componentwise
    Atan2 "atan2" Componentwise
    Sinh "sinh" Componentwise
    Cosh "cosh" Componentwise
    Tanh "tanh" Componentwise
    Asinh "asinh" Componentwise
    Acosh "acosh" Componentwise
    Atanh "atanh" Componentwise
    Fma "fma" Componentwise
    Lerp "lerp" Componentwise
    /// This and the next five take 32-bit integers, and give the same type.
    CountBits "count_bits" Componentwise
    ReverseBits "reverse_bits" Componentwise
    FirstBitHigh "first_bit_high" Componentwise
    FirstBitLow "first_bit_low" Componentwise
    /// `[value, offset, count]`, the last two scalar `uint`s.
    ExtractBits "extract_bits" Pure
    /// `[base, insert, offset, count]`
    InsertBits "insert_bits" Pure

    /// Two vectors of floats or integers.
    Dot "dot" Pure
    Cross "cross" Pure
    Length "length" Pure
    Normalize "normalize" Pure
    /// Bools in any shape.
    Any "any" Pure
    All "all" Pure
    /// Slang's `mul`, where at least one operand is a matrix and neither is a scalar.
    MatrixProduct "mul" Pure
    Transpose "transpose" Pure
    Determinant "determinant" Pure
    /// `[float2]` to `uint`.
    PackHalf2 "pack_half2" Pure
    UnpackHalf2 "unpack_half2" Pure
    /// Between any two plain-data types of one size, through their bytes under scalar layout.
    BitCast "bit_cast" Pure
    /// Like `BitCast`, for any sizes: missing bytes are zero. The identity on equal types.
    Reinterpret "reinterpret" Pure
    /// `[string]` to `int`; always folded.
    StringHash "string_hash" Pure
    /// `[id, data]` to an interface value; specialization removes it.
    DynamicObject "dynamic_object" Pure
    /// `[condition, message]`: an error if it is reached and the condition does not fold to true.
    StaticAssert "static_assert" Effect

    /// `[address of an array]` to `uint`.
    ArrayLength "array_length" Observing
    /// `[buffer]`: the stride of a structured buffer's elements, as `uint`.
    BufferStride "buffer_stride" Pure
    /// `[byte-address buffer, offset]`: any plain-data type, under scalar layout.
    ByteLoad "byte_load" Observing
    /// `[byte-address buffer, offset, value]`
    ByteStore "byte_store" Effect

    /// The atomics take the address of a scalar or an `Atomic`, and give the value from before.
    AtomicLoad "atomic_load" Observing
    AtomicStore "atomic_store" Effect
    AtomicExchange "atomic_exchange" Effect
    /// `[address, compared, value]`
    AtomicCompareExchange "atomic_compare_exchange" Effect
    AtomicAdd "atomic_add" Effect
    AtomicSubtract "atomic_subtract" Effect
    AtomicMin "atomic_min" Effect
    AtomicMax "atomic_max" Effect
    AtomicAnd "atomic_and" Effect
    AtomicOr "atomic_or" Effect
    AtomicXor "atomic_xor" Effect

    GroupBarrier "group_barrier" Effect
    DeviceBarrier "device_barrier" Effect
    AllBarrier "all_barrier" Effect
    /// The barriers that order memory without waiting for the group.
    GroupFence "group_fence" Effect
    DeviceFence "device_fence" Effect
    AllFence "all_fence" Effect
    /// `uint3`
    WorkgroupSize "workgroup_size" Pure
    WorkgroupCount "workgroup_count" Pure
}
