//@ skip naga: it cannot read ray queries
//@ skip interpreter: it traces rays
#include "put.slangh"
RaytracingAccelerationStructure scenes[2];
static const RayDesc UP = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };

struct Tracer
{
    RayQuery<RAY_FLAG_NONE> query;

    // Accepts the triangles of one instance, and hits in the box at `t`.
    [mutating] void finish(uint accepted, float t)
    {
        while (query.Proceed())
        {
            if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE)
            {
                if (t < query.CommittedRayT())
                    query.CommitProceduralPrimitiveHit(t);
                query.CommitProceduralPrimitiveHit(t + 0.25);
            }
            else if (query.CandidateInstanceID() == accepted)
                query.CommitNonOpaqueTriangleHit();
        }
    }
}

void show(inout RayQuery<RAY_FLAG_NONE> query)
{
    put(query.CommittedStatus()); put(query.CommittedInstanceID()); put(query.CommittedRayT());
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    Tracer tracer;
    for (uint accepted = 10 + z; accepted < 13; accepted++)
    {
        tracer.query.TraceRayInline(scenes[accepted % 2], RAY_FLAG_NONE, 3, UP);
        tracer.finish(accepted, 0);
        show(tracer.query);                             //= 1 10 5.0  1 11 3.0  1 12 4.0
    }

    // Which call has started it is known only at run time.
    if (z == 0)
        tracer.query.TraceRayInline(scenes[0], RAY_FLAG_NONE, 7, UP);
    else
        tracer.query.TraceRayInline(scenes[0], RAY_FLAG_NONE, 1, UP);
    tracer.finish(11, 1.5);
    show(tracer.query);                                 //= 2 13 1.5

    // Two at once, of which one is never finished.
    RayQuery<RAY_FLAG_NONE> first, second;
    first.TraceRayInline(scenes[0], RAY_FLAG_NONE, 2, { UP.Origin, 3.5, UP.Direction, 100 });
    second.TraceRayInline(scenes[0], RAY_FLAG_NONE, 4, UP);
    put(first.Proceed()); put(second.Proceed());        //= true true
    put(first.CandidateTriangleRayT());                 //= 4.0
    put(second.CandidateObjectRayOrigin());             //= 1.0 1.0 -1.0
    first.CommitNonOpaqueTriangleHit();
    show(first);                                        //= 1 12 4.0
    second.Abort();
    put(second.Proceed());                              //= false
    put(second.CommittedStatus());                      //= 0
}
