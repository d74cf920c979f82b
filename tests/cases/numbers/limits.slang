#include "put.slangh"
static const float2 extremes[2] = { float2(1.0 / 0.0, 1), float2(-1.0 / 0.0, 2) };

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    float nan = asfloat(0x7fc00000 + z);
    put(nan != nan); put(nan == nan); put(bool(nan));   //= true false true
    put(extremes[z + 1]); put(log(0.0));                //= -inf 2.0 -inf
    put(float(half(1.0 / 0.0)) + z);                    //= inf
    uint zero = 0, far = 40;
    int small[2] = { 5, 5 };
    small[z] = 5;
    // These have no defined values, but must load.
    put(z / zero); put(z << far); put(small[far]);      //= _ _ _
}
