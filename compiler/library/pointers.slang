// Pointers, and other values that stand for something elsewhere. `*p`, `p->x` and `p.x` reach the `__pointee`.

enum Access : uint64_t { ReadWrite, Read, Immutable }
enum AddressSpace : uint64_t { Device, GroupShared, VaryingInput }

// The type of `nullptr`.
struct NullPtr {}

// `T*` is short for `Ptr<T>`. Holding, copying and comparing one needs no capability.
[__requires("pointers")]
struct Ptr<T, let access : Access = Access.ReadWrite, let space : AddressSpace = AddressSpace.Device, L : IBufferDataLayout = DefaultDataLayout>
{
    uint64_t __address;

    __init() {}
    [__implicit_conversion] __init(NullPtr null) { __address = 0; }
    __init(uint64_t value) { __address = value; }
    __init<U, let a : Access, let s : AddressSpace, M : IBufferDataLayout>(Ptr<U, a, s, M> other) { __address = other.__address; }

    property T __pointee { get; [nonmutating] set; }
    __subscript(int64_t index) -> T { get; [nonmutating] set; }

    This operator+(int64_t count);
    This operator-(int64_t count);
    bool operator!() { return __address == 0; }
    bool operator==(This other) { return __address == other.__address; }
    bool operator!=(This other) { return __address != other.__address; }
    bool operator<(This other) { return __address < other.__address; }
    bool operator<=(This other) { return __address <= other.__address; }
    bool operator>(This other) { return __address > other.__address; }
    bool operator>=(This other) { return __address >= other.__address; }
}
typealias ImmutablePtr<T, let space : AddressSpace = AddressSpace.Device, L : IBufferDataLayout = DefaultDataLayout> = Ptr<T, Access.Immutable, space, L>;
typealias LayoutPtr<T, L : IBufferDataLayout> = Ptr<T, Access.ReadWrite, AddressSpace.Device, L>;

Ptr<T, a, s, L> operator++ <T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(inout Ptr<T, a, s, L> pointer) { pointer = pointer + 1; return pointer; }
Ptr<T, a, s, L> operator++ <T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(inout Ptr<T, a, s, L> pointer, int postfix) { let old = pointer; pointer = old + 1; return old; }
Ptr<T, a, s, L> operator-- <T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(inout Ptr<T, a, s, L> pointer) { pointer = pointer - 1; return pointer; }
Ptr<T, a, s, L> operator-- <T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(inout Ptr<T, a, s, L> pointer, int postfix) { let old = pointer; pointer = old - 1; return old; }

// `&value`
[__requires("pointers")] Ptr<T> __getAddress<T>(__constref T value);
[__requires("pointers")] T loadAligned<let alignment : int, T>(Ptr<T> source);
[__requires("pointers")] void storeAligned<let alignment : int, T>(Ptr<T> destination, T value);

[__requires("pointers")]
struct Ref<T, let access : Access = Access.ReadWrite, let space : AddressSpace = AddressSpace.Device>
{
    uint64_t __address;
    property T __pointee { get; [nonmutating] set; }
}

[__requires("pointers")]
struct ConstBufferPointer<T, let alignment : int = 16>
{
    uint64_t __address;

    static This fromUInt(uint64_t value) { return { value }; }
    uint64_t toUInt() { return __address; }
    bool isValid() { return __address != 0; }
    T get();
    property T __pointee { get; }
    __subscript(int index) -> T { get; }
}

[__requires("descriptor_heap")]
struct DescriptorHandle<T>
{
    uint2 __index;

    __init() {}
    __init(uint2 value) { __index = value; }
    __init(uint64_t value) { __index = uint2(uint(value), uint(value >> 32)); }
    property T __pointee { get; }
}
[__requires("descriptor_heap")] T getDescriptorFromHandle<T>(DescriptorHandle<T> handle);
enum BindlessDescriptorOptions { None, VkMutable }
[__requires("descriptor_heap")]
T defaultGetDescriptorFromHandle<T>(DescriptorHandle<T> handle, BindlessDescriptorOptions options = BindlessDescriptorOptions.VkMutable);

// `ResourceDescriptorHeap[i]` converts to a resource of any type.
[__requires("descriptor_heap")]
struct __DescriptorHeap
{
    __subscript(uint index) -> __HeapDescriptor { get; }
}
struct __HeapDescriptor { uint __index; }
[__requires("descriptor_heap")] T __heap_resource<T>(__HeapDescriptor descriptor);
static const __DescriptorHeap ResourceDescriptorHeap = {};
static const __DescriptorHeap SamplerDescriptorHeap = {};
