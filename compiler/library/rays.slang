// Ray queries.

/// A scene that rays are traced through: wgpu's `Tlas`.
[__builtin("acceleration_structure")] struct RaytracingAccelerationStructure
{
    [__requires("pointers")] __init(uint64_t address) { return __scene_at<This>(address); }
}

/// The points `Origin + t * Direction` for `t` from `TMin` to `TMax`.
struct RayDesc { float3 Origin; float TMin; float3 Direction; float TMax; }

/// How a ray is traced: `RAY_FLAG_` values, joined with `|`.
typealias RAY_FLAG = uint;
/// No flag.
static const uint RAY_FLAG_NONE = 0x0;
/// All geometry is opaque.
static const uint RAY_FLAG_FORCE_OPAQUE = 0x1;
/// No geometry is opaque.
static const uint RAY_FLAG_FORCE_NON_OPAQUE = 0x2;
/// The first committed hit ends the search.
static const uint RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH = 0x4;
/// It changes nothing in a query.
static const uint RAY_FLAG_SKIP_CLOSEST_HIT_SHADER = 0x8;
/// Triangles are not hit from behind.
static const uint RAY_FLAG_CULL_BACK_FACING_TRIANGLES = 0x10;
/// Triangles are not hit from the front.
static const uint RAY_FLAG_CULL_FRONT_FACING_TRIANGLES = 0x20;
/// Opaque geometry is not hit.
static const uint RAY_FLAG_CULL_OPAQUE = 0x40;
/// Only opaque geometry is hit.
static const uint RAY_FLAG_CULL_NON_OPAQUE = 0x80;
/// Triangles are not hit.
static const uint RAY_FLAG_SKIP_TRIANGLES = 0x100;
/// Boxes are not hit.
static const uint RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200;

/// What `CommittedStatus` gives.
typealias COMMITTED_STATUS = uint;
/// The ray has hit nothing.
static const uint COMMITTED_NOTHING = 0;
/// The nearest hit is on a triangle.
static const uint COMMITTED_TRIANGLE_HIT = 1;
/// The nearest hit comes from `CommitProceduralPrimitiveHit`.
static const uint COMMITTED_PROCEDURAL_PRIMITIVE_HIT = 2;

/// What `CandidateType` gives.
typealias CANDIDATE_TYPE = uint;
/// The candidate is a triangle that is not opaque.
static const uint CANDIDATE_NON_OPAQUE_TRIANGLE = 0;
/// The candidate is a box.
static const uint CANDIDATE_PROCEDURAL_PRIMITIVE = 1;

[__intrinsic("ray_start")] internal uint __ray_start(RaytracingAccelerationStructure scene, uint flags, uint mask, float3 origin, float near, float3 direction, float far);
[__intrinsic("ray_proceed")] internal bool __ray_proceed(uint query);
[__intrinsic("ray_confirm")] internal void __ray_confirm(uint query);
[__intrinsic("ray_generate")] internal void __ray_generate(uint query, float t);
[__intrinsic("ray_terminate")] internal void __ray_terminate(uint query);
[__intrinsic("ray_hit")] internal T __ray_hit<T>(uint query, bool isCommitted, int field);

// In the order of `HitField` in the IR.
struct __Hit
{
    uint kind;
    float t;
    uint instanceId;
    uint instanceIndex;
    uint hitGroup;
    uint geometryIndex;
    uint primitiveIndex;
    float2 barycentrics;
    bool isFrontFace;
    float4x3 objectToWorld;
    float4x3 worldToObject;
}

/// The search for what one ray hits. `flags` apply to every ray that it traces.
struct RayQuery<let flags : uint = 0>
{
    // As a resource, this has every function that takes a query inlined.
    RaytracingAccelerationStructure __scene;
    uint __query;
    uint __flags;
    RayDesc __ray;
    // wgpu tells of the committed hit only once the search is over. Until then, this is the last
    // one that the shader committed.
    __Hit __kept;

    __init() {}

