// What only a fragment shader can call, and multisampled textures.
//@ skip interpreter: it draws
#include "cover.slangh"
#include "support/see.slangh"
Texture2D image;
DepthTexture2D depths;
SamplerState smooth;
SamplerComparisonState nearer;
Sampler2D combined;
Sampler2DShadow shadow;
Texture2DMS<float4> samples;
DepthTexture2DMS depthSamples;
Sampler2DMS<float4> combinedSamples;

[shader("fragment")]
float4 shade(Cover it) : SV_Target
{
    isWriter = it.u < 0.25;
    let at = float2(it.u + 0.25, 0.375); let ramp = it.u * 4 + it.position.y * 3; uint status;
    see(image.Sample(smooth, at)); see(image.Sample(smooth, at, int2(1, 0), 0.0));  //= 3.0 4.0
    see(image.SampleBias(smooth, at, 1.0)); see(depths.SampleCmp(nearer, at, 0.3));  //= 4.75 1.0
    see(combined.Sample(at)); see(combined.Sample(at, int2(1, 0), 0.0));  //= 3.0 4.0
    see(combined.SampleBias(at, 1.0)); see(shadow.SampleCmp(at, 0.3)); see(ddx(ramp));  //= 4.75 1.0 1.0
    see(ddy(ramp)); see(ddx_coarse(ramp)); see(ddy_coarse(ramp)); see(ddx_fine(ramp));  //= 3.0 1.0 3.0 1.0
    see(ddy_fine(ramp)); see(fwidth(ramp)); see(fwidth_coarse(ramp));  //= 3.0 4.0 4.0
    see(fwidth_fine(ramp)); see(NonUniformResourceIndex(ramp)); see(nonuniform(ramp));  //= 4.0 2.0 2.0
    see(asDynamicUniform(ramp)); see(samples.Load(int2(0), 1)); see(samples[uint2(0)]);  //= 2.0 0.0 0.0
    see(samples[uint2(0), 1]); see(samples.sample[1][uint2(0)]);  //= 0.0 0.0
    see(samples.Load(int2(0), 1, int2(1), status)); see(status);  //= 0.0 0.0
    see(depthSamples.Load(int2(0), 1)); see(combinedSamples.Load(int2(0), 1));  //= 0.0 0.0
    clip(ramp);
    return 1;
}
//@ skip vulkan: lavapipe crashes on the status of a texture that is not sparse
