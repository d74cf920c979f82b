#include "put.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform RaytracingAccelerationStructure.Handle scene)     //< uniforms: &scene
{
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0, 1, RayDesc(float3(1, 1, 0), 0, float3(0, 0, 1), 9));
    query.Proceed();
    put(query.CommittedRayT());             //= 5.0
}
