// The same functions on other scalars and shapes must agree with their results on one `float` or `int`.
//@ skip naga-hlsl: it has no bit cast of a `double`
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"

StructuredBuffer<float> input;            //< input: 0.75 2.0

#define EACH_FUNCTION \
    abs(x) + T(sign(x)) + min3(x, y, x) + max3(x, y, x) + median3(x, y, x) + saturate(y) + mad(x, y, x) \
    + fma(x, y, x) + lerp(x, y, x) + step(x, y) + smoothstep(-y, y, x) + floor(x) + ceil(x) + trunc(x) + round(x) \
    + frac(x) + fmod(y, x) + modf(x, spare) + rcp(y) + sqrt(y) + rsqrt(y) + pow(x, y) + exp(x) + exp2(x) + exp10(x) \
    + log(y) + log2(y) + log10(y) + sin(x) + cos(x) + tan(x) + sinpi(x) + asin(x) + acos(x) + atan(x) + atan2(x, y) \
    + sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(y) + atanh(x) + radians(y) + fmin(x, y) + fmax(x, y) + fdim(y, x) \
    + copysign(x, -y) + ldexp(x, y) + frexp(y, exponent) + nextafter(x, y) + T(isfinite(x)) + T(isnan(x)) + T(isinf(x))

#define FLOATS(Type, Ints) \
    { \
        typealias T = Type; \
        T x = T(input[0]), y = T(input[1]), spare; \
        Ints exponent; \
        T sum = EACH_FUNCTION; \
        put(all(abs(sum - T(expected)) < T(sizeof(T) == sizeof(Ints) / 2 ? 0.5 : 0.01)) && all(exponent == 2)); \
    }

#define INTEGERS(T) \
    { \
        T x = T(input[1] * 6); \
        put(all(countbits(x) == 2) && all(firstbithigh(x) == 3) && all(firstbitlow(x) == 2) \
            && all(reversebits(reversebits(x)) == x) && all(bitfieldExtract(x, 1, 4) == T(6)) \
            && all(bitfieldInsert(x, T(5), 1, 2) == T(10)) && all(clamp(abs(x), T(1), T(9)) == T(9))); \
    }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    typealias T = float;
    float x = input[0], y = input[1], spare;
    int exponent;
    float expected = EACH_FUNCTION;

    FLOATS(float3, int3)                  //= true
    FLOATS(float2x3, int2x3)              //= true
    FLOATS(half, int)                     //= true
    FLOATS(half2, int2)                   //= true
    FLOATS(double, int)                   //= true
    FLOATS(double2, int2)                 //= true

    INTEGERS(int3)                        //= true
    INTEGERS(int8_t)                      //= true
    INTEGERS(uint16_t2)                   //= true
    INTEGERS(int64_t)                     //= true
    INTEGERS(uint64_t2)                   //= true
}
