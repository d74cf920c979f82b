// What is folded has the value that the device computes.
#include "put.slangh"
StructuredBuffer<int> zero;           //< zero: 0

#define BOTH(e) { int z = 0; put(e); z = zero[0]; put(e); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    BOTH((z - 7) / 2)                              //= -3 -3
    BOTH((z - 7) % 4)                              //= -3 -3
    BOTH((z - 8) >> 1)                             //= -4 -4
    BOTH(uint(z - 8) >> 28)                        //= 15 15
    BOTH((z + 0x7fffffff) + 1)                     //= 0x80000000 0x80000000
    BOTH(int(float(z) - 2.75))                     //= -2 -2
    BOTH(float(uint(z - 1)))                       //= 4294967296.0 4294967296.0
    BOTH(min(uint(z - 1), 3u))                     //= 3 3
    BOTH(firstbithigh(z - 5))                      //= 2 2
    BOTH(firstbitlow(z + 40))                      //= 3 3
    BOTH(countbits(uint(z + 255)))                 //= 8 8
    BOTH(reversebits(uint(z + 1)))                 //= 0x80000000 0x80000000
    BOTH(bitfieldExtract(z + 0x1c, 2, 3))          //= -1 -1
    BOTH(bitfieldInsert(z + 0xff, 0, 2, 3))        //= 0xe3 0xe3
    BOTH(round(float(z) + 2.5))                    //= 2.0 2.0
    BOTH((float(z) - 5.5) % 2.0)                   //= -1.5 -1.5
    BOTH(asuint(float(z) + 1.0))                   //= 0x3f800000 0x3f800000
    BOTH(f32tof16(float(z) + 1.5))                 //= 0x3e00 0x3e00
    BOTH(cross(float3(z, 1, 2), float3(3, 4, 5)))  //= -3.0 6.0 -3.0 -3.0 6.0 -3.0
    BOTH(mul(float2x3(z, 1, 2, 3, 4, 5), float3(1, 2, 3))) //= 8.0 26.0 8.0 26.0
    BOTH(mul(float2(1, 2), float2x3(z, 1, 2, 3, 4, 5)))    //= 6.0 9.0 12.0 6.0 9.0 12.0
    BOTH(transpose(float2x3(z, 1, 2, 3, 4, 5))[2]) //= 2.0 5.0 2.0 5.0
    put(getStringHash("Hello World!"));               //= 1840786589
}
