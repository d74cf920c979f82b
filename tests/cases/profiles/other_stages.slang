// The entry points that are not asked for are checked, and not judged.
//@ entry main
#include "put.slangh"
struct Corner { float4 at : SV_Position; }
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }
[raypayload] struct Carried { float t : read(caller) : write(closesthit, miss); }
RaytracingAccelerationStructure scene;

[shader("geometry")] [maxvertexcount(3)]
void copy(triangle Corner corners[3], inout TriangleStream<Corner> stream) { stream.Append(corners[0]); stream.RestartStrip(); }

Factors factors(InputPatch<Corner, 3> patch) { return { { 1, 1, 1 }, patch[0].at.x }; }

[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Corner control(InputPatch<Corner, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

[shader("domain")] [domain("tri")]
Corner place(const OutputPatch<Corner, 3> patch, float3 weights : SV_DomainLocation) { return { patch[0].at * weights.x }; }

[shader("raygeneration")]
void cast()
{
    Carried carried = { 0 };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, RayDesc(float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 9), carried);
}

[shader("closesthit")]
void hit(inout Carried carried, BuiltInTriangleIntersectionAttributes at) { carried.t = RayTCurrent() * at.barycentrics.x; }

[shader("intersection")]
void sphere() { ReportHit(RayTMin(), HIT_KIND_TRIANGLE_FRONT_FACE, ObjectRayOrigin()); }

[numthreads(1, 1, 1)]
void main() { put(5); }                                 //= 5
