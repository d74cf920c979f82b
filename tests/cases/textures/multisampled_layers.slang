//@ skip naga: it loads through an array of textures
//@ skip interpreter: it has no multisampled textures
#include "put.slangh"

Texture2DMSArray<float4> layers;
DepthTexture2DMSArray depths;
StructuredBuffer<int> at;                               //< at: 1

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    uint width, height, count, samples;
    layers.GetDimensions(width, height, count, samples);
    put(uint3(width, height, samples));                 //= 4 4 4
    put(layers.sample[2][uint3(1, 1, at[0])].x);        //= 0.0
    put(depths.Load(int4(1, 1, at[0], 3)));             //= 0.0
}
