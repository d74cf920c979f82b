// A box with an intersection shader, a second ray from a hit, and callable shaders.
#include "put.slangh"

RaytracingAccelerationStructure scene;
struct Payload { float3 normal; float t; uint kind; bool isShadowed; int called; }
struct Shadow { bool isBlocked; }
struct Surface { float3 normal; }
struct Argument { int value; }

[shader("raygeneration")]
void generate()
{
    Payload payload = {};
    TraceRay(scene, RAY_FLAG_FORCE_NON_OPAQUE, 4, 0, 0, 0, RayDesc(float3(1, 1, 0), 0.25, float3(0, 0, 1), 9), payload);
    put(payload.normal);        //= 0.25 0.0 -1.0
    put(payload.t);             //= 1.5
    put(payload.kind);          //= 42
    put(payload.isShadowed);    //= true
    put(payload.called);        //= 3001
}

[shader("miss")]
void sky(inout Payload payload) { payload.t = -1; }

[shader("closesthit")]
void blocked(inout Shadow shadow, BuiltInTriangleIntersectionAttributes attributes) { shadow.isBlocked = true; }

[shader("closesthit")]
void nearest(inout Payload payload, Surface surface)
{
    // lavapipe forgets the kind once another ray has hit.
    let kind = HitKind();
    Shadow shadow = { false };
    TraceRay(scene, RAY_FLAG_NONE, 1, 0, 0, 1, RayDesc(WorldRayOrigin(), 2, WorldRayDirection(), 9), shadow);
    Argument argument = { 3 };
    CallShader(1, argument);
    payload = { surface.normal, RayTCurrent(), kind, shadow.isBlocked, payload.called + argument.value };
}

[shader("anyhit")]
void accept(inout Payload payload, Surface surface)
{
    payload.called = 1;
    AcceptHitAndEndSearch();
}

[shader("intersection")]
void intersect()
{
    ReportHit(0.5 - ObjectRayOrigin().z, 42, Surface(float3(RayTMin(), 0, 0) - ObjectRayDirection()));
}

[shader("callable")]
void unused(inout Argument argument) { argument.value = 0; }

[shader("callable")]            //< scale: 1000
void scale(inout Argument argument, uniform int factor) { argument.value *= factor; }

[shader("miss")]
void open(inout Shadow shadow) {}
