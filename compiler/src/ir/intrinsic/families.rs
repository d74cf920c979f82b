//! Every intrinsic, with the name that the library and binary modules know it by, and with the
//! signature that the verifier checks. The names of the parameters are only for the reader.

use super::{Signature, TypeRule};

macro_rules! families {
    ($(
        $(#[$family_meta:meta])*
        $family:ident {$(
            $(#[$meta:meta])*
            $case:ident = $name:literal ($($param:ident: $rule:ident),*) -> $result:ident;
        )*}
    )*) => {$(
        $(#[$family_meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum $family { $($(#[$meta])* $case,)* }

        impl $family {
            #[allow(dead_code, reason = "only some of the families are listed")]
            pub const ALL: &[Self] = &[$(Self::$case),*];

            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$case),)* _ => None }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$case => $name,)* }
            }

            pub fn signature(self) -> Signature {
                match self {$(
                    Self::$case => {
                        Signature { params: &[$(TypeRule::$rule),*], result: TypeRule::$result }
                    }
                )*}
            }
        }
    )*};
}

families! {
    /// A function of each component of scalars, vectors or matrices.
    MathOp {
        Abs = "abs" (x: Numbers) -> Same;
        Min = "min" (x: Numbers, y: Same) -> Same;
        Max = "max" (x: Numbers, y: Same) -> Same;
        Clamp = "clamp" (x: Numbers, low: Same, high: Same) -> Same;
        Floor = "floor" (x: Floats) -> Same;
        Ceil = "ceil" (x: Floats) -> Same;
        Round = "round" (x: Floats) -> Same;
        Trunc = "trunc" (x: Floats) -> Same;
        Fract = "fract" (x: Floats) -> Same;
        Sqrt = "sqrt" (x: Floats) -> Same;
        InverseSqrt = "rsqrt" (x: Floats) -> Same;
        Exp = "exp" (x: Floats) -> Same;
        Exp2 = "exp2" (x: Floats) -> Same;
        Log = "log" (x: Floats) -> Same;
        Log2 = "log2" (x: Floats) -> Same;
        Pow = "pow" (base: Floats, exponent: Same) -> Same;
        Sin = "sin" (x: Floats) -> Same;
        Cos = "cos" (x: Floats) -> Same;
        Tan = "tan" (x: Floats) -> Same;
        Asin = "asin" (x: Floats) -> Same;
        Acos = "acos" (x: Floats) -> Same;
        Atan = "atan" (x: Floats) -> Same;
        Atan2 = "atan2" (y: Floats, x: Same) -> Same;
        Sinh = "sinh" (x: Floats) -> Same;
        Cosh = "cosh" (x: Floats) -> Same;
        Tanh = "tanh" (x: Floats) -> Same;
        Asinh = "asinh" (x: Floats) -> Same;
        Acosh = "acosh" (x: Floats) -> Same;
        Atanh = "atanh" (x: Floats) -> Same;
        Fma = "fma" (x: Floats, factor: Same, addend: Same) -> Same;
        Lerp = "lerp" (from: Floats, to: Same, weight: Same) -> Same;
    }

    /// An operation on the bits of 32-bit integers.
    BitOp {
        Count = "count_bits" (value: Integers) -> Same;
        Reverse = "reverse_bits" (value: Integers) -> Same;
        FirstHigh = "first_bit_high" (value: Integers) -> Same;
        FirstLow = "first_bit_low" (value: Integers) -> Same;
        Extract = "extract_bits" (value: Integers, offset: Uint, count: Uint) -> Same;
        Insert = "insert_bits" (base: Integers, inserted: Same, offset: Uint, count: Uint) -> Same;
    }

    /// An operation that combines the components of vectors or matrices.
    GeometryOp {
        Dot = "dot" (left: Vector, right: Same) -> Component;
        Cross = "cross" (left: Vector3, right: Same) -> Same;
        Length = "length" (vector: Vector) -> Component;
        Normalize = "normalize" (vector: Floats) -> Same;
        Any = "any" (conditions: Bools) -> Bool;
        All = "all" (conditions: Bools) -> Bool;
        /// Slang's `mul`, where at least one operand is a matrix and neither is a scalar.
        MatrixProduct = "mul" (left: Numbers, right: Numbers) -> Product;
        Transpose = "transpose" (matrix: Numbers) -> Transposed;
        Determinant = "determinant" (matrix: SquareMatrix) -> Component;
    }

    /// A change of representation.
    CastOp {
        PackHalf2 = "pack_half2" (pair: Float2) -> Uint;
        UnpackHalf2 = "unpack_half2" (word: Uint) -> Float2;
        /// Between any two plain-data types of one size, through their bytes under scalar layout.
        BitCast = "bit_cast" (value: Data) -> Data;
        /// Like `BitCast`, but for any sizes: missing bytes are zero.
        Reinterpret = "reinterpret" (value: Data) -> Data;
    }

    /// A statement about a value.
    AnnotationOp {
        /// Each operation that the value is computed from must keep its own rounding.
        Precise = "precise" (value: Any) -> Void;
        /// The value may differ between the threads of a wave, and yet select a resource.
        NonUniform = "non_uniform" (value: Any) -> Void;
    }

    /// A direction to automatic differentiation.
    AutodiffOp {
        /// Gives the value without its derivative. Given an address, it stops the derivative of
        /// what is there, and gives the address.
        Detach = "detach" (value: Any) -> Same;
        /// Gives the value. It is an error if that has a derivative, which would be lost. A string
        /// after the value is the message of that error.
        Underived = "underived" (value: Any, message: Rest) -> Same;
        /// Starts the inlined body of a `[PreferCheckpoint]` function.
        PreferStore = "prefer_store" () -> Void;
        /// Starts the inlined body of a `[PreferRecompute]` function.
        PreferRecompute = "prefer_recompute" () -> Void;
        /// Ends the innermost preference.
        EndPreference = "end_preference" () -> Void;
    }

    /// An operation on values of any type, which specialization writes out.
    GenericOp {
        Zero = "zero" () -> Any;
        /// Adds two differentials, float by float.
        Sum = "sum" (left: Any, right: Any) -> Any;
        /// Makes an interface value from the id of a conformance and plain data.
        DynamicObject = "dynamic_object" (id: Any, data: Optional) -> Any;
    }

    /// An operation that is settled while compiling, so that no writer sees it.
    StaticOp {
        /// Whether all scalars in the value's type are `float`s.
        HoldsOnlyFloats = "holds_only_floats" (value: Any) -> Bool;
        StringHash = "string_hash" (text: String) -> Integer;
        /// It is an error if this is reached and the condition does not fold to true. A string
        /// after the message is the code of that error.
        Assert = "static_assert" (condition: Bool, message: String, details: Rest) -> Void;
        /// A value that the target cannot supply. It is an error if anything uses it.
        Unavailable = "unavailable" (message: String) -> Any;
        /// Whether the profile has the capability of this name. It is settled before simplification.
        Has = "has_capability" (name: String) -> Bool;
    }

    /// An aid to debugging, which acts only in the interpreter.
    DebugOp {
        /// Stops the interpreter unless the condition is true.
        Assert = "assert" (condition: Bool) -> Void;
        /// Is a fault in checked mode if a loop has run more often than its `[MaxIters]` says. The
        /// bound is a constant.
        CheckIterations = "check_iterations" (iterations: Uint, bound: Uint) -> Void;
        /// `printf`, with its values in one pack.
        Print = "print" (pattern: String, values: Struct) -> Void;
        /// The id by which the log names a call of `printf` with these values, or of `assert`.
        Message = "message" (pattern: String, values: Rest) -> Uint;
        /// What legalization makes of `Print`. The pattern is the number of its interned text.
        PrintValues = "print_values" (pattern: Uint, values: Rest) -> Void;
    }

    /// An access to memory that is no plain load or store.
    BufferOp {
        ArrayLength = "array_length" (array: Address) -> Uint;
        /// The distance in bytes between the elements of a structured buffer.
        Stride = "buffer_stride" (buffer: Buffer) -> Uint;
        /// Reads any plain-data type from a byte-address buffer, under scalar layout.
        ByteLoad = "byte_load" (buffer: Bytes, offset: Integer) -> Data;
        ByteStore = "byte_store" (buffer: Bytes, offset: Integer, value: Data) -> Void;
        /// Replaces a part of a word, while other threads may be writing the rest.
        StoreBits = "store_bits" (word: Address, kept: Uint, added: Uint) -> Void;
        /// An address that only atomics take, until they become [`TexelAtomic`]s.
        TexelAddress = "texel_address" (texture: WrappedTexture, at: Numbers) -> Address;
    }

    /// An atomic operation on a scalar or an `Atomic<T>`. It gives the value from before.
    AtomicOp {
        Load = "atomic_load" (target: Address) -> Numbers;
        Store = "atomic_store" (target: Address, value: Numbers) -> Void;
        Exchange = "atomic_exchange" (target: Address, value: Numbers) -> Numbers;
        CompareExchange =
            "atomic_compare_exchange" (target: Address, compared: Numbers, value: Numbers) -> Numbers;
        Add = "atomic_add" (target: Address, value: Numbers) -> Numbers;
        Subtract = "atomic_subtract" (target: Address, value: Numbers) -> Numbers;
        Min = "atomic_min" (target: Address, value: Numbers) -> Numbers;
        Max = "atomic_max" (target: Address, value: Numbers) -> Numbers;
        And = "atomic_and" (target: Address, value: Numbers) -> Numbers;
        Or = "atomic_or" (target: Address, value: Numbers) -> Numbers;
        Xor = "atomic_xor" (target: Address, value: Numbers) -> Numbers;
    }

    /// Orders accesses to the workgroup's memory, the device's, or both. A fence does so without
    /// waiting for the other threads of the workgroup.
    Barrier {
        Group = "group_barrier" () -> Void;
        Device = "device_barrier" () -> Void;
        All = "all_barrier" () -> Void;
        GroupFence = "group_fence" () -> Void;
        DeviceFence = "device_fence" () -> Void;
        AllFence = "all_fence" () -> Void;
        /// Waits only for the active lanes of the wave.
        GroupInWave = "group_wave_barrier" () -> Void;
        AllInWave = "all_wave_barrier" () -> Void;
    }

    /// Where the thread stands in its dispatch. The entry point's prologue computes these.
    ThreadQuery {
        WorkgroupSize = "workgroup_size" () -> Uint3;
        WorkgroupCount = "workgroup_count" () -> Uint3;
        /// `SV_GroupIndex`
        ThreadIndex = "thread_index" () -> Uint;
        /// What the log says of a thread whose `assert` has failed.
        Identity = "thread_identity" () -> Uint4;
        LaneIndex = "wave_lane_index" () -> Uint;
        LaneCount = "wave_lane_count" () -> Uint;
        WaveIndex = "wave_index" () -> Uint;
        WaveCount = "wave_count" () -> Uint;
    }

    /// An exchange between the active lanes of a wave.
    WaveOp {
        Ballot = "wave_ballot" (condition: Bool) -> Uint4;
        Any = "wave_any" (condition: Bool) -> Bool;
        All = "wave_all" (condition: Bool) -> Bool;
        Sum = "wave_sum" (value: Numbers) -> Same;
        Product = "wave_product" (value: Numbers) -> Same;
        Min = "wave_min" (value: Numbers) -> Same;
        Max = "wave_max" (value: Numbers) -> Same;
        And = "wave_and" (value: Numbers) -> Same;
        Or = "wave_or" (value: Numbers) -> Same;
        Xor = "wave_xor" (value: Numbers) -> Same;
        /// The sum over the active lanes below this one.
        PrefixSum = "wave_prefix_sum" (value: Numbers) -> Same;
        /// The product over the active lanes below this one.
        PrefixProduct = "wave_prefix_product" (value: Numbers) -> Same;
        ReadFirst = "wave_read_first" (value: Numbers) -> Same;
        /// Different lanes may ask for different lanes.
        ReadLane = "wave_read_lane" (value: Data, lane: Integer) -> Same;
    }

    /// A difference between neighbouring fragments.
    DerivativeOp {
        X = "ddx" (value: Floats) -> Same;
        Y = "ddy" (value: Floats) -> Same;
        CoarseX = "ddx_coarse" (value: Floats) -> Same;
        CoarseY = "ddy_coarse" (value: Floats) -> Same;
        FineX = "ddx_fine" (value: Floats) -> Same;
        FineY = "ddy_fine" (value: Floats) -> Same;
    }

    /// A read of an input of a fragment shader. It is inlined into its entry point.
    InputOp {
        /// What one corner of the triangle gives for the input that the value comes from.
        AtVertex = "input_at_vertex" (value: Numbers, vertex: Uint) -> Same;
        /// That input at the centroid, at a sample or at an offset, for the constant 0, 1 or 2.
        Interpolated = "input_interpolated" (value: Numbers, place: Uint, operand: Numbers) -> Same;
    }

    /// A read through a sampler. The coordinates end with the layer, and a cube's offset is zero.
    SampleOp {
        /// The level comes from the derivatives of the coordinates.
        Implicit = "sample"
            (texture: Texture, sampler: Any, at: Numbers, offset: Numbers) -> Numbers;
        Bias = "sample_bias"
            (texture: Texture, sampler: Any, at: Numbers, offset: Numbers, bias: Numbers) -> Numbers;
        Level = "sample_level"
            (texture: Texture, sampler: Any, at: Numbers, offset: Numbers, level: Numbers) -> Numbers;
        Gradient = "sample_gradient"
            (texture: Texture, sampler: Any, at: Numbers, offset: Numbers, ddx: Numbers, ddy: Numbers)
            -> Numbers;
        Compare = "sample_compare"
            (texture: Texture, sampler: Any, at: Numbers, offset: Numbers, depth: Numbers) -> Numbers;
        CompareLevel = "sample_compare_level"
            (texture: Texture, sampler: Any, at: Numbers, offset: Numbers, depth: Numbers, level: Numbers)
            -> Numbers;
        Gather = "gather"
            (texture: Texture, sampler: Any, at: Numbers, offset: Numbers, component: Numbers)
            -> Numbers;
        GatherCompare = "gather_compare"
            (texture: Texture, sampler: Any, at: Numbers, offset: Numbers, depth: Numbers) -> Numbers;
    }

    /// An access to one texel.
    TexelOp {
        Load = "texel_load" (texture: Texture, at: Numbers, level_or_sample: Numbers) -> Numbers;
        Store = "texel_store" (texture: Texture, at: Numbers, value: Numbers) -> Void;
    }

    /// An atomic update of one texel.
    TexelAtomic {
        Add = "texel_add" (texture: Texture, at: Numbers, value: Numbers) -> Void;
        Min = "texel_min" (texture: Texture, at: Numbers, value: Numbers) -> Void;
        Max = "texel_max" (texture: Texture, at: Numbers, value: Numbers) -> Void;
        And = "texel_and" (texture: Texture, at: Numbers, value: Numbers) -> Void;
        Or = "texel_or" (texture: Texture, at: Numbers, value: Numbers) -> Void;
        Xor = "texel_xor" (texture: Texture, at: Numbers, value: Numbers) -> Void;
    }

    /// An access to a texture that only the Vulkan profile has. A result that is a struct has the
    /// status of residency, and then the texel.
    ExtendedTextureOp {
        /// Any read through a sampler that takes derivatives. `form` is a constant [`SampleForm`](super::SampleForm).
        Sample = "sample_with" (texture: Texture, sampler: Any, at: Numbers, offset: Numbers, form: Uint, depth: Numbers, x: Numbers, y: Numbers, lowest_level: Numbers) -> Data;
        /// The same, with a level or gradients.
        SampleAtLevel = "sample_at_level_with" (texture: Texture, sampler: Any, at: Numbers, offset: Numbers, form: Uint, depth: Numbers, x: Numbers, y: Numbers, lowest_level: Numbers) -> Data;
        LoadWithStatus = "texel_load_with_status" (texture: Texture, at: Numbers, level_or_sample: Numbers) -> Struct;
        /// The level that sampling would take, with and without the clamp.
        Level = "sampled_level" (texture: Texture, sampler: Any, at: Numbers) -> Float2;
        /// What legalization makes of an atomic on a texel. `op` is its place among the [`AtomicOp`]s.
        Update = "texel_update" (texture: Texture, at: Numbers, op: Uint, operands: Rest) -> Data;
    }

    /// An operation that only the Vulkan profile has.
    VulkanOp {
        /// The place that lies `count` elements after a device address. The last three arguments are
        /// the constants of a [`Dereference`](crate::ir::Dereference).
        Dereference = "dereference" (pointer: Struct, count: Integer, layout: Integer, is_writable: Bool, alignment: Integer) -> Address;
        /// A pointer to the place.
        AddressOf = "address_of" (place: Address) -> Struct;
        /// What legalization makes of a device address, for one load or store.
        Physical = "physical" (bits: Integer, alignment: Uint) -> Address;
        /// The resource that a descriptor handle stands for. `is_mutable` is a constant.
        Heap = "heap" (index: Uint, is_mutable: Bool) -> Any;
        /// The resource of the result's type that a `__DynamicResource` stands for.
        Alias = "alias" (resource: Struct) -> Any;
        /// The acceleration structure at a device address.
        SceneAt = "scene_at" (address: Integer) -> Any;
        /// A `spirv_asm` block. Legalization turns its strings into their numbers.
        Assembly = "assembly" (text: Any, operands: Operands) -> Any;
        Abort = "abort" (pattern: Any, values: Rest) -> Void;
        /// What legalization makes of a `printf`. The pattern is the number of its interned text.
        Print = "debug_print" (pattern: Uint, values: Rest) -> Void;
        /// Says which stages have the function of this name, as `VkShaderStageFlags`.
        OnlyIn = "only_in" (name: Any, stages: Uint) -> Void;
        /// Adds a vertex to the stream of a geometry shader.
        Append = "append" (vertex: Data) -> Void;
        /// Ends the vertex that the outputs hold.
        EmitVertex = "emit_vertex" () -> Void;
        /// What an [`InputOp::Interpolated`] becomes, for one input.
        Interpolate = "interpolate" (input: Address, place: Uint, operand: Numbers) -> Numbers;
        /// The value, whose operation must keep its own rounding.
        Exact = "exact" (value: Numbers) -> Same;
    }

    /// What the library has in place of assembly, for profiles with a part of ray-tracing pipelines
    /// and of cooperative matrices.
    ExperimentalOp {
        Trace = "trace" (scene: Any, flags: Data, mask: Data, origin: Data, near: Data, direction: Data, far: Data, payload: Address) -> Void;
        /// A system value of a ray's shader. `which` is a constant [`RayValue`](crate::ir::RayValue).
        RayValue = "ray_value" (which: Uint) -> Numbers;
        /// `is_row_major` is a constant.
        MatrixLoad = "matrix_load" (first: Address, stride: Uint, is_row_major: Bool) -> Any;
        MatrixStore = "matrix_store" (first: Address, stride: Uint, is_row_major: Bool, matrix: Any) -> Void;
        MatrixMultiplyAdd = "matrix_multiply_add" (a: Any, b: Any, c: Any) -> Any;
        MatrixAdd = "matrix_add" (a: Any, b: Any) -> Any;
        MatrixSubtract = "matrix_subtract" (a: Any, b: Any) -> Any;
        MatrixScale = "matrix_scale" (matrix: Any, factor: Numbers) -> Any;
    }

    /// A question about a texture's extent.
    TextureQuery {
        /// The width, height and depth of a level, as far as the texture has them.
        Size = "texture_size" (texture: Texture, level: Numbers) -> Integers;
        Levels = "texture_levels" (texture: Texture) -> Uint;
        Layers = "texture_layers" (texture: Texture) -> Uint;
        Samples = "texture_samples" (texture: Texture) -> Uint;
    }

    /// A step of a ray query.
    RayOp {
        /// Starts a query, and gives the number that names it.
        Start = "ray_start"
            (scene: Any, flags: Data, mask: Data, origin: Data, near: Data, direction: Data, far: Data)
            -> Uint;
        /// What legalization makes of `Start`, once each query has a variable.
        Initialize = "ray_initialize"
            (scene: Any, query: Address, flags: Data, mask: Data, origin: Data, near: Data,
                direction: Data, far: Data)
            -> Void;
        Proceed = "ray_proceed" (query: RayQuery) -> Bool;
        Confirm = "ray_confirm" (query: RayQuery) -> Void;
        Generate = "ray_generate" (query: RayQuery, distance: Data) -> Void;
        Terminate = "ray_terminate" (query: RayQuery) -> Void;
        /// Reads a [`HitField`](crate::ir::HitField). The last two arguments are constants.
        Hit = "ray_hit" (query: RayQuery, is_committed: Data, field: Data) -> Data;
    }

    /// Sets an output of a mesh or a task shader. It is inlined into its entry point.
    MeshOp {
        Counts = "set_mesh_counts" (vertices: Uint, primitives: Uint) -> Void;
        Payload = "set_mesh_payload" (payload: Any) -> Void;
        Grid = "set_mesh_grid" (size: Uint3) -> Void;
    }

    /// An operation on the pair of numbers that stands for a resource; see `bind::Leaf`.
    HandleOp {
        New = "handle" (leaf: Uint, element: Uint) -> Any;
        Leaf = "handle_leaf" (handle: Any) -> Uint;
        Element = "handle_element" (handle: Any) -> Uint;
    }
}
