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
    /// Gives nothing, and says something about its operand. It lives as long as the operand does.
    Annotation,
}

impl Intrinsic {
    /// Whether its row stands from `first` to `last` in the table.
    #[inline(always)]
    pub fn is_between(self, first: Self, last: Self) -> bool {
        first as u32 <= self as u32 && self as u32 <= last as u32
    }

    pub fn is_atomic(self) -> bool {
        self.is_between(Self::AtomicLoad, Self::AtomicXor)
    }

    pub fn is_derivative(self) -> bool {
        self.is_between(Self::DerivativeX, Self::FineDerivativeY)
    }

    /// Whether it needs the neighbours of a fragment.
    pub fn takes_derivatives(self) -> bool {
        self.is_derivative()
            || matches!(self, Self::Sample | Self::SampleBias | Self::SampleCompare)
    }

    /// Fences too.
    pub fn is_barrier(self) -> bool {
        self.is_between(Self::GroupBarrier, Self::AllFence)
    }

    pub fn gives_nothing(self) -> bool {
        self.is_barrier()
            || self.class() == IntrinsicClass::Annotation
            || self.is_between(Self::PreferStore, Self::EndPreference)
            || self.is_between(Self::StaticAssert, Self::Print)
            || self.is_mesh_output()
            || matches!(self, Self::ByteStore | Self::StoreBits | Self::AtomicStore)
            || self.is_between(Self::TexelStore, Self::TexelXor)
            || self.is_between(Self::RayConfirm, Self::RayTerminate)
    }

    pub fn is_wave_operation(self) -> bool {
        self.is_between(Self::WaveBallot, Self::WaveReadLane)
    }

    pub fn is_ray_query(self) -> bool {
        self.is_between(Self::RayStart, Self::RayHit)
    }

    /// Whether it gives an output of a mesh or a task shader.
    pub fn is_mesh_output(self) -> bool {
        self.is_between(Self::SetMeshCounts, Self::SetMeshGrid)
    }

    pub fn is_texel_atomic(self) -> bool {
        self.is_between(Self::TexelAdd, Self::TexelXor)
    }

    pub fn is_texture_access(self) -> bool {
        self.is_between(Self::Sample, Self::TextureSamples)
    }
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
    /// `[value]`: the same, without its derivative. Given an address, it stops the derivative of what
    /// is there, and gives the address.
    Detach "detach" Pure
    /// `[value]`: the same; an error where it has a derivative, which would be lost.
    Underived "underived" Pure
    /// `[value]`: each operation that it is computed from must keep its own rounding.
    Precise "precise" Annotation
    /// `[value]`: it may differ between the threads of a wave, and yet select a resource.
    NonUniform "non_uniform" Annotation
    /// These three enclose a call with a preference, until reverse mode has planned its tapes.
    PreferStore "prefer_store" Effect
    PreferRecompute "prefer_recompute" Effect
    EndPreference "end_preference" Effect
    /// The zero of any type; specialization removes it.
    Zero "zero" Pure
    /// `[differential, differential]`, float by float; specialization removes it.
    Sum "sum" Pure
    /// `[value]`: whether all scalars in its type are `float`s; always folded.
    HoldsOnlyFloats "holds_only_floats" Pure
    /// `[string]` to `int`; always folded.
    StringHash "string_hash" Pure
    /// `[id, data]` to an interface value; specialization removes it.
    DynamicObject "dynamic_object" Pure
    /// `[condition, message]`: an error if it is reached and the condition does not fold to true.
    StaticAssert "static_assert" Effect
    /// `[condition]`: stops the interpreter unless it is true.
    Assert "assert" Effect
    /// `[iterations, bound]`: a fault in the interpreter's checked mode if a loop has run more often
    /// than its `[MaxIters]` says. The bound is a constant.
    CheckIterations "check_iterations" Effect
    /// `[pattern, pack of values]`: prints in the interpreter.
    Print "print" Effect

    /// `[address of an array]` to `uint`.
    ArrayLength "array_length" Observing
    /// `[buffer]`: the stride of a structured buffer's elements, as `uint`.
    BufferStride "buffer_stride" Pure
    /// `[byte-address buffer, offset]`: any plain-data type, under scalar layout.
    ByteLoad "byte_load" Observing
    /// `[byte-address buffer, offset, value]`
    ByteStore "byte_store" Effect
    /// `[address of a word, kept, added]`: replaces a part of the word, while other threads may be
    /// writing the rest.
    StoreBits "store_bits" Effect

