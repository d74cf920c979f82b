#include "put.slangh"
[format("r32ui")] RWTexture2D<float> mismatched;        //~ E0602 read as `uint`
[format("rgb9")] RWTexture2D<float> unknown;            //~ E0602 no storage texture format
[wgpu::access("read")] RWTexture2D<float> guarded;
[wgpu::sampler("smooth")] SamplerState misspelt;        //~ E0208 "filtering" or "non_filtering"
[wgpu::sample_type("filterable")] Texture2D<float> colors;
Texture2D<double> wide;                                 //~ E0307 one to four numbers
SamplerComparisonState nearer;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    guarded[0] = 1;                                     //~ E0609 read-only
    put(colors.SampleCmpLevelZero(nearer, 0, 0));       //~ E0609 needs a depth texture
    put(float(wide[0]));
}
