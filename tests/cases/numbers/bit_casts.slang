//@ skip naga-hlsl: it has no bit cast of a `double`
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"
struct Mixed { uint8_t a; int8_t b; half c; float d; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    let mixed = bit_cast<Mixed>(uint2(0x3e00ff01 + z, 0x40000000));
    put(int2(mixed.a, mixed.b)); put(float2(mixed.c, mixed.d));     //= 1 -1 1.5 2.0
    put(bit_cast<uint2>(mixed));                                    //= 0x3e00ff01 0x40000000
    put(bit_cast<uint2>(double(z + 1)));                            //= 0 0x3ff00000
    put(bit_cast<float2x2>(float4(z, 1, 2, 3))[1]);                 //= 2.0 3.0
    put(reinterpret<int3>(int2(z, 7)));                             //= 0 7 0
    put(uint(reinterpret<uint16_t>(z + 0x12345678)));               //= 0x5678
}
