// Each function on floats, vectors and matrices.
#include "support/see.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let z = zero[0];
    float2 a = float2(0.25, 0.75) + z, b = float2(0.625, 0.5) + z, c = float2(1.5, 2.25) + z;

    bool2 no = bool2(z, z + 1), yes = bool2(z + 1, z + 1);
    float2 first, second; int2 power;

    see(abs(a)); see(sign(a)); see(min(a, b)); see(max(a, b)); see(min3(a, b, c));  //= 1.75 3.0 1.25 2.125 1.25
    see(max3(a, b, c)); see(median3(a, b, c)); see(clamp(a, b, c)); see(saturate(a));  //= 6.0 2.125 2.125 1.75
    see(mad(a, b, c)); see(fma(a, b, c)); see(lerp(a, b, c)); see(step(a, b));  //= 6.90625 6.90625 1.1875 1.0
    see(smoothstep(a, b, c)); see(floor(c)); see(ceil(c)); see(trunc(c)); see(round(c));  //= 1.0 5.0 8.0 5.0 6.0
    see(rint(c)); see(frac(c)); see(fract(c)); see(fmod(c, a)); see(modf(c, first));  //= 6.0 1.0 1.0 0.0 1.0
    see(first); see(rcp(a)); see(sqrt(a)); see(rsqrt(a)); see(pow(a, b));  //= 5.0 6.66667 2.23205 4.3094 2.1525
    see(powr(a, b)); see(exp(a)); see(exp2(a)); see(exp10(a)); see(log(a)); see(log2(a));  //= 2.1525 5.51803 4.55279 13.0251 -1.96166 -2.83008
    see(log10(a)); see(sin(a)); see(cos(a)); see(tan(a)); sincos(a, first, second);  //= -0.851938 1.61068 2.43229 2.11854
    see(first); see(second); see(sinpi(a)); see(cospi(a)); see(tanpi(a)); see(asin(a));  //= 1.61068 2.43229 2.12132 -0.707107 -1.0 1.94874
    see(acos(a)); see(atan(a)); see(atan2(a, b)); see(sinh(a)); see(cosh(a));  //= 2.76365 1.53198 2.34609 1.89725 3.62078
    see(tanh(a)); see(asinh(a)); see(acosh(c)); see(atanh(a)); see(degrees(a));  //= 1.51522 1.63376 3.86357 2.20132 100.268
    see(radians(a)); see(fabs(a)); see(fmin(a, b)); see(fmax(a, b)); see(fmin3(a, b, c));  //= 0.0305433 1.75 1.25 2.125 1.25
    see(fmax3(a, b, c)); see(fmedian3(a, b, c)); see(fdim(a, b)); see(divide(a, b));  //= 6.0 2.125 0.5 3.4
    see(any(a)); see(all(a)); see(and(no, yes)); see(or(no, yes)); see(isnan(a));  //= 1.0 1.0 2.0 3.0 0.0
    see(isinf(a)); see(isfinite(a)); see(copysign(a, b)); see(ldexp(a, b));  //= 0.0 3.0 1.75 2.50687
    see(frexp(c, power)); see(power); see(nextafter(a, b));  //= 1.875 5.0 1.75

    float3 p = float3(a, 2), q = float3(b, -1), r = float3(1, c); let m = float3x3(p, q, r);

    see(dot(p, q)); see(dot(a.x, b.x)); see(cross(p, q)); see(length(p));  //= -1.46875 0.15625 0.21875 2.15058
    see(length(a.x)); see(distance(p, q)); see(distance(a.x, b.x)); see(normalize(p));  //= 0.25 3.03367 0.375 3.60368
    see(normalize(a.x)); see(reflect(p, q)); see(reflect(a.x, b.x));  //= 1.0 3.71094 0.0546875
    see(refract(p, q, b.y)); see(refract(a.x, b.x, b.y)); see(faceforward(p, q, r));  //= 4.42651 -0.467292 7.75
    see(mul(m, q)); see(mul(p, m * m)); see(mul(m, m * m)); see(mul(p, q));  //= -0.8125 47.5898 343.941 -1.46875
    see(mul(a.x, b.x)); see(mul(p, b.x)); see(mul(a.x, q)); see(mul(m, b.x));  //= 0.15625 4.84375 -0.34375 35.8594
    see(mul(a.x, m * m)); see(transpose(m)); see(determinant(m));  //= 32.0742 57.0 -0.273438
    see(dst(p.xyzx, q.xyzx)); see(lit(a.x, b.x, c.x));  //= 10.25 6.98232
    see(dot2add(half2(a), half2(b), c.x));  //= 2.03125
}
