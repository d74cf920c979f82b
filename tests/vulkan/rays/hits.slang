#include "put.slangh"

RaytracingAccelerationStructure scene;
struct Payload { float t; uint4 ids; float2 weights; float3 place; float3 corner; int visits; }
// A declared record has std140, so the second bonus is at byte 32.
struct Record { int bonus; float* scale; int bonuses[2]; }
[[vk::shader_record]] ConstantBuffer<Record> record;
//< memory: 0.5

Payload shoot(uint mask, uint flags = RAY_FLAG_NONE, uint miss = 0)
{
    Payload payload = {};
    TraceRay(scene, flags, mask, 0, 0, miss, RayDesc(float3(1, 2, 0), 0.5, float3(0, 0, 1), 9), payload);
    return payload;
}

[shader("raygeneration")]
void generate()
{
    put(DispatchRaysDimensions() + DispatchRaysIndex());        //= 1 1 1
    let opaque = shoot(1);
    put(opaque.t);                                              //= 2.5
    put(opaque.ids);                                            //= 0 10 1 100
    put(opaque.weights);                                        //= 0.25 0.5
    put(opaque.place);                                          //= 1.0 2.0 -5.0
    put(opaque.corner);                                         //= 4.0 0.0 5.0
    // The square at 3 is ignored, after it has been counted.
    let glass = shoot(2);
    put(glass.t);                                               //= 2.0
    put(glass.visits);                                          //= 1
    put(shoot(2, RAY_FLAG_FORCE_OPAQUE).t);                     //= 1.5
    put(shoot(8).t);                                            //= -9.0
    put(shoot(8, RAY_FLAG_CULL_OPAQUE, 1).ids.xy);              //= 7 64
}

[shader("miss")]
void sky(inout Payload payload) { payload.t = -RayTCurrent(); }

[shader("miss")]                                                //< second: 3 7*0 4
void second(inout Payload payload) { payload.ids.xy = uint2(record.bonus + record.bonuses[1], RayFlags()); }

[shader("closesthit")]                                          //< nearest: 100 0 &0
void nearest(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes)
{
    payload.t = RayTCurrent() * *record.scale;
    payload.ids = uint4(InstanceIndex(), InstanceID(), PrimitiveIndex() + GeometryIndex(), record.bonus);
    payload.weights = attributes.barycentrics;
    payload.place = ObjectRayOrigin();
    payload.corner = mul(ObjectToWorld(), float4(HitTriangleVertexPosition(1), 1));
}

void refuse(inout Payload payload)
{
    payload.visits++;
    IgnoreHit();
}

[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes)
{
    if (InstanceID() == 11)
        refuse(payload);
}
