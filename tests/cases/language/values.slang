// Scalars of each width, vectors, matrices, arrays and strings.
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 1 200 40000

int lengthOf<let N : int>(int items[N]) { return N; }
int hashOf(String text) { return getStringHash(text); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let one = given[0];
    put(int2(int8_t(given[1]), uint8_t(given[1] + 100)));               //= -56 44
    put(int2(int16_t(given[2]), uint16_t(2 * given[2])));               //= -25536 14464
    put(int((int64_t(given[2]) * given[2] * 16) >> 32));                //= 5
    put(uint((uint64_t(0) - one) >> 60));                               //= 15
    put(int2(-7 * one / 2, -7 * one % 4));                              //= -3 -3
    put(float(half(one) / 4));                                          //= 0.25
    put(int(((double(one) + 1e-12L) - 1) * 1e13L + 0.5L));              //= 10
    put(bool2(one, one - 1));                                           //= true false

    int4 v = int4(1, 2, 3, 4) * one;
    put(v.wzx); put(v.rrg);                                             //= 4 3 1  1 1 2
    v.zx = v.xy;
    v.yw += 10;
    put(v);                                                             //= 2 12 1 14
    put(v > 5); put(one.xx);                                            //= false true false true  1 1

    float2x3 m = float2x3(1, 2, 3, 4, 5, 6) * one;
    put(m[1]); put(m._m02_m10); put(m._12);                             //= 4.0 5.0 6.0  3.0 4.0  2.0
    m._m00_m11 = float2(7, 8);
    m[one][2] = 9;
    put((m * m)[1]); put(mul(m, float3(1, 0, 1)));                      //= 16.0 64.0 81.0  10.0 13.0
    int2x2 whole = { 1, 2, 3, 4 };
    put((whole << one)[1]); put((whole > 1)[0]);                        //= 6 8  false true

    int sized[] = { 5, 6, 7 };
    int[3] copy = sized;
    copy[one] = 0;
    int grid[2][3] = { sized, copy };
    put(int3(lengthOf(sized), grid[0][one], grid[one][one]));           //= 3 6 0
    put(bool2(hashOf("a" "b") == hashOf("ab"), hashOf("a") == hashOf("b")));    //= true false
}
