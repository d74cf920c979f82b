// The geometry, tessellation and ray-tracing stages.

struct InputPatch<T, let N : int> { T points[N]; __subscript(uint index) -> T { get { return points[index]; } } }
typealias OutputPatch<T, let N : int> = InputPatch<T, N>;

[__requires("geometry_stage")]
struct PointStream<T>
{
    void Append(T vertex);
    void RestartStrip();
}
typealias LineStream<T> = PointStream<T>;
typealias TriangleStream<T> = PointStream<T>;

struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; }
static const uint HIT_KIND_TRIANGLE_FRONT_FACE = 254;
static const uint HIT_KIND_TRIANGLE_BACK_FACE = 255;

[__requires("ray_pipelines")] void TraceRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroup, uint hitGroupStride, uint miss, RayDesc ray, inout P carried);
[__requires("ray_pipelines")] void TraceMotionRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroup, uint hitGroupStride, uint miss, RayDesc ray, float time, inout P carried);
[__requires("ray_pipelines")] void CallShader<P>(uint index, inout P carried);
[__requires("ray_pipelines")] bool ReportHit<A>(float t, uint kind, A attributes);
[__requires("ray_pipelines")] void IgnoreHit();
[__requires("ray_pipelines")] void AcceptHitAndEndSearch();
[__requires("ray_pipelines")] uint3 DispatchRaysIndex();
[__requires("ray_pipelines")] uint3 DispatchRaysDimensions();
[__requires("ray_pipelines")] float3 WorldRayOrigin();
[__requires("ray_pipelines")] float3 WorldRayDirection();
[__requires("ray_pipelines")] float3 ObjectRayOrigin();
[__requires("ray_pipelines")] float3 ObjectRayDirection();
[__requires("ray_pipelines")] float RayTMin();
[__requires("ray_pipelines")] float RayTCurrent();
[__requires("ray_pipelines")] uint RayFlags();
[__requires("ray_pipelines")] uint InstanceIndex();
[__requires("ray_pipelines")] uint InstanceID();
[__requires("ray_pipelines")] uint GeometryIndex();
[__requires("ray_pipelines")] uint PrimitiveIndex();
[__requires("ray_pipelines")] uint HitKind();
[__requires("ray_pipelines")] float3x4 ObjectToWorld();
[__requires("ray_pipelines")] float3x4 ObjectToWorld3x4();
[__requires("ray_pipelines")] float4x3 ObjectToWorld4x3();
[__requires("ray_pipelines")] float3x4 WorldToObject();
[__requires("ray_pipelines")] float3x4 WorldToObject3x4();
[__requires("ray_pipelines")] float4x3 WorldToObject4x3();
[__requires("ray_pipelines")] float3 HitTriangleVertexPosition(uint vertex);
