#include "put.slangh"

struct Light { float power; }
struct Material
{
    Texture2D.Handle albedo;
    SamplerState.Handle sampler;
    DescriptorHandle<Sampler2D> combined;
    ConstantBuffer<Light>.Handle light;
    RWStructuredBuffer<float>.Handle output;
    RWTexture2D<uint>.Handle image;
}
//< memory: 5 0  1 0  2 0  13 0  15 0  6 0
//< heap.13: 2.5
//< heap.14: 8.0

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Material* material)                                   //< uniforms: &0
{
    put(material.albedo.SampleLevel(material.sampler, 0.5, 0).w);       //= 50.0
    put(material.combined.SampleLevel(0.5, 1).w);                       //= 21.0
    put(getDescriptorFromHandle(material.light).power);                 //= 2.5
    RWStructuredBuffer<float> output = material.output;
    output[0] = 1.5;                                                    //= heap.15: 1.5
    material.image[uint2(0, 0)] = 9;
    put((*material.image)[uint2(0, 0)]);                                //= 9
    Texture2D fromHeap = ResourceDescriptorHeap[4];
    SamplerState sampler = SamplerDescriptorHeap[0];
    put(fromHeap.SampleLevel(sampler, 0.5, 0).w);                       //= 40.0
    put(RWStructuredBuffer<float>.Handle(uint2(14, 0))[0]);             //= 8.0
}
