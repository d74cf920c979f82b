// Derivatives and implicit levels in compute shaders.
Texture2D texture;
SamplerState sampler;
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(2, 2, 1)] [DerivativeGroupQuad]
void squares(uint2 id : SV_GroupThreadID)
{
    let value = 3.0 * id.x + 5.0 * id.y;
    result[0] = ddx(value);                                         //= 3.0
    result[1] = ddy(value);                                         //= 5.0
    result[2] = texture.Sample(sampler, float2(id) / 2).w;          //= 1.0
}

[shader("compute")] [numthreads(4, 1, 1)] [DerivativeGroupLinear]
void rows(uint id : SV_GroupIndex) { result[3] = ddy(float(id)); }  //= 2.0
