//@ skip naga-hlsl: it has no bit cast of a `double`
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"

StructuredBuffer<uint> input;             //< input: 0x00f00010 0

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    uint x = input[0], zero = input[1];
    put(uint4(countbits(x), firstbithigh(x), firstbitlow(x), reversebits(x)));   //= 5 23 4 0x08000f00
    put(uint2(firstbithigh(zero), firstbitlow(zero)));            //= -1 -1
    put(firstbithigh(int3(-int(x), int(zero) - 1, int(x))));      //= 23 -1 23
    put(bitfieldExtract(uint2(x, ~x), 20, 4));                    //= 15 0
    put(bitfieldExtract(int(x), 20, 4));                          //= -1
    put(bitfieldInsert(x, 0x1a5u, 16, 8));                        //= 0x00a50010

    uint64_t wide = uint64_t(x) << 24;
    put(uint3(countbits(wide), firstbithigh(wide), firstbitlow(wide)));   //= 5 47 28
    put(uint2(firstbitlow(wide << 8), firstbithigh(wide >> 24)));         //= 36 23
    put(uint2(firstbitlow(uint64_t(zero)), firstbithigh(int64_t(zero) - 1)));   //= -1 -1
    put(firstbithigh(-int64_t(wide)));                            //= 47
    put(bit_cast<uint2>(reversebits(wide)));                      //= 0x000f0000 0x00000008
    put(uint(bitfieldExtract(wide, 28, 20)));                     //= 0xf0001
    put(int(bitfieldExtract(int64_t(wide), 44, 4)));              //= -1
    put(bit_cast<uint2>(bitfieldInsert(wide, 0xabull, 28, 8)));   //= 0xb0000000 0xf00a

    int16_t narrow = int16_t(int(zero) - 16);
    put(uint3(countbits(narrow), firstbithigh(narrow), firstbitlow(narrow)));   //= 12 3 4
    put(uint(reversebits(uint16_t(x))));                          //= 0x0800

    put(asuint(float2(1, -2) + zero));                            //= 0x3f800000 0xc0000000
    put(asfloat(0x40400000 + int(zero)));                         //= 3.0
    put(asint(asfloat(x)));                                       //= 0x00f00010
    uint low, high;
    asuint(asdouble(x, 0x40000000), low, high);
    put(uint2(low, high));                                        //= 0x00f00010 0x40000000
    put(uint(asuint16(half(1 + zero))));                          //= 0x3c00
    put(float(asfloat16(uint16_t(0xc000 + zero))));               //= -2.0
}
