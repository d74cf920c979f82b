#include "put.slangh"
[[vk::binding(1)]] StructuredBuffer<float> first;
[[vk::binding(1)]] StructuredBuffer<float> second;      //~ E0603 share binding 1 of set 0
[[vk::push_constant]] float a;
[[vk::push_constant]] float b;                          //~ E0603 only one push constant
struct Mixed { float scale; Texture2D all[]; }          //~ E0603 no uniform buffer
ParameterBlock<Mixed> mixed;
SamplerState smooth;

[shader("compute")] [numthreads(1, 1, 1)] void apart() { put(first[0] + a); }
[shader("compute")] [numthreads(1, 1, 1)] void alsoApart() { put(second[0] + b); }
[shader("compute")] [numthreads(1, 1, 1)] void together() { put(first[0] + second[0] + a + b + mixed.scale * mixed.all[1].SampleLevel(smooth, 0, 0)); }
