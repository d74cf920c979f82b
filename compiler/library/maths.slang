// Functions that apply to each component of a scalar, a vector or a matrix.

[__intrinsic("select")] T __select<T : __Shapes>(__Like<T, bool> condition, T whenTrue, T whenFalse);

/// The magnitude.
[__intrinsic("abs")] T abs<T : __Numbers>(T x);

/// -1, 0 or 1.
__Like<T, int> sign<T : __Numbers>(T x) { return __Like<T, int>(x > T(0)) - __Like<T, int>(x < T(0)); }

/// The lesser value.
[__intrinsic("min")] T min<T : __Numbers>(T x, T y);
[OverloadRank(-10)] T min<T : IComparable>(T x, T y) { return x.__lesser(y); }

/// The greater value.
[__intrinsic("max")] T max<T : __Numbers>(T x, T y);
[OverloadRank(-10)] T max<T : IComparable>(T x, T y) { return x.__greater(y); }

/// The least of three values.
T min3<T : __Numbers>(T x, T y, T z) { return min(x, min(y, z)); }

/// The greatest of three values.
T max3<T : __Numbers>(T x, T y, T z) { return max(x, max(y, z)); }

/// The middle one of three values.
T median3<T : __Numbers>(T x, T y, T z) { return max(min(x, y), min(max(x, y), z)); }

/// `min(max(x, low), high)`
[__intrinsic("clamp")] T clamp<T : __Numbers>(T x, T low, T high);

/// `clamp(x, 0, 1)`
T saturate<T : __Floats>(T x) { return clamp(x, T(0), T(1)); }

/// `x * y + z`
T mad<T : __Numbers>(T x, T y, T z) { return x * y + z; }

/// `x * y + z`, which the device may round only once.
[__intrinsic("fma")] T fma<T : __Floats>(T x, T y, T z);

/// `x + t * (y - x)`
[__intrinsic("lerp")] T lerp<T : __Floats>(T x, T y, T t);

/// 1 from `edge` on, and 0 below it.
T step<T : __Floats>(T edge, T x) { return __select<T>(x < edge, T(0), T(1)); }

/// Rises from 0 at `low` to 1 at `high`, along a cubic that is flat at both ends.
T smoothstep<T : __Floats>(T low, T high, T x)
{
    T t = saturate((x - low) / (high - low));
    return t * t * (T(3) - (t + t));
}

/// Rounds down.
[__intrinsic("floor")] T floor<T : __Floats>(T x);

/// Rounds up.
[__intrinsic("ceil")] T ceil<T : __Floats>(T x);

/// Rounds towards zero.
[__intrinsic("trunc")] T trunc<T : __Floats>(T x);

/// Rounds to the nearest integer, and halves to the even one.
[__intrinsic("round")] T round<T : __Floats>(T x);

/// The same as `round`.
[__intrinsic("round")] T rint<T : __Floats>(T x);

/// `x - floor(x)`
[__intrinsic("fract")] T frac<T : __Floats>(T x);

/// The same as `frac`.
[__intrinsic("fract")] T fract<T : __Floats>(T x);

/// The remainder of `x / y`, with the sign of `x`.
T fmod<T : __Floats>(T x, T y) { return x % y; }

/// Splits `x` into a fraction and an integer, both with its sign.
T modf<T : __Floats>(T x, out T integer)
{
    integer = trunc(x);
    return x - integer;
}

/// `1 / x`
T rcp<T : __Floats>(T x) { return T(1) / x; }

/// The square root.
[__intrinsic("sqrt")] T sqrt<T : __Floats>(T x);

/// `1 / sqrt(x)`
[__intrinsic("rsqrt")] T rsqrt<T : __Floats>(T x);

/// `x` to the power `y`. A negative `x` needs an integer `y`.
[__intrinsic("pow")] T pow<T : __Floats>(T x, T y);

/// The same as `pow`.
[__intrinsic("pow")] T powr<T : __Floats>(T x, T y);

/// e to the power `x`.
[__intrinsic("exp")] T exp<T : __Floats>(T x);

/// 2 to the power `x`.
[__intrinsic("exp2")] T exp2<T : __Floats>(T x);

/// 10 to the power `x`.
T exp10<T : __Floats>(T x) { return exp2(x * T(3.32192809488736234787L)); }

/// The natural logarithm.
[__intrinsic("log")] T log<T : __Floats>(T x);

