// The geometry, tessellation and ray-tracing stages.

// Sets of stages, for `__only_in`.
static const uint __FRAGMENT = 0x10;
static const uint __ANY_HIT = 0x200;
static const uint __INTERSECTION = 0x1000;
// Ray generation, closest hit and miss.
static const uint __TRACING = 0xd00;
static const uint __CALLABLE = 0x2000;
// Any hit, closest hit and intersection.
static const uint __AT_HIT = 0x1600;
static const uint __ON_RAY = 0x1e00;
static const uint __RAY_STAGES = 0x3f00;

/// The control points that a hull shader takes.
struct InputPatch<T, let N : int> { T __points[N]; __subscript(uint index) -> T { get { return __points[index]; } } }
/// The control points that a hull shader has given.
struct OutputPatch<T, let N : int> { T __points[N]; __subscript(uint index) -> T { get { return __points[index]; } } }

[__intrinsic("append")] internal void __append<T>(T vertex);
struct __Stream<T>
{
    // It only tells the type.
    T __vertex;

    /// Adds a vertex to the strip.
    [__requires("geometry_stage")] void Append(T vertex) { __append(vertex); }
    /// Starts another strip.
    [__requires("geometry_stage")] void RestartStrip() { spirv_asm { OpEndPrimitive }; }
}
/// The points that a geometry shader gives.
struct PointStream<T> : __Stream<T> {}
/// The strips of lines that a geometry shader gives.
struct LineStream<T> : __Stream<T> {}
/// The strips of triangles that a geometry shader gives.
struct TriangleStream<T> : __Stream<T> {}

/// What a hit shader gets of a hit on a triangle: the weights of its second and third corners.
struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; }
/// The `HitKind` of the front of a triangle.
static const uint HIT_KIND_TRIANGLE_FRONT_FACE = 254;
/// The `HitKind` of its back.
static const uint HIT_KIND_TRIANGLE_BACK_FACE = 255;

struct __RayData<T>
{
    [__ray_data("payload")] static T traced;
    [__ray_data("callable")] static T called;
    [__ray_data("attributes")] static T reported;
}

// A profile without assembly has only a part of the pipeline, through these.
[__intrinsic("trace")] internal void __trace<S, P>(S scene, uint flags, uint mask, float3 origin, float near, float3 direction, float far, __ref P carried);
[__intrinsic("ray_value")] internal T __ray_value<T>(__RayValue which);
[__requires("whole_ray_pipelines")] internal void __choose_shaders();
enum __RayValue : uint { Index, Dimensions, WorldOrigin, WorldDirection, ObjectOrigin, ObjectDirection, Near, Current, InstanceIndex, InstanceId, GeometryIndex, PrimitiveIndex, HitKind, ObjectToWorld, WorldToObject }

/// Traces a ray, and runs the shaders of what it hits, or a miss shader. They read and write `carried`.
[__requires("ray_pipelines")] void TraceRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroup, uint hitGroupStride, uint miss, RayDesc ray, inout P carried)
{
    __only_in("TraceRay", __TRACING);
    __RayData<P>.traced = carried;
    if (!__has("whole_ray_pipelines"))
    {
        if ((hitGroup | hitGroupStride | miss) != 0)
            __choose_shaders();
        __trace(scene, flags, mask, ray.Origin, ray.TMin, ray.Direction, ray.TMax, __RayData<P>.traced);
    }
    else
        spirv_asm { OpTraceRayKHR $scene $flags $mask $hitGroup $hitGroupStride $miss $ray.Origin $ray.TMin $ray.Direction $ray.TMax &__RayData<P>.traced };
    carried = __RayData<P>.traced;
}
/// Runs a callable shader, which reads and writes `carried`.
[__requires("whole_ray_pipelines")] void CallShader<P>(uint index, inout P carried)
{
    __only_in("CallShader", __TRACING | __CALLABLE);
    __RayData<P>.called = carried;
    spirv_asm { OpExecuteCallableKHR $index &__RayData<P>.called };
    carried = __RayData<P>.called;
}
/// Offers a hit from an intersection shader, and tells whether it was accepted.
[__requires("whole_ray_pipelines")] bool ReportHit<A>(float t, uint kind, A attributes)
{
    __only_in("ReportHit", __INTERSECTION);
    __RayData<A>.reported = attributes;
    return spirv_asm { result:$$bool = OpReportIntersectionKHR $t $kind };
}
/// Ends an any-hit shader, and refuses the hit.
[__requires("whole_ray_pipelines")] void IgnoreHit() { __only_in("IgnoreHit", __ANY_HIT); spirv_asm { OpIgnoreIntersectionKHR }; }
/// Ends an any-hit shader, and makes the hit the closest.
[__requires("whole_ray_pipelines")] void AcceptHitAndEndSearch() { __only_in("AcceptHitAndEndSearch", __ANY_HIT); spirv_asm { OpTerminateRayKHR }; }

