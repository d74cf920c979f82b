/// A rule that places fields in a buffer.
interface IBufferDataLayout {}
/// std140 for uniform buffers and std430 for the rest, unless an option says otherwise.
[__builtin("default_layout")] struct DefaultDataLayout : IBufferDataLayout {}
/// Arrays and structs are aligned to 16 bytes.
[__builtin("std140")] struct Std140DataLayout : IBufferDataLayout {}
/// Vectors of three or four components are aligned to four.
[__builtin("std430")] struct Std430DataLayout : IBufferDataLayout {}
/// Everything is aligned to its scalar.
[__builtin("scalar_layout")] struct ScalarDataLayout : IBufferDataLayout {}
/// Scalar layout, with the size of a struct rounded up to its alignment.
[__builtin("c_layout")] struct CDataLayout : IBufferDataLayout {}

// A buffer's `__contents` is what it holds, as a place. Indexing a structured buffer is built in.

[__intrinsic("array_length")] internal uint __length<T>(__constref T array);

/// A uniform buffer. It stands for its contents.
[__builtin("constant_buffer")] struct ConstantBuffer<T, L : IBufferDataLayout = DefaultDataLayout> {}

/// Uniform data and resources that have a descriptor set to themselves.
[__builtin("parameter_block")] struct ParameterBlock<T> {}

/// A writable storage buffer that holds one `T`, which may end in an array of no fixed length.
[__builtin("storage_buffer")] struct GLSLShaderStorageBuffer<T, L : IBufferDataLayout = DefaultDataLayout> {}

/// A read-only array in a storage buffer.
[__builtin("structured_buffer")]
struct StructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : IArray<T>
{
    T Load<I : __BuiltinIntegerType>(I index) { return this[index]; }
    int getCount() { return int(__length(this.__contents)); }
    void GetDimensions(out uint count, out uint stride) { count = __length(this.__contents); stride = __stride(); }
    [__intrinsic("buffer_stride")] internal uint __stride();
}

/// A writable array in a storage buffer.
[__builtin("rw_structured_buffer")]
struct RWStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : IRWArray<T>
{
    T Load<I : __BuiltinIntegerType>(I index) { return this[index]; }
    int getCount() { return int(__length(this.__contents)); }
    void GetDimensions(out uint count, out uint stride) { count = __length(this.__contents); stride = __stride(); }
    [__intrinsic("buffer_stride")] internal uint __stride();
}

/// A texel buffer. wgpu has none, so there it is a storage buffer of tightly packed `T`s, and converts no format.
struct Buffer<T : ITexelElement>
{
    StructuredBuffer<T, ScalarDataLayout> __texels;

    T Load(int index) { return this[index]; }
    T Load(int index, out uint status) { status = 0; return this[index]; }
    void GetDimensions(out uint count) { count = __texels.getCount(); }
    __subscript(uint index) -> T { get { return __texels[index]; } }
}

/// A writable `Buffer`.
struct RWBuffer<T : ITexelElement>
{
    RWStructuredBuffer<T, ScalarDataLayout> __texels;

    T Load(int index) { return this[index]; }
    T Load(int index, out uint status) { status = 0; return this[index]; }
    void GetDimensions(out uint count) { count = __texels.getCount(); }
    __subscript(uint index) -> T { get { return __texels[index]; } [nonmutating] ref { return __texels[index]; } }
}

/// Read-only bytes in a storage buffer.
[__builtin("byte_buffer")] struct ByteAddressBuffer {}

/// Writable bytes in a storage buffer.
[__builtin("rw_byte_buffer")] struct RWByteAddressBuffer {}

/// A buffer that threads add elements to. It takes two bindings: the elements, then their count.
struct AppendStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
{
    RWStructuredBuffer<T, L> elements;
    RWStructuredBuffer<int> counter;

    void Append(T value) { elements[__add_to_counter(counter[0], 1)] = value; }
    void GetDimensions(out uint count, out uint stride) { count = uint(counter[0]); stride = elements.__stride(); }
}

/// A buffer that threads take elements from. It takes two bindings: the elements, then their count.
struct ConsumeStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
{
    RWStructuredBuffer<T, L> elements;
    RWStructuredBuffer<int> counter;

    T Consume() { return elements[__add_to_counter(counter[0], -1) - 1]; }
    void GetDimensions(out uint count, out uint stride) { count = uint(counter[0]); stride = elements.__stride(); }
}

[__intrinsic("atomic_add")] internal int __add_to_counter(__ref int counter, int amount);

/// The types that `Atomic` can hold.
[__scalars("int uint int64_t uint64_t half float double")] interface IAtomicable {}

/// A scalar in a buffer or in group memory that is only accessed atomically.
[__builtin("atomic")] struct Atomic<T : IAtomicable> {}
