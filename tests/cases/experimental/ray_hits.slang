//@ skip naga: it cannot read ray queries
//@ skip interpreter: it traces rays
#include "put.slangh"
RaytracingAccelerationStructure scene : register(t1);   //# scene: AccelerationStructure

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)                 //# main: RayQuery
{
    RayDesc ray = { float3(1, 2, z), 0.5, float3(0, 0, 2), 100 };
    RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> query;
    query.TraceRayInline(scene, RAY_FLAG_CULL_NON_OPAQUE, 0xffff, ray);
    put(query.Proceed());                                                   //= false
    put(query.CommittedStatus() == COMMITTED_TRIANGLE_HIT);                 //= true
    put(query.CommittedRayT());                                             //= 2.5
    put(query.CommittedInstanceIndex()); put(query.CommittedInstanceID());  //= 0 10
        put(query.CommittedRayInstanceId()); put(query.CommittedRayInstanceCustomIndex());  //= 0 10
    put(query.CommittedRayPrimitiveIndex());                                //= 1
put(query.CommittedInstanceContributionToHitGroupIndex());              //= 0
    put(query.CommittedGeometryIndex()); put(query.CommittedPrimitiveIndex());  //= 0 1
    put(query.CommittedTriangleBarycentrics());                             //= 0.25 0.5
    put(query.CommittedTriangleFrontFace());                                //= false
    put(query.CommittedObjectToWorld3x4()[2]);                              //= 0.0 0.0 1.0 5.0
    put(query.CommittedWorldToObject4x3()[3]);                              //= 0.0 0.0 -5.0
    put(query.CommittedObjectRayOrigin());                                  //= 1.0 2.0 -5.0
    put(query.CommittedObjectRayDirection());                               //= 0.0 0.0 2.0
    put(query.RayFlags()); put(query.RayTMin());                            //= 0x280 0.5

    ray.Origin.x = 9;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    query.Proceed();
    put(query.CommittedStatus() == COMMITTED_NOTHING);                      //= true
    put(query.CommittedRayT());                                             //= 100.0
}
