#include "put.slangh"

// Read from a buffer, so that the device computes each result.
StructuredBuffer<float> input;            //< input: 0.5 -2.5 2.0 3.5

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float h = input[0], n = input[1], two = input[2], p = input[3];
    put(float4(abs(n), floor(n), ceil(n), trunc(n)));             //= 2.5 -3.0 -2.0 -2.0
    put(float4(rint(n), rint(p), frac(n + 0.25), fmod(n, two)));  //= -2.0 4.0 0.75 -0.5
    put(sign(float3(n, 0, h)));                                   //= -1 0 1
    put(float4(min(n, h), max(n, h), clamp(p, n, two), saturate(n)));   //= -2.5 0.5 2.0 0.0
    put(float3(min3(h, n, p), max3(h, n, p), median3(p, n, h)));  //= -2.5 3.5 0.5
    put(float4(mad(two, p, h), fma(two, p, n), lerp(two, p, h), rcp(two)));   //= 7.5 4.5 2.75 0.5
    put(step(h, float3(n, h, p)));                                //= 0.0 1.0 1.0
    put(smoothstep(0.0, two, float3(n, h, p)));                   //= 0.0 0.15625 1.0

    float whole;
    put(modf(n, whole));                                          //= -0.5
    put(whole);                                                   //= -2.0

    put(float4(sqrt(two), rsqrt(two), pow(two, p), powr(p, two)));    //= 1.41421 0.70711 11.31371 12.25
    put(float3(exp(two), exp2(p), exp10(two)));                   //= 7.38906 11.31371 100.0
    put(float3(log(two), log2(h), log10(two)));                   //= 0.69315 -1.0 0.30103
    put(float3(sin(h), cos(h), tan(h)));                          //= 0.47943 0.87758 0.54630
    put(float3(sinpi(h), cospi(two), tanpi(h / 2)));              //= 1.0 1.0 1.0
    put(round(100 * float4(asin(h), acos(h), atan(h), atan2(h, n))));   //= 52.0 105.0 46.0 294.0
    put(float3(sinh(h), cosh(h), tanh(h)));                       //= 0.52110 1.12763 0.46212
    put(float3(asinh(h), acosh(two), atanh(h)));                  //= 0.48121 1.31696 0.54931
    put(float2(degrees(h), radians(two * 90)));                   //= 28.64789 3.14159
    float s, c;
    sincos(h, s, c);
    put(float2(s, c));                                            //= 0.47943 0.87758
    put(float4(fabs(n), fdim(p, two), fdim(two, p), divide(p, two)));   //= 2.5 1.5 0.0 1.75
    put(float3(fmin3(h, n, p), fmax3(h, n, p), fmedian3(h, n, p)));     //= -2.5 3.5 0.5

    // Integers, mixed shapes and matrices.
    int i = int(n);
    put(int4(abs(i), min(i, 1), clamp(i, -1, 1), sign(i)));       //= 2 -2 -1 -1
    put(max(uint(i), 1u));                                        //= 0xfffffffe
    put(sqrt(i * -8));                                            //= 4.0
    put(max(float2(n, p), 0));                                    //= 0.0 3.5
    put(abs(float2x2(n, h, -p, two))[1]);                         //= 3.5 2.0
    put(sign(float2x2(n, h, 0, two))[0]);                         //= -1 1

    put(bool4(any(float2(0, h)), any(int2(0, i + 2)), all(float2(0, h)), all(float2x2(h, n, p, two))));   //= true false false true
    put(and(bool2(true, h > 1), bool2(true, true)));              //= true false
    put(or(bool2(false, h > 1), bool2(true, false)));             //= true false
}
