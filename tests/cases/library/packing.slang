#include "put.slangh"

StructuredBuffer<uint> input;             //< input: 0x80ff7f01 1

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    uint x = input[0];
    int one = int(input[1]);
    put(unpackUint4x8ToUint32(x));                                //= 1 127 255 128
    put(unpack_s8s32(x));                                         //= 1 127 -1 -128
    put(int4(unpackInt4x8ToInt16(x)));                            //= 1 127 -1 -128
    int4 values = int4(1, -2, 300, -300) * one;
    put(uint3(pack_s8(values), pack_clamp_u8(values), pack_clamp_s8(values)));   //= 0xd42cfe01 0x00ff0001 0x807ffe01

    put(packUnorm4x8(float4(-1, 0.2, 1, 2) * one));               //= 0xffff3300
    put(packSnorm4x8(float4(-2, -1, 0, 1) * one));                //= 0x7f008181
    put(packUnorm2x16(float2(0.2, 2) * one));                     //= 0xffff3333
    put(packSnorm2x16(float2(-1, 1) * one));                      //= 0x7fff8001
    put(unpackUnorm4x8ToFloat(x));                                //= 0.00392 0.49804 1.0 0.50196
    put(unpackSnorm4x8ToFloat(x));                                //= 0.00787 1.0 -0.00787 -1.0
    put(unpackUnorm2x16ToFloat(x));                               //= 0.49612 0.50390
    put(unpackSnorm2x16ToFloat(x));                               //= 0.99225 -0.99225

    put(packHalf2x16(float2(1, -2) * one));                       //= 0xc0003c00
    put(unpackHalf2x16ToFloat(0x38004200u * one));                //= 3.0 0.5
    put(f32tof16(float3(1, 2, -0.5) * one));                      //= 0x3c00 0x4000 0xb800
    put(f16tof32(uint2(0xffff3c00, 0xb800) * one));               //= 1.0 -0.5

    put(dot4add_u8packed(x, 0x01010102, 1000));                   //= 1512
    put(dot4add_i8packed(x, 0xff010102, 1000));                   //= 1256
    put(msad4(0x00000203u * one, uint2(0x04030201, 0x08070605), uint4(0, 10, 20, 30)));   //= 2 12 22 34
    put(D3DCOLORtoUBYTE4(float4(1, 0.5, 0, 1) * one));            //= 0 127 255 255
}
