// Direct3D numbers each kind of register from zero.
cbuffer Frame : register(b0) { float scale; };      //# Frame: 0.5  //< Frame: 2.0
cbuffer Object : register(b1) { float bias; };      //# Object: 0.1  //< Object: 0.5
StructuredBuffer<float> x : register(t1);           //# x: 0.6  //< x: 3.0
Texture2D image : register(t2);                     //# image: 0.2
SamplerState smooth : register(s2);                 //# smooth: 0.7
RWStructuredBuffer<float> y : register(u0);         //# y: 0.0  //= y: 6.5 3.0
Texture2D automatic;                                //# automatic: 0.3

[[vk::combinedImageSampler]] [[vk::binding(4)]] SamplerState paired;    //# paired: 0.8
[[vk::combinedImageSampler]] [[vk::binding(4)]] Texture2D partner;      //# partner: 0.4

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    y[0] = scale * x[0] + bias;
    y[1] = image.SampleLevel(smooth, 0.5, 0).x + partner.SampleLevel(paired, 0.5, 0).x;
}
//@ skip vulkan: resources with one number keep it
