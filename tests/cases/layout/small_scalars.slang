#include "put.slangh"
struct Small { uint8_t a; int8_t b; int16_t c; half d; uint16_t e; uint8_t4 f; }
StructuredBuffer<Small> small;          //< small: 0xfffe80ff 0xffff3e00 0x04030201
ConstantBuffer<Small> fixed;            //< fixed: 0 0 0x08070605
RWStructuredBuffer<uint8_t> bytes;      //< bytes: 0x11111111 0x11111111
RWStructuredBuffer<half> halves;        //< halves: 1.0h 2.0h
RWStructuredBuffer<Small> copies;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    let it = small[z];
    put(int4(it.a, it.b, it.c, it.e));  //= 255 -128 -2 65535
    put(float(it.d));                   //= 1.5
    put(uint(fixed.f[z + 2]));          //= 7
    put(bytes.getCount());              //= 8
    bytes[z + 5] = 0xab;                //= bytes: 0x11111111 0x1111ab11
    halves[z] += halves[1];             //= halves: 3.0h 2.0h
    copies[z] = it;                     //= copies: 0xfffe80ff 0xffff3e00 0x04030201
}
