struct Material { Texture2D image; float4 tint; SamplerState smooth; }
struct Lists { StructuredBuffer<float> a; ParameterBlock<float4> inner; StructuredBuffer<float> b; }

ParameterBlock<Lists> lists;                //# lists.a: 2.0  //# lists.b: 2.1  //# lists.inner: 3.0 Uniform
[[vk::binding(0, 1)]] Texture2D pinned;     //# pinned: 1.0
[[vk::binding(4)]] Texture2D inTheWay;      //# inTheWay: 0.4
AppendStructuredBuffer<float> kept;         //# kept: 0.1  //# kept.counter: 0.2
Material loose;                             //# globals: 0.0 loose@0  //# loose.image: 0.5  //# loose.smooth: 0.6
Sampler2D combined;                         //# combined: 0.3 Texture  //# combined.sampler: 0.13 Sampler
ConstantBuffer<Material> boxed;             //# boxed: 0.7 Uniform  //# boxed.image: 0.8
StructuredBuffer<float> several[2];         //# several.0: 0.10  //# several.1: 0.14
RWTexture2D<float> last : register(u11);    //# last: 0.11
ParameterBlock<Material> block;             //# block: 4.0 Uniform size=16  //# block.smooth: 4.2

[shader("compute")] [numthreads(1, 1, 1)]
void main(RWStructuredBuffer<float> own, uniform float scale) { own[0] = scale; }
//# own: 0.12  //# uniforms: Push scale@0  //# main: bindings=1 Immediates
