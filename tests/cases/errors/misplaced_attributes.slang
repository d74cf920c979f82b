// An attribute that could do nothing where it stands is never accepted in silence.
struct Images { RWTexture2D<float> image; };
struct Inputs {
    [[vk::binding(5)]] StructuredBuffer<float> first;       //~ W0004 numbered in their order
    StructuredBuffer<float> second : register(t6);          //~ W0004 numbered in their order
};
[[vk::location(2)]] struct Varyings { float x; };           //~ E0208 does not apply here

[[vk::binding(5)]] uniform float gain;                      //~ W0004 plain data shares one buffer
[[vk::binding(6)]] static float scratch;                    //~ W0004 does not supply
[[vk::builtin("PointSize")]] uniform float size;            //~ E0208 inputs and outputs
[[vk::push_constant]] StructuredBuffer<float> pushed;       //~ E0208 `ConstantBuffer`
[format("r8")] Images images;                               //~ E0208 a texture
[shader_record] static float4 record;                       //~ E0208 a global buffer
[wgpu::per_primitive] uniform float shade;                  //~ E0208 inputs and outputs

[shader("compute")] [numthreads(1, 1, 1)]
void main([vk::constant_id(3)] uniform uint count)          //~ E0208 a global constant
{
}
