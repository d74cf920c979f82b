// A shift by too much, and a float beyond an integer's range, are the same folded and at run time.
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"
StructuredBuffer<int> n;      //< n: 33 34 32 17 65 1
StructuredBuffer<float> x;    //< x: 3e10 -1.5 70000.0 1e30

static const int FAR = 33, LARGE = int(3e10);
static const uint BELOW = uint(-1.5);
int shift(int value, int distance) { return value << distance; }
int shiftRight(int value, int distance) { return value >> distance; }
uint bit<let N : int>() { return 1u << N; }
int toInt(float value) { return int(value); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(int3(shift(1, 33), 1 << n[0], n[5] << 33));                       //= 3*2
    put(int2(shiftRight(-8, 34), -8 >> n[1]));                            //= -2 -2
    put(uint2(bit<32>(), 1u << n[2]));                                    //= 1 1
    // Only literals and `static const`s are shifted in 64 bits, as in slangc.
    put(int3(1 << 32, 1 << FAR, 1 << 64));                                //= 0 0 1
    put(int2(int(1ll << 65), int(1ll << n[4])));                          //= 2 2
    int16_t2 one = 1, given = int16_t(n[5]), far = 17;
    put(int3((one << far).x, (given << far).x, (one << int16_t(n[3])).x));    //= 0 0 0

    put(int3(LARGE, toInt(3e10), int(x[0])));                             //= 3*2147483520
    put(int2(toInt(-3e10), int(-x[0])));                                  //= 2*-2147483648
    put(uint2(BELOW, uint(x[1])));                                        //= 0 0
    put(uint2(uint(3e10), uint(x[0])));                                   //= 2*4294967040
    put(int2(int(3e10l), int(double(x[0]))));                             //= 2*2147483647
    put(uint2(uint16_t(70000.0), uint16_t(x[2])));                        //= 4464 4464
    put(int2(int(half(-1e30)), int(half(-x[3]))));                        //= -65504 -65504
    put(uint2(uint(int64_t(1e30) >> 32), uint(int64_t(x[3]) >> 32)));     //= 2*0x7fffff80
}
//@ skip vulkan: these results are up to the device
