#include "put.slangh"
Texture2D image;
Texture2D<uint4> whole;
Texture2D<float> shadow;            //# shadow: Depth
Texture2DArray cascades;
SamplerCubeShadow around;           //# around.sampler: Comparison
SamplerState smooth;
SamplerState nearest;               //# nearest: NonFiltering
SamplerComparisonState nearer;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(image.Gather(smooth, 0.25));                                        //= 0.0 1.0 1.0 0.0
    put(image.GatherGreen(smooth, 0.25, int2(0, 2)));                       //= 3.0 3.0 2.0 2.0
    put(image.GatherRed(smooth, 0.25, int2(z + 2, 0)));                     //= 2.0 3.0 3.0 2.0
    put(image.GatherRed(smooth, 0.25, int2(3, 0), int2(1, 0), 0, int2(2, 0))); //= 3.0 1.0 0.0 2.0
    put(whole.GatherGreen(nearest, 0.5));                                   //= 2 2 1 1
    put(shadow.GatherCmp(nearer, 0.25, 0.3));                               //= 0.0 1.0 0.0 0.0
    put(shadow.GatherCmp(nearer, 0.25, 0.3, int2(0, 2), 0, 0, int2(0, 3))); //= 1.0 0.0 0.0 1.0
    put(shadow.SampleCmpLevelZero(nearer, 0.25, 0.3));                      //= 0.25
    put(shadow.SampleLevel(smooth, float2(0.875, 0.125), 0));               //= 0.2
    put(cascades.SampleCmpLevelZero(nearer, float3(0.875, 0.875, 1), 0.9)); //= 1.0
    put(around.SampleCmpLevelZero(float3(1, 0, 0), 0.1));                   //= 1.0
}
