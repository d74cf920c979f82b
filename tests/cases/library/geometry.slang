#include "put.slangh"

StructuredBuffer<float> input;            //< input: 1.0

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float one = input[0];
    float3 a = float3(1, 2, 2) * one, b = float3(0, 1, 0) * one;
    put(float4(dot(a, b), length(a), distance(a, b), length(-one)));  //= 2.0 3.0 2.44949 1.0
    put(dot(int3(a), int3(1, -2, 3)));    //= 3
    put(cross(a, b));                     //= -2.0 0.0 1.0
    put(normalize(a));                    //= 0.33333 0.66667 0.66667
    put(reflect(a, b));                   //= 1.0 -2.0 2.0
    put(refract(float2(0.6, -0.8) * one, float2(0, 1), 0.5));     //= 0.3 -0.95394
    put(refract(float2(0.6, -0.8) * one, float2(0, 1), 2.0));     //= 0.0 0.0
    put(faceforward(b, a, b));            //= 0.0 -1.0 0.0

    float2x3 m = float2x3(1, 2, 3, 4, 5, 6) * one;
    put(mul(m, a));                       //= 11.0 26.0
    put(mul(float2(1, 10), m));           //= 41.0 52.0 63.0
    float2x2 square = mul(m, transpose(m));
    put(float4(square[0], square[1]));    //= 14.0 32.0 32.0 77.0
    put(determinant(square));             //= 54.0
    put(float2(mul(a, a), mul(one, 3.0)));    //= 9.0 3.0
    put(mul(2.0, a) + mul(b, 10.0));      //= 2.0 14.0 4.0
    put(mul(m, 2.0)[1] + mul(10.0, m)[0]);    //= 18.0 30.0 42.0
    put(mul(int2x3(m), int3(1, 0, -1)));  //= -2 -2

    put(dst(float4(9, 2, 3, 9) * one, float4(9, 4, 9, 5)));       //= 1.0 8.0 3.0 5.0
    put(lit(0.5 * one, 0.5, 2.0));        //= 1.0 0.5 0.25 1.0
    put(dot2add(half2(1, 2), half2(3, 4), one));                  //= 12.0
}
