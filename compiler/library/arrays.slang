// Slang lacks these types, so any other declaration of their names hides them.

/// Where the elements of an array lie in its buffer. An axis that the array lacks has one element.
struct __ArrayShape
{
    uint3 counts;
    uint first;
    uint3 strides;

    /// Indices outside the shape give a place outside the buffer, where checked mode finds them.
    uint place(uint3 index) { return all(index < counts) ? first + dot(index, strides) : 0xffffffff; }
}

/// Rows and columns in a storage buffer, with their counts and strides. The host gives an `Array2`.
struct Array2D<T>
{
    StructuredBuffer<T> __cells;
    ConstantBuffer<__ArrayShape> __shape2;

    /// The number of elements along each axis, in the order of the indices.
    property uint2 shape { get { return __shape2.counts.xy; } }
    /// How many elements of the buffer one step along each axis is.
    property uint2 strides { get { return __shape2.strides.xy; } }
    /// Whether there is an element with these indices.
    bool contains(uint2 index) { return all(index < shape); }
    /// Where an element lies in the buffer, for a loop that adds strides by itself.
    uint offsetOf(uint2 index) { return __shape2.place(uint3(index, 0)); }
    /// The element that lies there.
    T atOffset(uint offset) { return __cells[offset]; }

    __subscript(uint2 index) -> T { get { return __cells[__shape2.place(uint3(index, 0))]; } }
    __subscript(uint row, uint column) -> T { get { return __cells[__shape2.place(uint3(row, column, 0))]; } }
}

/// A writable `Array2D`.
struct RWArray2D<T>
{
    RWStructuredBuffer<T> __cells;
    ConstantBuffer<__ArrayShape> __shape2;

    /// The number of elements along each axis, in the order of the indices.
    property uint2 shape { get { return __shape2.counts.xy; } }
    /// How many elements of the buffer one step along each axis is.
    property uint2 strides { get { return __shape2.strides.xy; } }
    /// Whether there is an element with these indices.
    bool contains(uint2 index) { return all(index < shape); }
    /// Where an element lies in the buffer, for a loop that adds strides by itself.
    uint offsetOf(uint2 index) { return __shape2.place(uint3(index, 0)); }
    /// The element that lies there.
    T atOffset(uint offset) { return __cells[offset]; }

    __subscript(uint2 index) -> T { get { return __cells[__shape2.place(uint3(index, 0))]; } [nonmutating] ref { return __cells[__shape2.place(uint3(index, 0))]; } }
    __subscript(uint row, uint column) -> T { get { return __cells[__shape2.place(uint3(row, column, 0))]; } [nonmutating] ref { return __cells[__shape2.place(uint3(row, column, 0))]; } }
}

/// Layers, rows and columns in a storage buffer. The host gives an `Array3`.
struct Array3D<T>
{
    StructuredBuffer<T> __cells;
    ConstantBuffer<__ArrayShape> __shape3;

    /// The number of elements along each axis, in the order of the indices.
    property uint3 shape { get { return __shape3.counts.xyz; } }
    /// How many elements of the buffer one step along each axis is.
    property uint3 strides { get { return __shape3.strides.xyz; } }
    /// Whether there is an element with these indices.
    bool contains(uint3 index) { return all(index < shape); }
    /// Where an element lies in the buffer, for a loop that adds strides by itself.
    uint offsetOf(uint3 index) { return __shape3.place(index); }
    /// The element that lies there.
    T atOffset(uint offset) { return __cells[offset]; }

    __subscript(uint3 index) -> T { get { return __cells[__shape3.place(index)]; } }
    __subscript(uint layer, uint row, uint column) -> T { get { return __cells[__shape3.place(uint3(layer, row, column))]; } }
}

/// A writable `Array3D`.
struct RWArray3D<T>
{
    RWStructuredBuffer<T> __cells;
    ConstantBuffer<__ArrayShape> __shape3;

    /// The number of elements along each axis, in the order of the indices.
    property uint3 shape { get { return __shape3.counts.xyz; } }
    /// How many elements of the buffer one step along each axis is.
    property uint3 strides { get { return __shape3.strides.xyz; } }
    /// Whether there is an element with these indices.
    bool contains(uint3 index) { return all(index < shape); }
    /// Where an element lies in the buffer, for a loop that adds strides by itself.
    uint offsetOf(uint3 index) { return __shape3.place(index); }
    /// The element that lies there.
    T atOffset(uint offset) { return __cells[offset]; }

    __subscript(uint3 index) -> T { get { return __cells[__shape3.place(index)]; } [nonmutating] ref { return __cells[__shape3.place(index)]; } }
    __subscript(uint layer, uint row, uint column) -> T { get { return __cells[__shape3.place(uint3(layer, row, column))]; } [nonmutating] ref { return __cells[__shape3.place(uint3(layer, row, column))]; } }
}
