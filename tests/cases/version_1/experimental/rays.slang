// Each method and constant of ray queries.
//@ skip naga: it cannot read ray queries
//@ skip interpreter: it traces rays
#include "../support/see.slangh"
RaytracingAccelerationStructure scene;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    RayDesc ray;
    ray.Origin = float3(1, 2, zero[0]); ray.TMin = 3.5; ray.Direction = float3(0, 0, 1); ray.TMax = 100;
    RAY_FLAG flags = 0; COMMITTED_STATUS status = 0; CANDIDATE_TYPE type = 0;
    RayQuery<RAY_FLAG_NONE> query = RayQuery<RAY_FLAG_NONE>();
    query.TraceRayInline(scene, flags, 2, ray);
    see(query.Proceed());  //= 1.0
    see(query.WorldRayOrigin()); see(query.WorldRayDirection()); see(query.RayTMin());  //= 5.0 3.0 3.5
    see(query.RayFlags()); see(query.CandidateType());  //= 0.0 0.0
    see(query.CandidateTriangleRayT()); see(query.CandidateInstanceIndex());  //= 4.0 2.0
    see(query.CandidateInstanceID());  //= 12.0
    see(query.CandidateInstanceContributionToHitGroupIndex());  //= 0.0
    see(query.CandidateGeometryIndex()); see(query.CandidatePrimitiveIndex());  //= 0.0 1.0
    see(query.CandidateTriangleBarycentrics()); see(query.CandidateTriangleFrontFace());  //= 1.25 0.0
    see(query.CandidateObjectToWorld3x4()); see(query.CandidateObjectToWorld4x3());  //= 102.0 106.0
    see(query.CandidateWorldToObject3x4()); see(query.CandidateWorldToObject4x3());  //= -58.0 -62.0
    see(query.CandidateObjectRayOrigin()); see(query.CandidateObjectRayDirection());  //= -7.0 3.0
    query.CommitNonOpaqueTriangleHit(); see(query.Proceed());  //= 0.0
    see(query.CommittedStatus()); see(query.CommittedRayT());  //= 1.0 4.0
    see(query.CommittedInstanceIndex()); see(query.CommittedInstanceID());  //= 2.0 12.0
    see(query.CommittedInstanceContributionToHitGroupIndex());  //= 0.0
    see(query.CommittedGeometryIndex()); see(query.CommittedPrimitiveIndex());  //= 0.0 1.0
    see(query.CommittedTriangleBarycentrics()); see(query.CommittedTriangleFrontFace());  //= 1.25 0.0
    see(query.CommittedObjectToWorld3x4()); see(query.CommittedObjectToWorld4x3());  //= 102.0 106.0
    see(query.CommittedWorldToObject3x4()); see(query.CommittedWorldToObject4x3());  //= -58.0 -62.0
    see(query.CommittedObjectRayOrigin()); see(query.CommittedObjectRayDirection());  //= -7.0 3.0

    ray.TMin = 0; query.TraceRayInline(scene, flags, 4, ray); see(query.Proceed());  //= 1.0
    query.CommitProceduralPrimitiveHit(1.5); query.Abort(); see(query.CommittedRayT());  //= 1.5

    see(RAY_FLAG_NONE); see(RAY_FLAG_FORCE_OPAQUE); see(RAY_FLAG_FORCE_NON_OPAQUE);  //= 0.0 1.0 2.0
    see(RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH); see(RAY_FLAG_SKIP_CLOSEST_HIT_SHADER);  //= 4.0 8.0
    see(RAY_FLAG_CULL_BACK_FACING_TRIANGLES); see(RAY_FLAG_CULL_FRONT_FACING_TRIANGLES);  //= 16.0 32.0
    see(RAY_FLAG_CULL_OPAQUE); see(RAY_FLAG_CULL_NON_OPAQUE);  //= 64.0 128.0
    see(RAY_FLAG_SKIP_TRIANGLES); see(RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES);  //= 256.0 512.0
    see(COMMITTED_NOTHING); see(COMMITTED_TRIANGLE_HIT);  //= 0.0 1.0
    see(COMMITTED_PROCEDURAL_PRIMITIVE_HIT); see(CANDIDATE_NON_OPAQUE_TRIANGLE);  //= 2.0 0.0
    see(CANDIDATE_PROCEDURAL_PRIMITIVE);  //= 1.0
}
