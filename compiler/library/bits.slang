// The bits of integers, and numbers as bits.

// These take 32-bit integers. The public functions widen or split the others.
[__intrinsic("count_bits")] internal T __count_bits<T>(T x);
[__intrinsic("reverse_bits")] internal T __reverse_bits<T>(T x);
[__intrinsic("first_bit_high")] internal T __first_bit_high<T>(T x);
[__intrinsic("first_bit_low")] internal T __first_bit_low<T>(T x);
[__intrinsic("extract_bits")] internal T __extract_bits<T>(T x, uint offset, uint count);
[__intrinsic("insert_bits")] internal T __insert_bits<T>(T base, T insert, uint offset, uint count);

// The low 32 bits, with zeros in place of those that a narrow type lacks.
__Like<T, uint> __low_word<T : __Integers>(T x)
{
    if (sizeof(__ScalarOf<T>) >= 4)
        return __Like<T, uint>(x);
    return __Like<T, uint>(x) & __Like<T, uint>((1 << (8 * sizeof(__ScalarOf<T>))) - 1);
}

/// The number of set bits.
__Like<T, uint> countbits<T : __Integers>(T x)
{
    if (sizeof(__ScalarOf<T>) == 8)
        return __count_bits(__low_word(x)) + __count_bits(__low_word(x >> 32));
    return __count_bits(__low_word(x));
}

/// The bits in the opposite order.
T reversebits<T : __Integers>(T x)
{
    if (sizeof(__ScalarOf<T>) == 8)
        return (T(__reverse_bits(__low_word(x))) << 32) | T(__reverse_bits(__low_word(x >> 32)));
    return T(__reverse_bits(__low_word(x)) >> (32 - 8 * sizeof(__ScalarOf<T>)));
}

/// The index of the highest set bit, or of the highest clear bit of a negative number; `~0u` if there is none.
__Like<T, uint> firstbithigh<T : __Integers>(T x)
{
    if (sizeof(__ScalarOf<T>) == 4)
        return __Like<T, uint>(__first_bit_high(x));
    T positive = __select<T>(x < T(0), ~x, x);
    __Like<T, uint> low = __first_bit_high(__low_word(positive));
    if (sizeof(__ScalarOf<T>) < 4)
        return low;
    __Like<T, uint> high = __low_word(positive >> 32);
    return __select(high != __Like<T, uint>(0), __first_bit_high(high) + __Like<T, uint>(32), low);
}

/// The index of the lowest set bit; `~0u` if there is none.
__Like<T, uint> firstbitlow<T : __Integers>(T x)
{
    __Like<T, uint> low = __first_bit_low(__low_word(x));
    if (sizeof(__ScalarOf<T>) < 8)
        return low;
    return min(low, __first_bit_low(__low_word(x >> 32)) | __Like<T, uint>(32));
}

/// `count` bits from `offset` on, moved down. A signed type extends their sign.
T bitfieldExtract<T : __Integers>(T x, uint offset, uint count)
{
    if (sizeof(__ScalarOf<T>) == 4)
        return __extract_bits(x, offset, count);
    uint unused = uint(8 * sizeof(__ScalarOf<T>)) - count;
    return count == 0 ? T(0) : T(x << (unused - offset)) >> unused;
}

/// `base`, with the low `count` bits of `insert` put in from `offset` on.
T bitfieldInsert<T : __Integers>(T base, T insert, uint offset, uint count)
{
    if (sizeof(__ScalarOf<T>) == 4)
        return __insert_bits(base, insert, offset, count);
    T mask = count == 0 ? T(0) : ((T(2) << (count - 1)) - T(1)) << offset;
    return (base & ~mask) | ((insert << offset) & mask);
}

[__shapes("int uint float")] interface __Words {}
[__shapes("int16_t uint16_t half")] interface __HalfWords {}

/// The same 32 bits as a `float`.
[__intrinsic("bit_cast")] __Like<T, float> asfloat<T : __Words>(T x);

/// The same 32 bits as an `int`.
[__intrinsic("bit_cast")] __Like<T, int> asint<T : __Words>(T x);

/// The same 32 bits as a `uint`, or the two halves of a `double`.
[__intrinsic("bit_cast")] __Like<T, uint> asuint<T : __Words>(T x);
void asuint(double x, out uint low, out uint high)
{
    uint2 words = bit_cast<uint2, double>(x);
    low = words.x;
    high = words.y;
}

/// The `double` with these halves.
double asdouble(uint low, uint high) { return bit_cast<double, uint2>(uint2(low, high)); }
double2 asdouble(uint2 low, uint2 high) { return double2(asdouble(low.x, high.x), asdouble(low.y, high.y)); }

/// The same 16 bits as a `half`.
[__intrinsic("bit_cast")] __Like<T, half> asfloat16<T : __HalfWords>(T x);

/// The same 16 bits as an `int16_t`.
[__intrinsic("bit_cast")] __Like<T, int16_t> asint16<T : __HalfWords>(T x);

/// The same 16 bits as a `uint16_t`.
[__intrinsic("bit_cast")] __Like<T, uint16_t> asuint16<T : __HalfWords>(T x);
