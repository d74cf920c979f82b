globallycoherent RWTexture2D<float> image;
RWStructuredBuffer<float> seen;

[shader("compute")] [numthreads(1, 1, 1)]
void onlyWrites(uint2 id : SV_DispatchThreadID) { image[id] = 1; }

[shader("compute")] [numthreads(1, 1, 1)]
void exchanges(uint2 id : SV_DispatchThreadID)
{
    image[id] = 1;
    DeviceMemoryBarrier();
    seen[0] = image[id + 1];    //~ E0002 cannot keep a texture coherent
}
