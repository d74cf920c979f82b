RaytracingAccelerationStructure scene;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    RayQuery<RAY_FLAG_NONE> queries[2];                 //~ E0002 an array cannot hold a `RayQuery`
    for (int i = 0; i < 2; i++)
        queries[i].TraceRayInline(scene, 0, 1, {});
}
