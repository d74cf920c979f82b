// The parts of floating-point numbers.

// NaN and infinity are told by their bits, since a device may assume that they do not occur.
__Like<T, uint> __magnitude_bits<T : __Floats>(T x) { return asuint(__Like<T, float>(x)) & __Like<T, uint>(0x7fffffff); }

/// Whether it is not a number.
__Like<T, bool> isnan<T : __Floats>(T x) { return __magnitude_bits(x) > __Like<T, uint>(0x7f800000); }

/// Whether it is infinite.
__Like<T, bool> isinf<T : __Floats>(T x)
{
    if (sizeof(__ScalarOf<T>) == 8)
        return abs(x) > T(double.maxValue);
    return __magnitude_bits(x) == __Like<T, uint>(0x7f800000);
}

/// Whether it is neither infinite nor NaN.
__Like<T, bool> isfinite<T : __Floats>(T x) { return !(isnan(x) | isinf(x)); }

/// The magnitude of `x` with the sign of `y`.
T copysign<T : __Floats>(T x, T y)
{
    return __select<T>(asint(__Like<T, float>(y)) < __Like<T, int>(0), -abs(x), abs(x));
}

/// `x * exp2(exponent)`
T ldexp<T : __Floats>(T x, T exponent) { return x * exp2(exponent); }

// `B` is an unsigned integer of the size and shape of `T`.
T __frexp<T : __Floats, B : __Integers>(T x, out B exponent, int fractionBits, int bias)
{
    // Scaling makes a subnormal number normal.
    B field = B(2 * bias + 1) << fractionBits;
    B isTiny = B((bit_cast<B, T>(x) & field) == B(0));
    B bits = bit_cast<B, T>(x * bit_cast<T, B>((B(bias) + isTiny * B(fractionBits)) << fractionBits));
    exponent = ((bits & field) >> fractionBits) - B(bias - 1) - isTiny * B(fractionBits);
    return bit_cast<T, B>((bits & ~field) | (B(bias - 1) << fractionBits));
}

/// Splits `x` into a significand of magnitude 0.5 to 1, and a power of two. Zero gives zero twice.
[__underived] T frexp<T : __Floats>(T x, out __Like<T, int> exponent)
{
    T significand;
    if (sizeof(__ScalarOf<T>) == 8)
    {
        __Like<T, uint64_t> wide;
        significand = __frexp(x, wide, 52, 1023);
        exponent = __Like<T, int>(wide);
    }
    else
    {
        __Like<T, uint> narrow;
        significand = T(__frexp(__Like<T, float>(x), narrow, 23, 127));
        exponent = __Like<T, int>(narrow);
    }
    __Like<T, bool> isOrdinary = (x != T(0)) & isfinite(x);
    exponent *= __Like<T, int>(isOrdinary);
    return __select<T>(isOrdinary, significand, x);
}

// `B` is an unsigned integer of the size and shape of `T`.
T __nextafter<T : __Floats, B : __Integers>(T x, T y)
{
    T outwards = bit_cast<T, B>(bit_cast<B, T>(x) + B(1));
    T inwards = bit_cast<T, B>(bit_cast<B, T>(x) - B(1));
    T fromZero = bit_cast<T, B>((bit_cast<B, T>(y) & ~(~B(0) >> 1)) | B(1));
    T next = __select<T>(x == T(0), fromZero, __select<T>((x < y) == (x > T(0)), outwards, inwards));
    return __select<T>(isnan(x), x, __select<T>((x == y) | isnan(y), y, next));
}

/// The neighbour of `x` in the direction of `y`.
[__underived] T nextafter<T : __Floats>(T x, T y)
{
    if (sizeof(__ScalarOf<T>) == 8)
        return __nextafter<T, __Like<T, uint64_t>>(x, y);
    if (sizeof(__ScalarOf<T>) == 2)
        return __nextafter<T, __Like<T, uint16_t>>(x, y);
    return __nextafter<T, __Like<T, uint>>(x, y);
}