    /// The atomics take the address of a scalar or an `Atomic`, and give the value from before.
    /// Even a load is an effect, since a loop may be waiting on it.
    AtomicLoad "atomic_load" Effect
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
    /// `SV_GroupIndex`
    ThreadIndex "thread_index" Pure

    /// This and the next three give a `uint`.
    WaveLaneIndex "wave_lane_index" Pure
    WaveLaneCount "wave_lane_count" Pure
    WaveIndex "wave_index" Pure
    WaveCount "wave_count" Pure
    /// `[bool]` to `uint4`.
    WaveBallot "wave_ballot" Observing
    WaveAny "wave_any" Observing
    WaveAll "wave_all" Observing
    /// This and the other wave rows take a scalar, a vector or a matrix.
    WaveSum "wave_sum" Observing
    WaveProduct "wave_product" Observing
    WaveMin "wave_min" Observing
    WaveMax "wave_max" Observing
    WaveAnd "wave_and" Observing
    WaveOr "wave_or" Observing
    WaveXor "wave_xor" Observing
    /// Over the active lanes below this one.
    WavePrefixSum "wave_prefix_sum" Observing
    WavePrefixProduct "wave_prefix_product" Observing
    WaveReadFirst "wave_read_first" Observing
    /// `[value, lane]`: lanes may ask for different lanes.
    WaveReadLane "wave_read_lane" Observing

    DerivativeX "ddx" Observing
    DerivativeY "ddy" Observing
    CoarseDerivativeX "ddx_coarse" Observing
    CoarseDerivativeY "ddy_coarse" Observing
    FineDerivativeX "ddx_fine" Observing
    FineDerivativeY "ddy_fine" Observing

    /// `[texture, sampler, coordinates, offset]`: the coordinates end with the layer. A cube's
    /// offset is zero.
    Sample "sample" Observing
    /// This and the next five take the same, and then the bias.
    SampleBias "sample_bias" Observing
    /// The level.
    SampleLevel "sample_level" Observing
    /// The derivatives along x and along y.
    SampleGradient "sample_gradient" Observing
    /// The reference depth.
    SampleCompare "sample_compare" Observing
    /// The reference depth and the level.
    SampleCompareLevel "sample_compare_level" Observing
    /// The component.
    Gather "gather" Observing
    /// As `SampleCompare`.
    GatherCompare "gather_compare" Observing
    /// `[texture, coordinates, level or sample]`
    TexelLoad "texel_load" Observing
    /// `[texture, coordinates, value]`
    TexelStore "texel_store" Effect
    /// This and the next five are atomic, take the same as `TexelStore`, and give nothing.
    TexelAdd "texel_add" Effect
    TexelMin "texel_min" Effect
    TexelMax "texel_max" Effect
    TexelAnd "texel_and" Effect
    TexelOr "texel_or" Effect
    TexelXor "texel_xor" Effect
    /// `[texture, level]`: `uint`s for the width, height and depth, as far as it has them.
    TextureSize "texture_size" Pure
    /// `[texture]`
    TextureLevels "texture_levels" Pure
    /// `[texture]`
    TextureLayers "texture_layers" Pure
    /// `[texture]`
    TextureSamples "texture_samples" Pure
    /// `[texture, coordinates]`: an address that only atomics take, until they become texel rows.
    TexelAddress "texel_address" Pure

    /// `[scene, flags, mask, origin, near, direction, far]`: a `uint` that names the query. Once
    /// queries have variables, the address of its own follows the scene, and it gives nothing.
    RayStart "ray_start" Effect
    /// This and the next four take the query first: that number, and later that address.
    RayProceed "ray_proceed" Effect
    RayConfirm "ray_confirm" Effect
    /// `[query, t]`
    RayGenerate "ray_generate" Effect
    RayTerminate "ray_terminate" Effect
    /// `[query, whether it is the committed hit, the number of a HitField]`, the last two constants.
    RayHit "ray_hit" Observing

    /// `[vertices, primitives]`. This and the next two are inlined into their entry point.
    SetMeshCounts "set_mesh_counts" Effect
    /// `[value]`
    SetMeshPayload "set_mesh_payload" Effect
    /// `[uint3]`
    SetMeshGrid "set_mesh_grid" Effect

    /// `[leaf, element]`: the handle of a declared resource; see `bind::Leaf`.
    Handle "handle" Pure
    /// `[handle]`
    HandleLeaf "handle_leaf" Pure
    /// `[handle]`
    HandleElement "handle_element" Pure
    /// `[message]`: a value that wgpu cannot supply. It is an error if anything uses it.
    Unavailable "unavailable" Pure
}