    __Hit __read(bool isCommitted)
    {
        return {
            __ray_hit<uint>(__query, isCommitted, 0), __ray_hit<float>(__query, isCommitted, 1),
            __ray_hit<uint>(__query, isCommitted, 2), __ray_hit<uint>(__query, isCommitted, 3),
            __ray_hit<uint>(__query, isCommitted, 4), __ray_hit<uint>(__query, isCommitted, 5),
            __ray_hit<uint>(__query, isCommitted, 6), __ray_hit<float2>(__query, isCommitted, 7),
            __ray_hit<bool>(__query, isCommitted, 8), __ray_hit<float4x3>(__query, isCommitted, 9),
            __ray_hit<float4x3>(__query, isCommitted, 10)
        };
    }
    __Hit __candidate() { return __read(false); }
    __Hit __committed() { return __ray_hit<uint>(__query, true, 0) == COMMITTED_NOTHING ? __kept : __read(true); }

    /// Starts a search among the instances whose mask shares a bit with `instanceMask`.
    [mutating] void TraceRayInline(RaytracingAccelerationStructure scene, uint rayFlags, uint instanceMask, RayDesc ray)
    {
        __scene = scene;
        __flags = flags | rayFlags;
        __ray = ray;
        __kept = {};
        __kept.t = ray.TMax;
        __query = __ray_start(scene, __flags, instanceMask & 0xff, ray.Origin, ray.TMin, ray.Direction, ray.TMax);
    }
    /// Searches on, and tells whether there is a candidate for the shader to judge.
    [mutating] bool Proceed() { return __ray_proceed(__query); }
    /// Ends the search, so that `Proceed` gives `false`.
    [mutating] void Abort() { __ray_terminate(__query); }
    /// Accepts the candidate triangle.
    [mutating] void CommitNonOpaqueTriangleHit()
    {
        __kept = __candidate();
        __kept.kind = COMMITTED_TRIANGLE_HIT;
        __ray_confirm(__query);
    }
    /// Accepts a hit at `t` in the candidate box, unless that lies before `TMin` or behind a committed hit.
    [mutating] void CommitProceduralPrimitiveHit(float t)
    {
        if (!(t >= __ray.TMin && t <= CommittedRayT()))
            return;
        __kept = __candidate();
        __kept.kind = COMMITTED_PROCEDURAL_PRIMITIVE_HIT;
        __kept.t = t;
        __kept.barycentrics = 0;
        __kept.isFrontFace = false;
        __ray_generate(__query, t);
    }

    /// The ray, as it was given.
    float3 WorldRayOrigin() { return __ray.Origin; }
    float3 WorldRayDirection() { return __ray.Direction; }
    float RayTMin() { return __ray.TMin; }
    uint RayFlags() { return __flags; }

    /// A `CANDIDATE_` value.
    uint CandidateType() { return __candidate().kind; }
    /// Where the ray meets the candidate triangle.
    float CandidateTriangleRayT() { return __candidate().t; }
    /// The place of the candidate's instance in the acceleration structure.
    uint CandidateInstanceIndex() { return __candidate().instanceIndex; }
    /// The custom data of that instance.
    uint CandidateInstanceID() { return __candidate().instanceId; }
    /// That instance's intersection index.
    uint CandidateInstanceContributionToHitGroupIndex() { return __candidate().hitGroup; }
    /// The geometry within that instance.
    uint CandidateGeometryIndex() { return __candidate().geometryIndex; }
    /// The triangle or box within that geometry.
    uint CandidatePrimitiveIndex() { return __candidate().primitiveIndex; }
    /// The weights of the triangle's second and third corners.
    float2 CandidateTriangleBarycentrics() { return __candidate().barycentrics; }
    /// Whether the ray meets the front of the triangle.
    bool CandidateTriangleFrontFace() { return __candidate().isFrontFace; }
    /// The transform of the instance.
    float3x4 CandidateObjectToWorld3x4() { return transpose(__candidate().objectToWorld); }
    float4x3 CandidateObjectToWorld4x3() { return __candidate().objectToWorld; }
    /// Its inverse.
    float3x4 CandidateWorldToObject3x4() { return transpose(__candidate().worldToObject); }
    float4x3 CandidateWorldToObject4x3() { return __candidate().worldToObject; }
    /// The ray in the space of the instance.
    float3 CandidateObjectRayOrigin() { return mul(float4(__ray.Origin, 1), __candidate().worldToObject); }
    float3 CandidateObjectRayDirection() { return mul(float4(__ray.Direction, 0), __candidate().worldToObject); }
    [__requires("box_opacity")] bool CandidateProceduralPrimitiveNonOpaque() { return !__ray_hit<bool>(__query, false, 12); }

