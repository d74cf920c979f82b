#include "put.slangh"
struct Pushed { float steps[3]; half small; float2x2 turn; bool flag; }
[[vk::push_constant]] ConstantBuffer<Pushed> pushed;
//< pushed: 1.0 2.0 3.0 4.0h 0.0h 5.0 6.0 7.0 8.0 true

struct Listed { uint2 pairs[2]; float3 along; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(pushed.steps[z + 2]); put(float(pushed.small));     //= 3.0 4.0
    put(pushed.turn[z + 1]); put(pushed.flag);              //= 6.0 8.0 true
}

RWStructuredBuffer<uint> second;

[shader("compute")] [numthreads(1, 1, 1)]
void listed(uint z : SV_GroupIndex, uniform Listed it)      //< uniforms: 1 2 3 4 5.0 6.0 7.0
{
    second[0] = it.pairs[z + 1].y + uint(it.along[z + 2]);  //= second: 11
}
//# uniforms: Push
