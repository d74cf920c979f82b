// Pointers, and other values that stand for something elsewhere. `*p`, `p->x` and `p.x` reach the `__pointee`.

/// What a pointer may do. Nothing at all writes to `Immutable` memory while the shader runs.
enum Access : uint64_t { ReadWrite, Read, Immutable }
/// Where a pointer leads. Only `Device` memory has addresses that can be stored or compared.
enum AddressSpace : uint64_t { Device, GroupShared, VaryingInput }

// The type of `nullptr`.
struct NullPtr {}

// The memory at a device address.
struct __Memory<T, L : IBufferDataLayout>
{
    uint64_t __address;

    __subscript(int64_t count, int layout, bool isWritable, int alignment) -> T { [__intrinsic("dereference")] [__indirect] ref; }

    // The layouts have the order of `LayoutRule` in the IR.
    __subscript(int64_t count, bool isWritable, int alignment) -> T
    {
        [__indirect] ref
        {
            return this[count, L is Std140DataLayout ? 1 : L is Std430DataLayout ? 2 : L is ScalarDataLayout ? 3 : L is CDataLayout ? 4 : 0, isWritable, alignment];
        }
    }
}
[ForceInline] __Memory<T, L> __memory<T, L : IBufferDataLayout>(uint64_t address) { return { address }; }
[__intrinsic("address_of")] internal P __address_of<P, T>(__constref T place);

/// The address of a `T`, which has scalar layout unless `L` says otherwise. `T*` is short for `Ptr<T>`.
/// Any profile can hold, copy and compare one; to follow it takes the Vulkan profile.
struct Ptr<T, let access : Access = Access.ReadWrite, let space : AddressSpace = AddressSpace.Device, L : IBufferDataLayout = DefaultDataLayout>
{
    uint64_t __address;

    __init() {}
    [__implicit_conversion] __init(NullPtr null) { __address = 0; }
    __init(uint64_t value) { __address = value; }
    __init<U, let a : Access, let s : AddressSpace, M : IBufferDataLayout>(Ptr<U, a, s, M> other) { __address = other.__address; }

    [__requires("pointers")] property T __pointee { [__indirect] ref { return this[0]; } }
    [__requires("pointers")] __subscript(int64_t index) -> T { [__indirect] ref { return __memory<T, L>(__address)[index, access == Access.ReadWrite, 1]; } }
    [__requires("pointers")] This operator+(int64_t count) { return __address_of<This>(this[count]); }
    [__requires("pointers")] This operator-(int64_t count) { return this + -count; }
    bool operator!() { return __address == 0; }
    bool operator==(This other) { return __address == other.__address; }
    bool operator!=(This other) { return __address != other.__address; }
    bool operator<(This other) { return __address < other.__address; }
    bool operator<=(This other) { return __address <= other.__address; }
    bool operator>(This other) { return __address > other.__address; }
    bool operator>=(This other) { return __address >= other.__address; }
}
/// A pointer to memory that nothing writes.
typealias ImmutablePtr<T, let space : AddressSpace = AddressSpace.Device, L : IBufferDataLayout = DefaultDataLayout> = Ptr<T, Access.Immutable, space, L>;
/// A pointer to memory with this layout.
typealias LayoutPtr<T, L : IBufferDataLayout> = Ptr<T, Access.ReadWrite, AddressSpace.Device, L>;

Ptr<T, a, s, L> operator++ <T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(inout Ptr<T, a, s, L> pointer) { pointer = pointer + 1; return pointer; }
Ptr<T, a, s, L> operator++ <T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(inout Ptr<T, a, s, L> pointer, int postfix) { let old = pointer; pointer = old + 1; return old; }
Ptr<T, a, s, L> operator-- <T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(inout Ptr<T, a, s, L> pointer) { pointer = pointer - 1; return pointer; }
Ptr<T, a, s, L> operator-- <T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(inout Ptr<T, a, s, L> pointer, int postfix) { let old = pointer; pointer = old - 1; return old; }

// The checker turns this and `&value` into `__pointer_to`, with the access, address space and layout of the place.
[__intrinsic("address_of")] Ptr<T> __getAddress<T>(__constref T value);
[__intrinsic("address_of")] Ptr<T, a, s, L> __pointer_to<T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(__constref T value);

/// `*source`, where the address is a multiple of `alignment`.
[__requires("pointers")] T loadAligned<let alignment : int, T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(Ptr<T, a, s, L> source)
{
    __check_alignment(alignment);
    return __memory<T, L>(source.__address)[0, false, alignment];
}
/// `*destination = value`, where the address is a multiple of `alignment`.
[__requires("pointers")] void storeAligned<let alignment : int, T, let s : AddressSpace, L : IBufferDataLayout>(Ptr<T, Access.ReadWrite, s, L> destination, T value)
{
    __check_alignment(alignment);
    __memory<T, L>(destination.__address)[0, true, alignment] = value;
}
/// `loadAligned` of a scalar or a vector, which sees what the threads in `scope` have stored coherently.
[__requires("pointers")] T loadCoherent<let alignment : int, let scope : MemoryScope, T, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(Ptr<T, a, s, L> source)
{
    return spirv_asm
    {
        OpCapability VulkanMemoryModel;
        result:$$T = OpLoad &source.__pointee Aligned|MakePointerVisible|NonPrivatePointer !alignment $scope
    };
}
/// `storeAligned` of a scalar or a vector, for the threads in `scope` to see.
[__requires("pointers")] void storeCoherent<let alignment : int, let scope : MemoryScope, T, let s : AddressSpace, L : IBufferDataLayout>(Ptr<T, Access.ReadWrite, s, L> destination, T value)
{
    spirv_asm
    {
        OpCapability VulkanMemoryModel;
        OpStore &destination.__pointee $value Aligned|MakePointerAvailable|NonPrivatePointer !alignment $scope
    };
}

struct Ref<T, let access : Access = Access.ReadWrite, let space : AddressSpace = AddressSpace.Device>
{
    uint64_t __address;
    [__requires("pointers")] property T __pointee { [__indirect] ref { return __memory<T, DefaultDataLayout>(__address)[0, access == Access.ReadWrite, 1]; } }
}

/// A pointer that only reads, at an address that is a multiple of `alignment`.
struct ConstBufferPointer<T, let alignment : int = 16>
{
    uint64_t __address;

    __init() {}
    __init(uint64_t value) { __address = value; }
    __init(Ptr<T> pointer) { __address = pointer.__address; }
    static This fromUInt(uint64_t value) { return This(value); }
    uint64_t toUInt() { return __address; }
    bool isValid() { return __address != 0; }
    [__requires("pointers")] T get() { return this[0]; }
    [__requires("pointers")] property T __pointee { get { return this[0]; } }
    [__requires("pointers")] __subscript(int index) -> T { get { return __memory<T, DefaultDataLayout>(__address)[index, false, alignment]; } }
}

// The pointers of HLSL.
namespace vk
{
    struct BufferPointer<T, let alignment : int = 0>
    {
        uint64_t __address;

        __init() {}
        __init(uint64_t value) { __address = value; }
        __init(Ptr<T> pointer) { __address = pointer.__address; }
        Ref<T> Get() { return { __address }; }
    }

    [__requires("pointers")] T RawBufferLoad<T>(uint64_t address, uint alignment = 4) { return Ptr<T>(address)[0]; }
    [__requires("pointers")] void RawBufferStore<T>(uint64_t address, T value, uint alignment = 4) { Ptr<T>(address)[0] = value; }
}