/// The logarithm to base 2.
[__intrinsic("log2")] T log2<T : __Floats>(T x);

/// The logarithm to base 10.
T log10<T : __Floats>(T x) { return log2(x) * T(0.30102999566398119521L); }

/// The sine of an angle in radians.
[__intrinsic("sin")] T sin<T : __Floats>(T x);

/// The cosine of an angle in radians.
[__intrinsic("cos")] T cos<T : __Floats>(T x);

/// The tangent of an angle in radians.
[__intrinsic("tan")] T tan<T : __Floats>(T x);

/// The sine and the cosine.
void sincos<T : __Floats>(T x, out T sine, out T cosine)
{
    sine = sin(x);
    cosine = cos(x);
}

/// `sin(pi * x)`
T sinpi<T : __Floats>(T x) { return sin(x * T(3.14159265358979323846L)); }

/// `cos(pi * x)`
T cospi<T : __Floats>(T x) { return cos(x * T(3.14159265358979323846L)); }

/// `tan(pi * x)`
T tanpi<T : __Floats>(T x) { return tan(x * T(3.14159265358979323846L)); }

/// The inverse of `sin`.
[__intrinsic("asin")] T asin<T : __Floats>(T x);

/// The inverse of `cos`.
[__intrinsic("acos")] T acos<T : __Floats>(T x);

/// The inverse of `tan`.
[__intrinsic("atan")] T atan<T : __Floats>(T x);

/// The angle of the point `(x, y)`, from -pi to pi.
[__intrinsic("atan2")] T atan2<T : __Floats>(T y, T x);

/// The hyperbolic sine.
[__intrinsic("sinh")] T sinh<T : __Floats>(T x);

/// The hyperbolic cosine.
[__intrinsic("cosh")] T cosh<T : __Floats>(T x);

/// The hyperbolic tangent.
[__intrinsic("tanh")] T tanh<T : __Floats>(T x);

/// The inverse of `sinh`.
[__intrinsic("asinh")] T asinh<T : __Floats>(T x);

/// The inverse of `cosh`.
[__intrinsic("acosh")] T acosh<T : __Floats>(T x);

/// The inverse of `tanh`.
[__intrinsic("atanh")] T atanh<T : __Floats>(T x);

/// Radians to degrees.
T degrees<T : __Floats>(T x) { return x * T(57.2957795130823208768L); }

/// Degrees to radians.
T radians<T : __Floats>(T x) { return x * T(0.01745329251994329577L); }

/// `abs`, for floats alone.
[__intrinsic("abs")] T fabs<T : __Floats>(T x);

/// The lesser value, or the other one if one is NaN.
T fmin<T : __Floats>(T x, T y) { return __select<T>(isnan(x), y, __select<T>(isnan(y), x, min(x, y))); }

/// The greater value, or the other one if one is NaN.
T fmax<T : __Floats>(T x, T y) { return __select<T>(isnan(x), y, __select<T>(isnan(y), x, max(x, y))); }

/// `fmin` of three values.
T fmin3<T : __Floats>(T x, T y, T z) { return fmin(x, fmin(y, z)); }

/// `fmax` of three values.
T fmax3<T : __Floats>(T x, T y, T z) { return fmax(x, fmax(y, z)); }

/// `median3`, for floats alone.
T fmedian3<T : __Floats>(T x, T y, T z) { return median3(x, y, z); }

/// `max(x - y, 0)`
T fdim<T : __Floats>(T x, T y) { return max(x - y, T(0)); }

/// `x / y`
T divide<T : __Floats>(T x, T y) { return x / y; }

[__intrinsic("any")] bool __any<T>(T value);

/// Whether some component is not zero.
bool any<T : __Shapes>(T x) { return __any(__Like<T, bool>(x)); }

/// Whether no component is zero.
bool all<T : __Shapes>(T x) { return __all(__Like<T, bool>(x)); }

/// `x && y`, with both always evaluated.
T and<T : __Bools>(T x, T y) { return x & y; }

/// `x || y`, with both always evaluated.
T or<T : __Bools>(T x, T y) { return x | y; }

[OverloadRank(-1)] __Like<T, bool> and<T : __Numbers>(T x, T y) { return x && y; }
[OverloadRank(-1)] __Like<T, bool> or<T : __Numbers>(T x, T y) { return x || y; }
