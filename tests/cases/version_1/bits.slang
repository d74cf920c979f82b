// Each function that packs, unpacks or casts bits.
//@ skip naga-hlsl: it has no bit cast of a `double`
//@ skip naga-msl: Metal has no `double`
#include "support/see.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let z = zero[0];
    uint word = 0x3c003801 + z, other = 0x01020304 + z; let a = float4(0.25, -0.75, 0.875, 0.375) + z;
    let n = int4(1, -2, 300, 4) + int(z);

    see(packHalf2x16(a.xy) % 9973); see(unpackHalf2x16ToFloat(word));  //= 3842.0 2.50049
    see(unpackHalf2x16ToHalf(word)); see(f32tof16(a.x) % 9973); see(f32tof16(a.xy));  //= 2.50049 3339.0 108544.0
    see(f16tof32(word & 0xffff)); see(f16tof32(uint2(word >> 16, 0)));  //= 0.500488 1.0
    see(f16tof32(half(a.x))); see(f16tof32(half2(a.xy))); see(f32tof16_(a.xy));  //= 0.25 -1.25 -1.25
    see(packUint4x8(uint4(abs(n))) % 9973); see(packInt4x8(n) % 9973);  //= 2447.0 7121.0
    see(packUint4x8Clamp(n) % 9973); see(packInt4x8Clamp(n) % 9973);  //= 7453.0 1351.0
    see(unpackUint4x8ToUint32(word)); see(unpackInt4x8ToInt32(word));  //= 353.0 353.0
    see(unpackUint4x8ToUint16(word)); see(unpackInt4x8ToInt16(word));  //= 353.0 353.0
    see(packUnorm4x8(a) % 9973); see(packSnorm4x8(a) % 9973);  //= 7302.0 2126.0
    see(packUnorm2x16(a.xy) % 9973); see(packSnorm2x16(a.xy) % 9973);  //= 6411.0 5851.0
    see(unpackUnorm4x8ToFloat(word)); see(unpackUnorm4x8ToHalf(0xff00ff00 + z));  //= 1.38431 6.0
    see(unpackSnorm4x8ToFloat(word)); see(unpackSnorm4x8ToHalf(0x7f008100 + z));  //= 2.77953 2.0
    see(unpackUnorm2x16ToFloat(word)); see(unpackUnorm2x16ToHalf(0xffff0000 + z));  //= 0.687526 2.0
    see(unpackSnorm2x16ToFloat(word)); see(unpackSnorm2x16ToHalf(0x7fff8001 + z));  //= 1.37507 1.0
    see(pack_u8(uint4(abs(n))) % 9973); see(pack_s8(n) % 9973);  //= 2447.0 7121.0
    see(pack_clamp_u8(n) % 9973); see(pack_clamp_s8(n) % 9973); see(unpack_u8u32(word));  //= 7453.0 1351.0 353.0
    see(unpack_s8s32(word)); see(unpack_u8u16(word)); see(unpack_s8s16(word));  //= 353.0 353.0 353.0
    see(dot4add_u8packed(word, other, z + 5) % 9973);  //= 237.0
    see(dot4add_i8packed(word, other, n.y) % 9973);  //= 230.0
    see(msad4(word, uint2(word, other), uint4(abs(n)))); see(D3DCOLORtoUBYTE4(a));  //= 2117.0 410.0

    see(countbits(word)); see(reversebits(word) % 9973); see(firstbithigh(word));  //= 8.0 7567.0 29.0
    see(firstbitlow(other)); see(bitfieldExtract(word, z + 8, 8));  //= 2.0 56.0
    see(bitfieldInsert(z, other, z + 4, 4)); see(asfloat(word) * 100);  //= 64.0 0.782585
    see(asint(a.x) % 9973); see(asuint(a.y) % 9973); see(asdouble(z, word + 0x4000000));  //= 4807.0 9324.0 2.02735
    see(asdouble(uint2(z), uint2(word + 0x4000000))); see(asfloat16(uint16_t(word)));  //= 6.08204 0.500488
    see(asint16(half(a.y))); see(asuint16(half(a.x)));  //= -17920.0 13312.0
    uint low, high; asuint(double(a.x), low, high); see(low % 9973); see(high % 9973);  //= 0.0 4519.0

    uint8_t4_packed unsignedBytes = other; int8_t4_packed signedBytes = word;
    see(bit_cast<int>(unsignedBytes) % 9973); see(reinterpret<uint2>(signedBytes) % 9973);  //= 4825.0 2596.0
}
