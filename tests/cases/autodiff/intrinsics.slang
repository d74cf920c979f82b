// Both modes agree with central differences, for every differentiable intrinsic.
#include "put.slangh"
StructuredBuffer<float3> at;          //< at: 0.3 0.5 0.8 0  0.7 0.2 0.4 0  0.6 -0.9 0.5 0  -0.4 0.3 0.8 0

// Gives the forward and the reverse derivative along a direction, less the central difference.
#define CHECK(name, value) \
    [Differentiable] float name##Of(float3 a, float3 b) { return dot(float3(value), float3(1, -2, 3)); } \
    void name##Check() \
    { \
        float3 a = at[0], b = at[1], da = at[2], db = at[3]; \
        let expected = (name##Of(a + da / 256, b + db / 256) - name##Of(a - da / 256, b - db / 256)) * 128; \
        DifferentialPair<float3> pa = diffPair(a, da), pb = diffPair(b, db); \
        let forward = fwd_diff(name##Of)(pa, pb).d; \
        bwd_diff(name##Of)(pa, pb, 1.0); \
        let errors = abs(float2(forward, dot(pa.d, da) + dot(pb.d, db)) - expected); \
        put(abs(expected) > 0.01 && all(errors < 0.02 * abs(expected))); \
    }

CHECK(sqrt, sqrt(a))
CHECK(rsqrt, rsqrt(a))
CHECK(exp, exp(a))
CHECK(exp2, exp2(a))
CHECK(log, log(a))
CHECK(log2, log2(a))
CHECK(log10, log10(a))
CHECK(sin, sin(a))
CHECK(cos, cos(a))
CHECK(tan, tan(a))
CHECK(asin, asin(a))
CHECK(acos, acos(a))
CHECK(atan, atan(a))
CHECK(sinh, sinh(a))
CHECK(cosh, cosh(a))
CHECK(tanh, tanh(a))
CHECK(asinh, asinh(a))
CHECK(atanh, atanh(a))
CHECK(length, length(a))
CHECK(normalize, normalize(a))
CHECK(min, min(a, b))
CHECK(max, max(a, b))
CHECK(pow, pow(a, b))
CHECK(atan2, atan2(a, b))
CHECK(dot, dot(a, b))
CHECK(cross, cross(a, b))
CHECK(distance, distance(a, b))
CHECK(reflect, reflect(a, b))
CHECK(abs, abs(a - b))
CHECK(acosh, acosh(a + 1))
CHECK(frac, frac(a * 3.1))
CHECK(fmod, fmod(a * 3.1, b))
CHECK(clamp, clamp(a, b, b + 0.35))
CHECK(saturate, saturate(a * 1.5))
CHECK(fma, fma(a, b, a))
CHECK(lerp, lerp(a, b, a))
CHECK(smoothstep, smoothstep(-b, b + 1, a))
CHECK(divide, a / b)
CHECK(swizzle, a.zzx * float3(b.yx, 2))
CHECK(select, select(a > b, a * a, b))
CHECK(matrixVector, mul(float3x2(a.xy, b.yz, a.z, b.x), b.xy))
CHECK(vectorMatrix, mul(a.yz, float2x3(a, b)))
CHECK(matrixMatrix, mul(transpose(float2x3(a, b)), float2x3(b, a * b))[1])
CHECK(determinant, determinant(float3x3(a, b, a * b)))

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    sqrtCheck(); rsqrtCheck(); expCheck(); exp2Check(); //= 4*true
    logCheck(); log2Check(); log10Check(); sinCheck(); //= 4*true
    cosCheck(); tanCheck(); asinCheck(); acosCheck(); //= 4*true
    atanCheck(); sinhCheck(); coshCheck(); tanhCheck(); //= 4*true
    asinhCheck(); atanhCheck(); lengthCheck(); normalizeCheck(); //= 4*true
    minCheck(); maxCheck(); powCheck(); atan2Check(); //= 4*true
    dotCheck(); crossCheck(); distanceCheck(); reflectCheck(); //= 4*true
    absCheck(); acoshCheck(); fracCheck(); fmodCheck(); //= 4*true
    clampCheck(); saturateCheck(); fmaCheck(); lerpCheck(); //= 4*true
    smoothstepCheck(); divideCheck(); swizzleCheck(); selectCheck(); //= 4*true
    matrixVectorCheck(); vectorMatrixCheck(); matrixMatrixCheck(); determinantCheck(); //= 4*true
}
