// Resources that are named by a number.

[__intrinsic("heap")] internal T __heap<T>(uint index, bool isMutable);
[__intrinsic("scene_at")] internal T __scene_at<T>(uint64_t address);

/// Stands for a resource of the descriptor heap, and converts to it. `T.Handle` is short for `DescriptorHandle<T>`.
/// It holds an index and a zero, or the device address of an acceleration structure.
struct DescriptorHandle<T>
{
    uint2 __index;

    __init() {}
    __init(uint2 value) { __index = value; }
    __init(uint64_t value) { __index = uint2(uint(value), uint(value >> 32)); }
    [__implicit_conversion] __init(__HeapDescriptor descriptor) { __index = uint2(descriptor.__index, 0); }
    [__requires("descriptor_heap")] property T __pointee { get { return getDescriptorFromHandle(this); } }
    bool operator==(This other) { return all(__index == other.__index); }
    bool operator!=(This other) { return any(__index != other.__index); }
}

// The casts of a handle.
uint2 __handle_words<T>(DescriptorHandle<T> handle) { return handle.__index; }
uint64_t __handle_number<T>(DescriptorHandle<T> handle) { return uint64_t(handle.__index.y) << 32 | handle.__index.x; }

/// The resource of a handle. An `export` function of this name takes its place.
[__requires("descriptor_heap")] T getDescriptorFromHandle<T>(DescriptorHandle<T> handle) { return defaultGetDescriptorFromHandle(handle); }

/// With `None`, each type of descriptor has a binding of its own. With `VkMutable`, only samplers have.
enum BindlessDescriptorOptions { None, VkMutable }

/// What `getDescriptorFromHandle` does by default.
[__requires("descriptor_heap")]
T defaultGetDescriptorFromHandle<T>(DescriptorHandle<T> handle, constexpr BindlessDescriptorOptions options = BindlessDescriptorOptions.VkMutable)
{
    if (T is RaytracingAccelerationStructure)
        return __scene_at<T>(__handle_number(handle));
    if (options == BindlessDescriptorOptions.None)
        return __heap<T>(handle.__index.x, false);
    return __heap<T>(handle.__index.x, true);
}

[__requires("descriptor_heap")]
struct __DescriptorHeap
{
    __subscript(uint index) -> __HeapDescriptor { get { return { index }; } }
}
struct __HeapDescriptor { uint __index; }
[__requires("descriptor_heap")] T __heap_resource<T>(__HeapDescriptor descriptor) { return getDescriptorFromHandle(DescriptorHandle<T>(descriptor)); }
/// `ResourceDescriptorHeap[i]` converts to a resource of any type.
static const __DescriptorHeap ResourceDescriptorHeap = {};
/// The same, for samplers.
static const __DescriptorHeap SamplerDescriptorHeap = {};

enum __DynamicResourceKind { General, Sampler }
// A binding that is used as resources of any types. Its field only takes the number.
struct __DynamicResource<let kind : __DynamicResourceKind = __DynamicResourceKind.General>
{
    SamplerState __placeholder;

    [__intrinsic("alias")] T as<T>();
    [__intrinsic("alias")] T asOpaqueDescriptor<T>();
}
[__intrinsic("alias")] T __aliased_resource<T, R>(R resource);
