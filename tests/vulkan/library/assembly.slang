#include "put.slangh"

StructuredBuffer<float> x;                          //< x: 3.0 4.0
Texture2D texture;
SamplerState sampler;

[[vk::spirv_instruction(133)]] float multiply(float a, float b);
[[vk::spirv_instruction(31, "GLSL.std.450")]] float root(float a);

T add<T>(T a, T b) { return spirv_asm { result:$$T = OpFAdd $a $b }; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let a = x[0];
    let b = x[1];
    put(add(a, b));                                 //= 7.0
    put(add(float2(a, b), float2(1)));              //= 4.0 5.0
    put(multiply(a, b));                            //= 12.0
    put(root(b));                                   //= 2.0
    put(spirv_asm                                   //= 5.0
    {
        %both:$$float2 = OpCompositeConstruct $a $b;
        result:$$float = OpExtInst glsl450 Length %both
    });
    put(spirv_asm { %word = OpTypeInt 32 0; %seven:%word = OpConstant 7; OpCopyObject $$uint result %seven });    //= 7
    put(spirv_asm                                   //= 1.5 1.5
    {
        %both:__sampledImageType(texture) = OpSampledImage $texture $sampler;
        %image:__imageType(texture) = OpImage %both;
        %texel:__sampledType(float2) = OpImageSampleExplicitLod %both $(float2(0.5)) Lod $(0.0);
        __truncate $$float2 result __sampledType(float2) %texel
    });
    float stored = 0;
    spirv_asm { OpStore &stored $b };
    put(stored);                                    //= 4.0
    put(spirv_asm { result:$$uint3 = OpLoad builtin(NumWorkgroups:uint3) });    //= 1 1 1
    put(spirv_asm                                   //= 3.0
    {
        OpCapability GroupNonUniformArithmetic;
        result:$$float = OpGroupNonUniformFAdd Subgroup Reduce $a
    });
}