/// The place of this thread in the dispatch.
[__requires("ray_pipelines")] uint3 DispatchRaysIndex()
{
    __only_in("DispatchRaysIndex", __RAY_STAGES);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<uint3>(__RayValue.Index);
    return spirv_asm { result:$$uint3 = OpLoad builtin(LaunchIdKHR:uint3) };
}
/// The size of the dispatch.
[__requires("ray_pipelines")] uint3 DispatchRaysDimensions()
{
    __only_in("DispatchRaysDimensions", __RAY_STAGES);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<uint3>(__RayValue.Dimensions);
    return spirv_asm { result:$$uint3 = OpLoad builtin(LaunchSizeKHR:uint3) };
}
/// Where the ray starts.
[__requires("ray_pipelines")] float3 WorldRayOrigin()
{
    __only_in("WorldRayOrigin", __ON_RAY);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<float3>(__RayValue.WorldOrigin);
    return spirv_asm { result:$$float3 = OpLoad builtin(WorldRayOriginKHR:float3) };
}
/// The direction of the ray.
[__requires("ray_pipelines")] float3 WorldRayDirection()
{
    __only_in("WorldRayDirection", __ON_RAY);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<float3>(__RayValue.WorldDirection);
    return spirv_asm { result:$$float3 = OpLoad builtin(WorldRayDirectionKHR:float3) };
}
/// Where the ray starts, in the space of the instance.
[__requires("ray_pipelines")] float3 ObjectRayOrigin()
{
    __only_in("ObjectRayOrigin", __AT_HIT);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<float3>(__RayValue.ObjectOrigin);
    return spirv_asm { result:$$float3 = OpLoad builtin(ObjectRayOriginKHR:float3) };
}
/// Its direction in that space.
[__requires("ray_pipelines")] float3 ObjectRayDirection()
{
    __only_in("ObjectRayDirection", __AT_HIT);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<float3>(__RayValue.ObjectDirection);
    return spirv_asm { result:$$float3 = OpLoad builtin(ObjectRayDirectionKHR:float3) };
}
/// The ray's `TMin`.
[__requires("ray_pipelines")] float RayTMin()
{
    __only_in("RayTMin", __ON_RAY);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<float>(__RayValue.Near);
    return spirv_asm { result:$$float = OpLoad builtin(RayTminKHR:float) };
}
/// Where the hit lies on the ray, or where the search ends.
[__requires("ray_pipelines")] float RayTCurrent()
{
    __only_in("RayTCurrent", __ON_RAY);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<float>(__RayValue.Current);
    return spirv_asm { result:$$float = OpLoad builtin(RayTmaxKHR:float) };
}
/// The flags that the ray was traced with.
[__requires("whole_ray_pipelines")] uint RayFlags() { __only_in("RayFlags", __ON_RAY); return spirv_asm { result:$$uint = OpLoad builtin(IncomingRayFlagsKHR:uint) }; }
/// The place of the instance in the acceleration structure.
[__requires("ray_pipelines")] uint InstanceIndex()
{
    __only_in("InstanceIndex", __AT_HIT);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<uint>(__RayValue.InstanceIndex);
    return spirv_asm { result:$$uint = OpLoad builtin(InstanceId:uint) };
}
/// The custom data of the instance.
[__requires("ray_pipelines")] uint InstanceID()
{
    __only_in("InstanceID", __AT_HIT);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<uint>(__RayValue.InstanceId);
    return spirv_asm { result:$$uint = OpLoad builtin(InstanceCustomIndexKHR:uint) };
}
/// The geometry within the instance.
[__requires("ray_pipelines")] uint GeometryIndex()
{
    __only_in("GeometryIndex", __AT_HIT);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<uint>(__RayValue.GeometryIndex);
    return spirv_asm { result:$$uint = OpLoad builtin(RayGeometryIndexKHR:uint) };
}
/// The triangle or box within the geometry.
[__requires("ray_pipelines")] uint PrimitiveIndex()
{
    __only_in("PrimitiveIndex", __AT_HIT);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<uint>(__RayValue.PrimitiveIndex);
    return spirv_asm { result:$$uint = OpLoad builtin(PrimitiveId:uint) };
}
/// What `ReportHit` gave, or which face of a triangle was hit.
[__requires("ray_pipelines")] uint HitKind()
{
    __only_in("HitKind", __AT_HIT & ~__INTERSECTION);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<uint>(__RayValue.HitKind);
    return spirv_asm { result:$$uint = OpLoad builtin(HitKindKHR:uint) };
}
/// The transform of the instance.
[__requires("ray_pipelines")] float4x3 ObjectToWorld4x3()
{
    __only_in("ObjectToWorld4x3", __AT_HIT);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<float4x3>(__RayValue.ObjectToWorld);
    return spirv_asm { result:$$float4x3 = OpLoad builtin(ObjectToWorldKHR:float4x3) };
}
[__requires("ray_pipelines")] float3x4 ObjectToWorld3x4() { return transpose(ObjectToWorld4x3()); }
[__requires("ray_pipelines")] float3x4 ObjectToWorld() { return ObjectToWorld3x4(); }
/// Its inverse.
[__requires("ray_pipelines")] float4x3 WorldToObject4x3()
{
    __only_in("WorldToObject4x3", __AT_HIT);
    if (!__has("whole_ray_pipelines"))
        return __ray_value<float4x3>(__RayValue.WorldToObject);
    return spirv_asm { result:$$float4x3 = OpLoad builtin(WorldToObjectKHR:float4x3) };
}
[__requires("ray_pipelines")] float3x4 WorldToObject3x4() { return transpose(WorldToObject4x3()); }
[__requires("ray_pipelines")] float3x4 WorldToObject() { return WorldToObject3x4(); }
/// A corner of the triangle that was hit, in the space of the instance.
[__requires("whole_ray_pipelines")] float3 HitTriangleVertexPosition(uint vertex)
{
    typealias Corners = float3[3];
    __only_in("HitTriangleVertexPosition", __AT_HIT & ~__INTERSECTION);
    let corners = spirv_asm { OpCapability RayTracingPositionFetchKHR; result:$$Corners = OpLoad builtin(HitTriangleVertexPositionsKHR:Corners) };
    return corners[vertex];
}

[__requires("vendor_extensions")] void TraceMotionRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroup, uint hitGroupStride, uint miss, RayDesc ray, float time, inout P carried);
[__requires("vendor_extensions")] float RayCurrentTime();
