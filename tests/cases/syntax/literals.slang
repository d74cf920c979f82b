#include "put.slangh"

// Names the type of its argument.
int kind(int x) { return 1; }
int kind(uint x) { return 2; }
int kind(int64_t x) { return 3; }
int kind(uint64_t x) { return 4; }
int kind(half x) { return 5; }
int kind(float x) { return 6; }
int kind(double x) { return 7; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(int4(0x1F, 0b101, 017, 'a'));                                       //= 31 5 15 97
    put(int3('\n', '\x41', '\101'));                                        //= 10 65 65
    put(int3(kind(2147483647), kind(2147483648), kind(-2147483648)));       //= 1 3 1
    put(int3(kind(0x7fffffff), kind(0x80000000), kind(0x100000000)));       //= 1 2 3
    put(int4(kind(1u), kind(5000000000u), kind(1ll), kind(1ULL)));          //= 2 4 3 4
    put(kind(0x8000000000000000));                                          //= 4
    put(-2147483648);                                                       //= 0x80000000

    put(float4(1., .5, 1.5f, 2.f));                                         //= 1.0 0.5 1.5 2.0
    put(float4(1e2, 1.e-1, 25E+1f, 010.5));                                 //= 100.0 0.1 250.0 10.5
    put(float3(0x1.8p1, 0xC8p-4, 0x.8p0f));                                 //= 3.0 12.5 0.5
    put(int4(kind(1.0), kind(1.0h), kind(1.0lf), kind(1e0L)));              //= 6 5 7 7
    put(asuint(1#INF));                                                     //= 0x7f800000

    put(1.xx);                                                              //= 1 1
    put(2.5.xx);                                                            //= 2.5 2.5
    put(3.f.rr);                                                            //= 3.0 3.0

    put(getStringHash("ab" "c") == getStringHash("abc"));                   //= true
    put(getStringHash(R"x(a"\)x") == getStringHash("a\"\\"));               //= true
}
