/// Types whose values have an order. It gives them `==`, `!=`, `<`, `<=`, `>` and `>=`.
interface IComparable
{
    bool equals(This other);
    bool lessThan(This other);
    bool lessThanOrEquals(This other);

    // For `min` and `max`, which take vectors and matrices by component.
    [__supplied] This __lesser(This other) { return other.lessThan(this) ? other : this; }
    [__supplied] This __greater(This other) { return lessThan(other) ? other : this; }
}

/// Types with a least and a greatest value.
interface IRangedValue
{
    static const This maxValue;
    static const This minValue;
}

/// Types with `+`, `-`, `*`, `/` and `%`: the built-in numbers, their vectors and matrices, and your own.
[__elements("int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t half float double")]
interface IArithmetic : IComparable
{
    This add(This other);
    This sub(This other);
    This mul(This other);
    This div(This other);
    This mod(This other);
    This neg();
    __init(int value);
    __init(This value);
}

/// Types with shifts, bit operators and logical operators.
[__elements("bool int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t")]
interface ILogical : IComparable
{
    This shl(int distance);
    This shr(int distance);
    This bitAnd(This other);
    This bitOr(This other);
    This bitXor(This other);
    This bitNot();
    This and(This other);
    This or(This other);
    This not();
    __init(int value);
}

/// Integers, and their vectors and matrices.
interface IInteger : IArithmetic, ILogical
{
    int toInt();
    int64_t toInt64();
    uint toUInt();
    uint64_t toUInt64();
    __init(int64_t value);
}

/// Floating-point numbers, and their vectors and matrices.
[__elements("half float double")]
interface IFloat : IArithmetic, IDifferentiable
{
    __init(float value);
    float toFloat();
    This scale<T : __BuiltinFloatingPointType>(T factor);
}

/// Arrays, vectors, matrices and structured buffers, for reading.
interface IArray<T>
{
    int getCount();
    __subscript(int index) -> T { get; }
}

/// Arrays, vectors, matrices and structured buffers, for reading and writing.
interface IRWArray<T> : IArray<T>
{
    __subscript(int index) -> T { get; set; }
}

/// A value that can be called, and may change when it is.
interface IMutatingFunc<TResult, each TParams>
{
    [mutating] TResult operator()(expand each TParams arguments);
}

/// A value that can be called: a lambda, a function, or a struct with `operator()`.
interface IFunc<TResult, each TParams> : IMutatingFunc<TResult, TParams>
{
    TResult operator()(expand each TParams arguments);
}

/// Types that `T()` makes.
interface IDefaultInitializable
{
    __init();
}

// A type meets a `[__structural]` interface without saying so, if it has what the interface asks for.
[__structural] interface __IConvertible<From> { __init(From value); }
[__structural] interface __IImplicitlyConvertible<From> { [__implicit_conversion] __init(From value); }

/// Every enum.
[__builtin("enum_type")] interface __EnumType {}

[__intrinsic("equal")] internal bool __equal<T>(T a, T b);
[__intrinsic("less")] internal bool __less<T>(T a, T b);

extension<T : __EnumType> T : IComparable
{
    bool equals(T other) { return __equal(this, other); }
    bool lessThan(T other) { return __less(this, other); }
    bool lessThanOrEquals(T other) { return !__less(other, this); }
}

[__intrinsic("all")] internal bool __all<T>(T value);
// The first component.
[__intrinsic("reinterpret")] internal __ScalarOf<T> __front<T : __Shapes>(T value);

extension<T : __Shapes> T : IComparable, IDefaultInitializable
{
    bool equals(T other) { return __all(this == other); }
    bool lessThan(T other) { return __front(this) < __front(other); }
    bool lessThanOrEquals(T other) { return __front(this) <= __front(other); }
    T __lesser(T other) { return __select<T>(other < this, other, this); }
    T __greater(T other) { return __select<T>(this < other, other, this); }
}

extension<T : __Numbers> T : IArithmetic
{
    T add(T other) { return this + other; }
    T sub(T other) { return this - other; }
    T mul(T other) { return this * other; }
    T div(T other) { return this / other; }
    T mod(T other) { return this % other; }
    T neg() { return -this; }
}

extension<T : __Bits> T : ILogical
{
    T shl(int distance) { return this << distance; }
    T shr(int distance) { return this >> distance; }
    T bitAnd(T other) { return this & other; }
    T bitOr(T other) { return this | other; }
    T bitXor(T other) { return this ^ other; }
    T bitNot() { return ~this; }
    T and(T other) { return T(this && other); }
    T or(T other) { return T(this || other); }
    T not() { return T(!this); }
}

