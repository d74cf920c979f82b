// A workgroup of more than one wave, of which the last is not full.
RWStructuredBuffer<uint> result;
RWStructuredBuffer<half2> halves;
Texture2D<float4> ramp;
SamplerState linearly;
[format("rgba8")] RWTexture2D<float4> image;
groupshared uint total;
groupshared uint64_t wide[40];

[shader("compute")] [numthreads(40, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    if (thread == 0)
        total = 0;
    wide[thread] = uint64_t(thread) << 33;
    GroupMemoryBarrierWithGroupSync();

    uint sum = WaveActiveSum(uint(wide[39 - thread] >> 33));
    if (WaveIsFirstLane())
        InterlockedAdd(total, sum);
    GroupMemoryBarrierWithGroupSync();

    switch (thread)
    {
    case 3: result[0] = total; break;                                                   //= 780
    case 35: result[1] = uint(10 * ramp.SampleLevel(linearly, float2(0.5, 0.5), 0).x); break; //= 15
    case 36: image[uint2(1, 2)] = 0.25; break;
    default: if (thread < 2) halves[0][thread] = half(thread) + 0.5h;                   //= halves: 0.5h 1.5h
    }
}
