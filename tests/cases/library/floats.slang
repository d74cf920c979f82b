//@ skip naga-hlsl: it has no bit cast of a `double`
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"

StructuredBuffer<float> input;            //< input: nan inf -inf -12.0 0x80000000 1.0
StructuredBuffer<double> wide;            //< wide: 1.0e300l -infl nanl 0.09375l

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float4 x = float4(input[0], input[1], input[2], input[3]);
    put(isnan(x));                        //= true false false false
    put(isinf(x));                        //= false true true false
    put(isfinite(x));                     //= false false false true
    put(isinf(half4(x)));                 //= false true true false
    double3 d = double3(wide[0], wide[1], wide[2]);
    put(isnan(d));                        //= false false true
    put(isinf(d));                        //= false true false
    put(isfinite(d));                     //= true false false

    put(float2(fmin(x.x, x.w), fmax(x.w, x.x)));                  //= -12.0 -12.0
    put(copysign(float3(2, -3, 4), float3(x.w, x.y, input[4])));  //= -2.0 3.0 -4.0
    put(ldexp(x.w, 2.0));                 //= -48.0

    int2 exponents;
    put(frexp(float2(x.w, input[5] - 1), exponents));             //= -0.75 0.0
    put(exponents);                       //= 4 0
    int exponent;
    put(float(frexp(wide[3], exponent))); //= 0.75
    put(exponent);                        //= -3

    float one = input[5];
    put(asuint(nextafter(float3(one, one, -one), float3(2, 0, 0))));   //= 0x3f800001 0x3f7fffff 0xbf7fffff
    put(nextafter(one, one));             //= 0x3f800000
}