extension<T : __Integers> T : IInteger
{
    int toInt() { return int(__front(this)); }
    int64_t toInt64() { return int64_t(__front(this)); }
    uint toUInt() { return uint(__front(this)); }
    uint64_t toUInt64() { return uint64_t(__front(this)); }
}

extension<T : __Floats> T : IFloat
{
    float toFloat() { return float(__front(this)); }
    T scale<U : __BuiltinFloatingPointType>(U factor) { return this * T(factor); }
}

extension<T : __BuiltinFloatingPointType> T
{
    static T getPi() { return T(3.14159265358979323846L); }
}

extension int8_t : IRangedValue { static const int8_t maxValue = 127; static const int8_t minValue = -128; }
extension uint8_t : IRangedValue { static const uint8_t maxValue = 255; static const uint8_t minValue = 0; }
extension int16_t : IRangedValue { static const int16_t maxValue = 32767; static const int16_t minValue = -32768; }
extension uint16_t : IRangedValue { static const uint16_t maxValue = 65535; static const uint16_t minValue = 0; }
extension int : IRangedValue { static const int maxValue = 2147483647; static const int minValue = -maxValue - 1; }
extension uint : IRangedValue { static const uint maxValue = ~0u; static const uint minValue = 0; }
extension int64_t : IRangedValue { static const int64_t maxValue = 0x7fffffffffffffffll; static const int64_t minValue = -maxValue - 1; }
extension uint64_t : IRangedValue { static const uint64_t maxValue = ~0ull; static const uint64_t minValue = 0; }
extension half : IRangedValue { static const half maxValue = 65504.0h; static const half minValue = -maxValue; }
extension float : IRangedValue { static const float maxValue = 3.40282346638528859812e38f; static const float minValue = -maxValue; }
extension double : IRangedValue { static const double maxValue = 1.79769313486231570815e308L; static const double minValue = -maxValue; }

extension<T, let N : int> T[N] : IRWArray<T>
{
    [__intrinsic("element_count")] int getCount();
}

extension<T, let N : int> vector<T, N> : IRWArray<T>
{
    typealias Element = T;
    static const int elementCount = N;
    int getCount() { return N; }
}

extension<T, let R : int, let C : int> matrix<T, R, C> : IRWArray<vector<T, C>>
{
    typealias Element = T;
    static const int rowCount = R;
    static const int columnCount = C;
    int getCount() { return R; }
}

// Keeps the order of the first pair that differs: -1, 0 or 1.
void __order<T : IComparable>(inout int order, T a, T b)
{
    if (order == 0 && !a.equals(b))
        order = a.lessThan(b) ? -1 : 1;
}

extension<each T : IComparable> Tuple<T> : IComparable
{
    int __compare(This other) { int order = 0; expand __order(order, each this, each other); return order; }
    bool equals(This other) { return __compare(other) == 0; }
    bool lessThan(This other) { return __compare(other) < 0; }
    bool lessThanOrEquals(This other) { return __compare(other) <= 0; }
}

bool operator== <T : IComparable>(T a, T b) { return a.equals(b); }
bool operator!= <T : IComparable>(T a, T b) { return !a.equals(b); }
bool operator< <T : IComparable>(T a, T b) { return a.lessThan(b); }
bool operator<= <T : IComparable>(T a, T b) { return a.lessThanOrEquals(b); }
bool operator> <T : IComparable>(T a, T b) { return b.lessThan(a); }
bool operator>= <T : IComparable>(T a, T b) { return b.lessThanOrEquals(a); }

T operator+ <T : IArithmetic>(T a, T b) { return a.add(b); }
T operator- <T : IArithmetic>(T a, T b) { return a.sub(b); }
T operator* <T : IArithmetic>(T a, T b) { return a.mul(b); }
T operator/ <T : IArithmetic>(T a, T b) { return a.div(b); }
T operator% <T : IArithmetic>(T a, T b) { return a.mod(b); }
T operator- <T : IArithmetic>(T a) { return a.neg(); }
T operator+ <T : IArithmetic>(T a) { return a; }

T operator<< <T : ILogical>(T a, int distance) { return a.shl(distance); }
T operator>> <T : ILogical>(T a, int distance) { return a.shr(distance); }
T operator& <T : ILogical>(T a, T b) { return a.bitAnd(b); }
T operator| <T : ILogical>(T a, T b) { return a.bitOr(b); }
T operator^ <T : ILogical>(T a, T b) { return a.bitXor(b); }
T operator&& <T : ILogical>(T a, T b) { return a.and(b); }
T operator|| <T : ILogical>(T a, T b) { return a.or(b); }
T operator~ <T : ILogical>(T a) { return a.bitNot(); }
T operator! <T : ILogical>(T a) { return a.not(); }
