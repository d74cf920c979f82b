// Names that Slang's own library uses, and that shaders have come to rely on.

T __realCast<T : __BuiltinFloatingPointType, U : __BuiltinArithmeticType>(U value) { return T(value); }
T __intCast<T : __BuiltinType, U : __BuiltinType>(U value) { return T(value); }
T __int_cast<T : __BuiltinIntegerType, U : __BuiltinIntegerType>(U value) { return T(value); }
T __arithmetic_cast<T : __BuiltinArithmeticType, U : __BuiltinArithmeticType>(U value) { return T(value); }
[__intrinsic("bit_cast")] T __slang_noop_cast<T, U>(U value);
[__intrinsic("zero")] T __default<T>();

bool __type_equals<T, U>() { return T is U; }
bool __type_equals<T, U>(T first, U second) { return T is U; }

// These ask about the components of a vector or matrix.
bool __isBool<T>() { return __ScalarOf<T> is bool; }
bool __isHalf<T>() { return __ScalarOf<T> is half; }
bool __isFloat<T>() { return __ScalarOf<T> is half || __ScalarOf<T> is float || __ScalarOf<T> is double; }
bool __isInt<T>() { return __isSignedInt<T>() || __isUnsignedInt<T>(); }
bool __isSignedInt<T>()
{
    return __ScalarOf<T> is int8_t || __ScalarOf<T> is int16_t || __ScalarOf<T> is int || __ScalarOf<T> is int64_t;
}
bool __isUnsignedInt<T>()
{
    return __ScalarOf<T> is uint8_t || __ScalarOf<T> is uint16_t || __ScalarOf<T> is uint || __ScalarOf<T> is uint64_t;
}
bool __isVector<T>()
{
    return T is vector<__ScalarOf<T>, 1> || T is vector<__ScalarOf<T>, 2> || T is vector<__ScalarOf<T>, 3> || T is vector<__ScalarOf<T>, 4>;
}
