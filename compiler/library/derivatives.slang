// `__partial_ROW_N` is the derivative of a componentwise intrinsic by its argument N. Forward and
// reverse mode both multiply by it. It may take the result as one more argument. At a kink or a pole
// the value is slangc's.

T __partial_abs_0<T : __Floats>(T x)
{
    return __select<T>(x > T(0), T(1), __select<T>(x < T(0), T(-1), T(0)));
}
T __partial_min_0<T : __Floats>(T x, T y) { return __partial_max_0(y, x); }
T __partial_min_1<T : __Floats>(T x, T y) { return __partial_max_0(x, y); }
T __partial_max_0<T : __Floats>(T x, T y)
{
    return __select<T>(x > y, T(1), __select<T>(x < y, T(0), T(0.5)));
}
T __partial_max_1<T : __Floats>(T x, T y) { return __partial_max_0(y, x); }
T __partial_clamp_0<T : __Floats>(T x, T low, T high)
{
    return __select<T>(x < low, T(0), __select<T>(x > high, T(0), T(1)));
}
T __partial_clamp_1<T : __Floats>(T x, T low, T high) { return __select<T>(x < low, T(1), T(0)); }
T __partial_clamp_2<T : __Floats>(T x, T low, T high)
{
    return __select<T>(x < low, T(0), __select<T>(x > high, T(1), T(0)));
}
T __partial_fract_0<T : __Floats>(T x) { return T(1); }
T __partial_sqrt_0<T : __Floats>(T x) { return T(0.5) / sqrt(__select<T>(x > T(0), x, T(1e-7))); }
T __partial_rsqrt_0<T : __Floats>(T x, T result) { return T(-0.5) * result / x; }
T __partial_exp_0<T : __Floats>(T x, T result) { return result; }
T __partial_exp2_0<T : __Floats>(T x, T result) { return result * log(T(2)); }
T __partial_log_0<T : __Floats>(T x) { return T(1) / x; }
T __partial_log2_0<T : __Floats>(T x) { return T(1) / (x * log(T(2))); }
T __partial_pow_0<T : __Floats>(T x, T y, T result)
{
    // The slope counts as zero at a pole, and where the power is not real, so that a result which
    // is then clamped or not selected adds no NaN.
    __Like<T, bool> isFlat = (y == T(0)) | (x == T(0)) & (y < T(1)) | (x < T(0)) & (y != trunc(y));
    return __select<T>(isFlat, T(0), y * pow(__select<T>(isFlat, T(1), x), y - T(1)));
}
T __partial_pow_1<T : __Floats>(T x, T y, T result)
{
    return __select<T>(x > T(0), result * log(x), T(0));
}
T __partial_sin_0<T : __Floats>(T x) { return cos(x); }
T __partial_cos_0<T : __Floats>(T x) { return -sin(x); }
T __partial_tan_0<T : __Floats>(T x, T result) { return T(1) + result * result; }
T __partial_asin_0<T : __Floats>(T x) { return rsqrt(T(1) - x * x); }
T __partial_acos_0<T : __Floats>(T x) { return -rsqrt(T(1) - x * x); }
T __partial_atan_0<T : __Floats>(T x) { return T(1) / (T(1) + x * x); }
T __partial_atan2_0<T : __Floats>(T y, T x) { return x / (x * x + y * y); }
T __partial_atan2_1<T : __Floats>(T y, T x) { return -y / (x * x + y * y); }
T __partial_sinh_0<T : __Floats>(T x) { return cosh(x); }
T __partial_cosh_0<T : __Floats>(T x) { return sinh(x); }
T __partial_tanh_0<T : __Floats>(T x, T result) { return T(1) - result * result; }
T __partial_asinh_0<T : __Floats>(T x) { return rsqrt(x * x + T(1)); }
T __partial_acosh_0<T : __Floats>(T x) { return rsqrt(x * x - T(1)); }
T __partial_atanh_0<T : __Floats>(T x) { return T(1) / (T(1) - x * x); }
T __partial_fma_0<T : __Floats>(T x, T y, T z) { return y; }
T __partial_fma_1<T : __Floats>(T x, T y, T z) { return x; }
T __partial_fma_2<T : __Floats>(T x, T y, T z) { return T(1); }
T __partial_lerp_0<T : __Floats>(T x, T y, T t) { return T(1) - t; }
T __partial_lerp_1<T : __Floats>(T x, T y, T t) { return t; }
T __partial_lerp_2<T : __Floats>(T x, T y, T t) { return y - x; }
