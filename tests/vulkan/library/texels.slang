Buffer<float4> unormColors;                             //< unormColors: 0 0xff0033ff 3*0
[format("rgba8")] RWBuffer<float4> unormCopy;           //= unormCopy: 0xff3300ff
RWBuffer<uint> counts;                                  //= counts: 8 7
RWTexture2D<uint> image;
RWTexture2D<float> sums;
RWTexture2D<uint64_t> wide;
RWTexture2DMS<float4> multisampled;
RWStructuredBuffer<uint> result;
RWByteAddressBuffer bytes;                              //= bytes: 0x800000000l
groupshared uint64_t total;

[shader("compute")] [numthreads(8, 1, 1)]
void add(uint id : SV_GroupIndex)
{
    InterlockedAdd(counts[0], 1);
    InterlockedMax(counts[1], id);
    InterlockedAdd(image[uint2(1, 2)], id);
    InterlockedAdd(sums[uint2(0, 0)], 0.5);
    InterlockedAdd(wide[uint2(3, 3)], uint64_t(id) << 32);
    bytes.InterlockedAdd64(0, uint64_t(1) << 32);
    if (id < 4)
        multisampled[uint2(1, 1), id] = id * 3;
}

[shader("compute")] [numthreads(1, 1, 1)]
void read()
{
    unormCopy[0] = unormColors[1].wzyx;
    unormColors.GetDimensions(result[0]);                                       //= 5
    InterlockedExchange(image[uint2(1, 2)], 5, result[1]);                      //= 28
    InterlockedCompareExchange(image[uint2(1, 2)], 5, 6, result[2]);            //= 5
    result[3] = image[uint2(1, 2)];                                             //= 6
    result[4] = uint(sums[uint2(0, 0)]);                                        //= 4
    result[5] = uint(wide[uint2(3, 3)] >> 32);                                  //= 28
    result[6] = uint(multisampled[uint2(1, 1), 2].x);                           //= 6
    total = uint64_t(3) << 32;
    InterlockedMax(total, uint64_t(9) << 32);
    result[7] = uint(total >> 32);                                              //= 9
}
