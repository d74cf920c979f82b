// Each method of textures that a compute shader can call.
#include "support/see.slangh"
Texture2D image;
DepthTexture2D depths;
SamplerState smooth;
SamplerComparisonState nearer;
Sampler2D combined;
Sampler2DShadow shadow;
Texture3D volume;
Texture1D row;
Sampler1D combinedRow;
RWTexture2D<float> written;
WTexture2D<float> onlyWritten;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let z = zero[0]; let at = float2(0.25, 0.5) + z; uint width, height, depth, levels;

    see(image.SampleLevel(smooth, at, 1.0));  //= 5.0
    see(image.SampleGrad(smooth, at, float2(0.5, 0), float2(0, 0.5)));  //= 5.0
    see(depths.SampleCmpLevelZero(nearer, at, 0.3));  //= 0.75
    see(depths.SampleCmpLevel(nearer, at, 0.3, 0.0)); see(image.Gather(smooth, at));  //= 0.75 5.0
    see(image.GatherRed(smooth, at)); see(image.GatherGreen(smooth, at));  //= 5.0 13.0
    see(image.GatherBlue(smooth, at)); see(image.GatherAlpha(smooth, at));  //= 0.0 0.0
    see(image.Gather(smooth, at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 12.0
    see(image.GatherRed(smooth, at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 12.0
    see(image.GatherGreen(smooth, at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 15.0
    see(image.GatherBlue(smooth, at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 0.0
    see(image.GatherAlpha(smooth, at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 0.0
    see(depths.GatherCmp(nearer, at, 0.3));  //= 6.0
    see(depths.GatherCmp(nearer, at, 0.3, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 10.0
    see(depths.GatherCmpRed(nearer, at, 0.3));  //= 6.0
    see(depths.GatherCmpRed(nearer, at, 0.3, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 10.0

    see(combined.SampleLevel(at, 1.0));  //= 5.0
    see(combined.SampleGrad(at, float2(0.5, 0), float2(0, 0.5)));  //= 5.0
    see(shadow.SampleCmpLevelZero(at, 0.3)); see(shadow.SampleCmpLevel(at, 0.3, 0.0));  //= 0.75 0.75
    see(combined.Gather(at)); see(combined.GatherRed(at)); see(combined.GatherGreen(at));  //= 5.0 5.0 13.0
    see(combined.GatherBlue(at)); see(combined.GatherAlpha(at));  //= 0.0 0.0
    see(combined.Gather(at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 12.0
    see(combined.GatherRed(at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 12.0
    see(combined.GatherGreen(at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 15.0
    see(combined.GatherBlue(at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 0.0
    see(combined.GatherAlpha(at, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 0.0
    see(shadow.GatherCmp(at, 0.3));  //= 6.0
    see(shadow.GatherCmp(at, 0.3, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 10.0
    see(shadow.GatherCmpRed(at, 0.3));  //= 6.0
    see(shadow.GatherCmpRed(at, 0.3, int2(1, 0), int2(0, 1), int2(1, 1), int2(2, 0)));  //= 10.0

    see(image.Load(int3(z, 1, 1))); see(image.Load(int3(z, 1, 0), int2(2, 1)));  //= 6.0 6.0
    see(image[uint2(z + 3, 2)]); see(image.mips[1][uint2(z + 1, 0)]);  //= 7.0 5.0
    image.GetDimensions(width, height); see(uint2(width, height));  //= 12.0
    image.GetDimensions(1, width, height, levels); see(uint3(width, height, levels));  //= 12.0
    volume.GetDimensions(width, height, depth); see(uint3(width, height, depth));  //= 24.0
    volume.GetDimensions(1, width, height, depth, levels); see(uint4(width, height, depth, levels));  //= 20.0
    row.GetDimensions(width); see(width);  //= 4.0
    row.GetDimensions(0, width, levels); see(uint2(width, levels));  //= 6.0
    combinedRow.GetDimensions(0, width, levels); see(uint2(width, levels));  //= 6.0

    written.Store(uint2(z, 1), 2.5); see(written.Load(int2(z, 1)));  //= 2.5
    written[uint2(z, 2)] = 3.5; see(written[uint2(z, 2)]);  //= 3.5
    onlyWritten.Store(uint2(z, 1), 2.5); onlyWritten[uint2(z, 2)] = 3.5;
}
