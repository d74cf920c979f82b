//@ skip naga: its reader lacks the capability `ShaderNonUniform`
#include "put.slangh"
[[vk::binding(0, 1)]] Texture2D bound[3];           //# bound: 1.0 Fixed(3)
[[vk::binding(1, 1)]] Texture2D endless[];          //# endless: Unbounded
[[vk::binding(2, 1)]] Texture2D fetched[2][2];      //# fetched.0.0: 1.2  //# fetched.1.1: 1.5 One
[[vk::binding(0, 2)]] Texture2D besideUniform[2];   //# besideUniform.1: 2.2
[[vk::binding(1, 2)]] ConstantBuffer<uint> which;   //< which: 1
Texture2D<float> shadows[2];                        //# shadows.1: Depth
SamplerState smooth;
SamplerComparisonState nearer;

float look(Texture2D image) { return image.SampleLevel(smooth, 0.5, 0).w; }
float pick(Texture2D all[3], uint index) { return look(all[index]); }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(look(bound[2])); put(pick(bound, z + 1));                       //= 20.0 10.0
    put(look(endless[NonUniformResourceIndex(z + 3)]));                 //= 30.0
    put(fetched[z + 1][z].Load(0).w); put(look(besideUniform[which]));  //= 10.0 10.0
    put(shadows[which].SampleCmpLevelZero(nearer, 0.875, 0.5));         //= 1.0
}
//@ skip vulkan: its textures are numbered as the pieces of a split array