    /// A `COMMITTED_` value.
    uint CommittedStatus() { return __committed().kind; }
    /// Where the nearest hit lies, or `TMax` if there is none.
    float CommittedRayT() { return __committed().t; }
    /// The place of the nearest hit's instance in the acceleration structure.
    uint CommittedInstanceIndex() { return __committed().instanceIndex; }
    /// The custom data of that instance.
    uint CommittedInstanceID() { return __committed().instanceId; }
    /// That instance's intersection index.
    uint CommittedInstanceContributionToHitGroupIndex() { return __committed().hitGroup; }
    /// The geometry within that instance.
    uint CommittedGeometryIndex() { return __committed().geometryIndex; }
    /// The triangle or box within that geometry.
    uint CommittedPrimitiveIndex() { return __committed().primitiveIndex; }
    /// The weights of the triangle's second and third corners.
    float2 CommittedTriangleBarycentrics() { return __committed().barycentrics; }
    /// Whether the ray meets the front of the triangle.
    bool CommittedTriangleFrontFace() { return __committed().isFrontFace; }
    /// The transform of the instance.
    float3x4 CommittedObjectToWorld3x4() { return transpose(__committed().objectToWorld); }
    float4x3 CommittedObjectToWorld4x3() { return __committed().objectToWorld; }
    /// Its inverse.
    float3x4 CommittedWorldToObject3x4() { return transpose(__committed().worldToObject); }
    float4x3 CommittedWorldToObject4x3() { return __committed().worldToObject; }
    /// The ray in the space of the instance.
    float3 CommittedObjectRayOrigin() { return mul(float4(__ray.Origin, 1), __committed().worldToObject); }
    float3 CommittedObjectRayDirection() { return mul(float4(__ray.Direction, 0), __committed().worldToObject); }

    /// The same, by the names that GLSL has for them.
    int CandidateRayInstanceCustomIndex() { return int(CandidateInstanceID()); }
    int CandidateRayInstanceId() { return int(CandidateInstanceIndex()); }
    uint CandidateRayInstanceShaderBindingTableRecordOffset() { return CandidateInstanceContributionToHitGroupIndex(); }
    int CandidateRayGeometryIndex() { return int(CandidateGeometryIndex()); }
    int CandidateRayPrimitiveIndex() { return int(CandidatePrimitiveIndex()); }
    float2 CandidateRayBarycentrics() { return CandidateTriangleBarycentrics(); }
    bool CandidateRayFrontFace() { return CandidateTriangleFrontFace(); }
    float3 CandidateRayObjectRayOrigin() { return CandidateObjectRayOrigin(); }
    float3 CandidateRayObjectRayDirection() { return CandidateObjectRayDirection(); }
    float4x3 CandidateRayObjectToWorld() { return CandidateObjectToWorld4x3(); }
    float4x3 CandidateRayWorldToObject() { return CandidateWorldToObject4x3(); }
    int CommittedRayInstanceCustomIndex() { return int(CommittedInstanceID()); }
    int CommittedRayInstanceId() { return int(CommittedInstanceIndex()); }
    uint CommittedRayInstanceShaderBindingTableRecordOffset() { return CommittedInstanceContributionToHitGroupIndex(); }
    int CommittedRayGeometryIndex() { return int(CommittedGeometryIndex()); }
    int CommittedRayPrimitiveIndex() { return int(CommittedPrimitiveIndex()); }
    float2 CommittedRayBarycentrics() { return CommittedTriangleBarycentrics(); }
    bool CommittedRayFrontFace() { return CommittedTriangleFrontFace(); }
    float3 CommittedRayObjectRayOrigin() { return CommittedObjectRayOrigin(); }
    float3 CommittedRayObjectRayDirection() { return CommittedObjectRayDirection(); }
    float4x3 CommittedRayObjectToWorld() { return CommittedObjectToWorld4x3(); }
    float4x3 CommittedRayWorldToObject() { return CommittedWorldToObject4x3(); }

    [__requires("hit_geometry")] Array<float3, 3> CandidateGetIntersectionTriangleVertexPositions() { return __ray_hit<Array<float3, 3>>(__query, false, 11); }
    [__requires("vendor_extensions")] int CandidateClusterID();
    [__requires("hit_geometry")] Array<float3, 3> CommittedGetIntersectionTriangleVertexPositions() { return __ray_hit<Array<float3, 3>>(__query, true, 11); }
    [__requires("vendor_extensions")] int CommittedClusterID();
}
