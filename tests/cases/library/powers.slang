// `pow` of a negative base with an integer exponent, and of zero, however the exponent gets there.
//@ skip naga-msl: Metal has no `double`
//@ skip naga-hlsl: it has no bit cast of a `double`
#include "put.slangh"
StructuredBuffer<float> x;                              //< x: -2.0 0.0 3.0 -3.0 0.5 1e-8

static const float CUBE = 3;
float toThe<let N : int>(float base) { return pow(base, N); }
float raise(float base, float exponent) { return pow(base, exponent); }

[Differentiable] float square(float base) { return pow(base, 2.0); }
[Differentiable] float cube(float base) { return pow(base, CUBE); }
[Differentiable] float power(float base, float exponent) { return pow(base, exponent); }
[Differentiable] float3 mixed(float3 base) { return pow(base, float3(1, -1, 0)); }
[Differentiable] half halfCube(half base) { return pow(base, 3); }
[Differentiable] double2x2 doubleCubes(double2x2 base) { return pow(base, 3); }
[Differentiable] float gamma(float c) { return pow(saturate(c), 0.45); }
[Differentiable] float root(float c) { return sqrt(c); }
[Differentiable] float slopeOfCube(float base) { return fwd_diff(cube)(diffPair(base, 1.0)).d; }

float2 slopes(float base, float exponent)
{
    var x = diffPair(base);
    var y = diffPair(exponent);
    bwd_diff(power)(x, y, 1);
    return { x.d, fwd_diff(power)(diffPair(base, 1.0), diffPair(exponent)).d };
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let base = x[0];
    put(float4(pow(base, 2), pow(base, 3), pow(base, -3), pow(base, 0)));       //= 4.0 -8.0 -0.125 1.0
    put(float3(pow(base, CUBE), toThe<5>(base), pow(base, 21)));                //= -8.0 -32.0 -2097152.0
    put(float2(pow(-2.0, 3.0), pow(x[1], 0)));                                  //= -8.0 1.0
    put(float2(raise(base, 3), raise(base, -2)));                               //= -8.0 0.25
    put(pow(float4(base, base, x[1], -base), float4(2, 3, 0, 0.5)));            //= 4.0 -8.0 1.0 1.41421
    put(pow(float2x2(base), float2x2(1, 2, 3, 4))[1]);                          //= -8.0 16.0
    put(float2(pow(half2(base), half2(2, 3))));                                 //= 4.0 -8.0
    put(float2(pow(double2(base), 3)));                                         //= -8.0 -8.0

    // Exponents that only the device sees.
    put(pow(float4(base, base, base, x[1]), float4(x[2], x[3], x[0], x[1])));   //= -8.0 -0.125 0.25 1.0
    put(pow(base, x[4]));                                                       //= nan
    put(round(float(pow(half(base), half(x[2])))));                             //= -8.0
    put(float(pow(double(base), double(x[2]))));                                //= -8.0
    put(pow(float2x2(base), float2x2(x[2]))[0]);                                //= -8.0 -8.0

    // A base of zero.
    put(float4(pow(x[1], -1.0), pow(x[1], x[0]), pow(x[1], x[3]), pow(x[1], -0.5)));    //= 4*inf
    put(float3(pow(0.0, x[3]), pow(abs(x[1]), x[1]), pow(abs(x[1]), x[2])));    //= inf 1.0 0.0
    put(pow(saturate(float2(x[1], x[4])), x[0]));                               //= inf 4.0
    put(float2(pow(half(x[1]), half(x[0])), pow(double(x[1]), double(x[0]))));  //= inf inf

    var pair = diffPair(x[3], 1.0);
    put(float2(fwd_diff(square)(pair).d, fwd_diff(cube)(pair).d));              //= -6.0 27.0
    put(fwd_diff(slopeOfCube)(pair).d);                                         //= -18.0
    bwd_diff(square)(pair, 1); put(pair.d);                                     //= -6.0
    put(fwd_diff(mixed)(diffPair(float3(x[1], base, x[1]), float3(1))).d);      //= 1.0 -0.25 0.0
    put(float(fwd_diff(halfCube)(diffPair(half(base), 1.0h)).d));               //= 12.0
    put(float(fwd_diff(doubleCubes)(diffPair(double2x2(base), double2x2(1))).d[1].x));  //= 12.0
    put(slopes(base, 3)); put(slopes(base, x[2]));                              //= 4*12.0

    // At zero, and just above it.
    put(slopes(x[1], 1)); put(slopes(x[1], x[1] + 1));                          //= 4*1.0
    put(slopes(x[1], 2)); put(slopes(x[1], x[1]));                              //= 4*0.0
    put(slopes(x[5], 1)); put(slopes(x[5], 2) * 1e8);                           //= 1.0 1.0 2.0 2.0
    put(slopes(x[5], x[4]));                                                    //= 5000.0 5000.0
    put(fwd_diff(root)(diffPair(x[5], 1.0)).d);                                 //= 5000.0
    // The pole behind a clamp adds nothing.
    bwd_diff(gamma)(pair, 1); put(pair.d);                                      //= 0.0
}
