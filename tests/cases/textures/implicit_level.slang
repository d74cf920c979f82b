//@ skip interpreter: it draws
#include "cover.slangh"
Texture2D image;
SamplerState smooth;
DepthTexture2D depths;
SamplerComparisonState nearer;

[shader("fragment")]
float4 shade(Cover it) : SV_Target
{
    let at = float2(it.u, 0.125);
    return float4(image.Sample(smooth, at).x, image.Sample(smooth, at * 2, 0, 0).w, image.SampleBias(smooth, at, 1).w, depths.SampleCmp(nearer, at, 0.1));
}
//= shade.0: 0.0 1.0 1.0 0.0  1.0 1.0 1.0 0.0  2.0 1.0 1.0 1.0  3.0 1.0 1.0 1.0
