// The built-in types and interfaces, their operators, and the types of differentiation.
//@ skip naga-msl: Metal has no `double`
#include "support/see.slangh"
struct Score : IComparable
{
    int points;
    bool equals(Score other) { return points == other.points; }
    bool lessThan(Score other) { return points < other.points; }
    bool lessThanOrEquals(Score other) { return points <= other.points; }
}
enum Size { Small, Large }
struct Counter : IMutatingFunc<int, int> { int total; [mutating] int operator()(int by) { total += by; return total; } }
struct Square : IDifferentiableFunc<float, float> { [Differentiable] float operator()(float x) { return x * x; } }
struct Handle : IDifferentiablePtrType { typealias Differential = Handle; uint at; }
struct Wrapper { int inner; [__implicit_conversion] __init(int value) { inner = value; } }
interface IShape { float area(); }
struct Disc : IShape { float radius; float area() { return 3 * radius * radius; } }
struct Dot : IShape { float area() { return 0; } }
[__AttributeUsage(_AttributeTargets.Struct)] struct OnStructAttribute {}
[__AttributeUsage(_AttributeTargets.Var)] struct OnVarAttribute {}
[__AttributeUsage(_AttributeTargets.Function)] struct OnFunctionAttribute {}
[__AttributeUsage(_AttributeTargets.Param)] struct OnParamAttribute {}
[__AttributeUsage(_AttributeTargets.Enum)] struct OnEnumAttribute {}
//@ conformance Disc:IShape=1
//@ conformance Dot:IShape=2

// Generic code reaches the requirements of the library's interfaces, and its operators.
int bits(bool a, bool b, bool c) { return int(a) + 2 * int(b) + 4 * int(c); }
int3 compare<T : IComparable>(T a, T b)
{
    return { bits(a.equals(b), a.lessThan(b), a.lessThanOrEquals(b)), bits(a == b, a != b, a < b), bits(a <= b, a > b, a >= b) };
}
T[4] methods<T : IArithmetic>(T a, T b) { return { a.add(b).neg(), a.sub(b), a.mul(T(b)), a.div(b).add(a.mod(T(4))) }; }
T[4] operators<T : IArithmetic>(T a, T b) { return { -(a + b), +a - b, a * b, a / b + a % b }; }
T[4] bitMethods<T : ILogical>(T a, T b) { return { a.shl(2).bitXor(b.shr(1)), a.bitAnd(b).bitOr(T(64)), a.bitNot(), a.and(b).or(a.not()) }; }
T[4] bitOperators<T : ILogical>(T a, T b) { return { a << 2 ^ b >> 1, a & b | T(64), ~a, a && b || !a }; }
int4 convert<T : IInteger>(T a) { return { a.toInt(), int(a.toInt64()), int(a.toUInt()), int(a.toUInt64()) + T(5ll).toInt() }; }
float scale<T : IFloat>(T a) { return a.scale(2.0).add(T(0.25)).toFloat(); }
T[2] range<T : IRangedValue>() { return { T.minValue, T.maxValue }; }
T last<T, A : IArray<T>>(A items) { return items[items.getCount() - 1]; }
void swap<T, A : IRWArray<T>>(inout A items) { let first = items[0]; items[0] = items[1]; items[1] = first; }
int twice<F : IMutatingFunc<int, int>>(inout F f) { return f(1) + f(2); }
int apply<F : IFunc<int, int>>(F f) { return f(3); }
[Differentiable] float derive<F : IDifferentiableFunc<float, float>>(F f, float x) { return f(x) * detach(x); }
float change<F : IDifferentiableMutatingFunc<float, float>>(F f) { return f(3); }
T make<T : IDefaultInitializable>() { return T(); }
T explicitly<T>(int x) where T(int) { return T(x); }
T implicitly<T>(int x) where T(int) implicit { return x; }
T.Differential doubled<T : IDifferentiable>(T.Differential d) { return T.dadd(T.dadd(d, d), T.dzero()); }
T.Differential handle<T : IDifferentiablePtrType>(DifferentialPtrPair<T> pair) { return pair.d; }
bool isLess<T : __EnumType>(T a, T b) { return a.lessThan(b); }
bool isInt<T>(T value) { return (value as int).hasValue; }
int4 four(Array<int, 4> all) { return { all[0], all[1], all[2], all[3] }; }
A sets<A : __BuiltinSignedArithmeticType, B : __BuiltinLogicalType, C : __BuiltinInt32Type, D : __BuiltinInt64Type>(A a, B b, C c, D d)
{
    return a + A(b) + A(c) + A(d);
}
A moreSets<A : __BuiltinRealType, B : __BuiltinFloatingPointType, C : __BuiltinIntegerType, D : __BuiltinArithmeticType>(A a, B b, C c, D d)
{
    return a + A(b) + A(c) + A(d);
}
int hash(String a, string b, NativeString c) { return (getStringHash(a) ^ getStringHash(b) ^ getStringHash(c)) % 9973; }
// Only this body can name the type, so the module stores its table, with each requirement.
int throughLocalType(int n)
{
    struct Residue : IArithmetic
    {
        int value;
        __init(int value) { this.value = value % 7; }
        __init(This other) { value = other.value; }
        bool equals(This other) { return value == other.value; }
        bool lessThan(This other) { return value < other.value; }
        bool lessThanOrEquals(This other) { return value <= other.value; }
        This add(This other) { return This(value + other.value); }
        This sub(This other) { return add(other.neg()); }
        This mul(This other) { return This(value * other.value); }
        This div(This other) { return This(value / other.value); }
        This mod(This other) { return This(value % other.value); }
        This neg() { return This(7 - value); }
    }
    return methods(Residue(n), Residue(3))[2].value;
}
// These can only be declared.
void otherStages(InputPatch<int, 1> a, OutputPatch<int, 1> b, PointStream<int> c, LineStream<int> d, TriangleStream<int> e) { unused(a[0]); }
void subpasses(SubpassInput<float4> a, SubpassInputMS<float4> b) {}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int n = int(zero[0]) + 13, k = n - 8; float x = n / 2.0;

    see(compare(Score(n), Score(k))); see(compare(k, n));  //= 22.0 21.0
    see(compare(Size(n & 1), Size.Large));  //= 22.0
    see(compare(makeTuple(n, k), makeTuple(n, n))); see(min(Score(n), Score(k)).points);  //= 21.0 5.0
    see(max(Score(n), Score(k)).points); see(four(methods(n, k)));  //= 13.0 205.0
    see(four(operators(n, k))); see(four(bitMethods(n, k)));  //= 213.0 154.0
    see(four(bitOperators(n, k))); see(convert(n)); see(scale(x));  //= 154.0 150.0 13.25
    see(range<int8_t>()[0]); see(range<int8_t>()[1]);  //= -128.0 127.0
    // On a concrete type, the same names are the methods of extensions.
    see(n.equals(k)); see(n.lessThan(k)); see(n.lessThanOrEquals(k)); see(n.add(k));  //= 0.0 0.0 0.0 18.0
    see(n.sub(k)); see(n.mul(k)); see(n.div(k)); see(n.mod(k)); see(n.neg());  //= 8.0 65.0 2.0 3.0 -13.0
    see(n.shl(1)); see(n.shr(1)); see(n.bitAnd(k)); see(n.bitOr(k)); see(n.bitXor(k));  //= 26.0 6.0 5.0 13.0 8.0
    see(n.bitNot()); see(n.and(k)); see(n.or(k)); see(n.not()); see(n.toInt());  //= -14.0 1.0 1.0 0.0 13.0
    see(n.toInt64()); see(n.toUInt()); see(n.toUInt64()); see(x.toFloat());  //= 13.0 13.0 13.0 6.5
    see(x.scale(2.0)); see(float.getPi()); see(Size.Small.equals(Size.Large));  //= 13.0 3.14159 0.0
    see(Size.Small.lessThan(Size.Large)); see(Size.Small.lessThanOrEquals(Size.Large));  //= 1.0 1.0
    see(isLess(Size.Small, Size.Large)); see(makeTuple(n, k).equals(makeTuple(n, k)));  //= 1.0 1.0
    see(makeTuple(n, k).lessThan(makeTuple(n, k)));  //= 0.0
    see(makeTuple(n, k).lessThanOrEquals(makeTuple(n, k))); see(int8_t.minValue);  //= 1.0 -128.0
    see(int8_t.maxValue); see(uint8_t.minValue); see(uint8_t.maxValue);  //= 127.0 0.0 255.0
    see(int16_t.minValue); see(int16_t.maxValue); see(uint16_t.minValue);  //= -32768.0 32767.0 0.0
    see(uint16_t.maxValue); see(int.minValue); see(int.maxValue); see(uint.minValue);  //= 65535.0 -2.14748e+09 2.14748e+09 0.0
    see(uint.maxValue); see(int64_t.minValue); see(int64_t.maxValue);  //= 4.29497e+09 -9.22337e+18 9.22337e+18
    see(uint64_t.minValue); see(uint64_t.maxValue); see(half.minValue);  //= 0.0 1.84467e+19 -65504.0
    see(half.maxValue); see(float.minValue); see(float.maxValue);  //= 65504.0 -3.40282e+38 3.40282e+38
    see(double.minValue / 1e300L); see(double.maxValue / 1e300L);  //= -1.79769e+08 1.79769e+08

    int all[2] = { n, k }; vector<int, 3> v = { n, k, 1 }; matrix<int, 2, 3> m = { v, v * 2 };
    swap<int>(all); see(last<int>(all)); see(last<int>(v)); see(last<int3>(m));  //= 13.0 1.0 52.0
    see(all.getCount()); see(v.getCount()); see(m.getCount()); see(int3.elementCount);  //= 2.0 3.0 2.0 3.0
    see(int2x3.rowCount); see(int2x3.columnCount); see(int3.Element(x));  //= 2.0 3.0 6.0
    see(int2x3.Element(x)); see(select(n > k, n, k)); see(select(v > 4, v, -v));  //= 6.0 13.0 20.0
    see(select(m > 5, m, -m)); see(makeArrayFromElement<int, 2>(n)[1]);  //= 120.0 13.0
    see(concat(makeTuple(n), Tuple<int, int>(k, 1))._1); see(hash("a", "b", "c"));  //= 5.0 96.0
    unmodified(n); unused(n); static_assert(true, "never"); assert(n == 13);
    printf("%d\n", n); //> 13

    Counter counter = { n }; see(twice(counter)); see(apply((int i) => i * n));  //= 30.0 39.0
    see(change(Square())); see(make<int>()); see(explicitly<float>(n));  //= 9.0 0.0 13.0
    see(implicitly<Wrapper>(n).inner); see(isInt(n)); see(isInt(x));  //= 13.0 1.0 0.0
    see(createDynamicObject<IShape>(n - 12, x).area());  //= 126.75
    see(createDynamicObject<IShape>(n - 11).area()); see(sets(x, true, n, 2ll));  //= 0.0 22.5
    see(moreSets(x, x, n, k));  //= 31.0
    Optional<int> some = n; Conditional<int, true> present = k, copy = some, blank = Conditional<int, true>();
    see(some.value); see(some.hasValue); see(present.get().value); see(copy.get().value);  //= 13.0 1.0 5.0 13.0
    blank.set(3); some = blank; see(some.value);  //= 3.0

    DifferentialPair<float> pair = diffPair(x, 1.0), flat = diffPair(x), made = DifferentialPair<float>(x, 2.0), empty = DifferentialPair<float>();
    DifferentialPair<float>.DifferentialElementType slope = fwd_diff(derive<Square>)(Square(), pair).d;
    DifferentialPair<float>.Differential second = doubled<DifferentialPair<float>>(made);

    see(slope); see(second.d); see(pair.p); see(pair.v); see(flat.d);  //= 84.5 4.0 6.5 6.5 0.0
    see(made.getPrimal()); see(made.getDifferential()); see(doubled<float>(x));  //= 6.5 2.0 13.0
    see(doubled<float[1]>({ x })[0]); see(doubled<Optional<float>>(x).value);  //= 13.0 13.0
    see(doubled<Tuple<float, float>>(makeTuple(x, x))._1);  //= 13.0
    see(float.dadd(x, float.dzero()));  //= 6.5
    updatePrimal(empty, 1.0); updateDiff(empty, 2.0); see(float2(empty.p, empty.d));  //= 5.0
    updatePair(empty, 3.0, 4.0); see(float2(empty.p, empty.d));  //= 11.0
    DifferentialPtrPair<Handle> handles = DifferentialPtrPair<Handle>(Handle(1), Handle(2)), unset = DifferentialPtrPair<Handle>();
    DifferentialPtrPair<Handle>.DifferentialElementType other = handle(handles);
    see(uint3(handles.p.at, handles.v.at, other.at));  //= 9.0
    see(uint2(handles.primal.at, handles.differential.at));  //= 5.0
    see(float2(made.primal, made.differential)); see(present.storage[0]);  //= 10.5 5.0
    see(handle(DifferentialPtrPair<Handle[1]>({ Handle(3) }, { Handle(4) }))[0].at);  //= 4.0

    see(__realCast<float>(n)); see(__intCast<int>(x)); see(__int_cast<uint>(n));  //= 13.0 6.0 13.0
    see(__arithmetic_cast<float>(k)); see(__slang_noop_cast<uint>(n));  //= 5.0 13.0
    see(__default<int>()); see(__type_equals<int, int>()); see(__type_equals(n, x));  //= 0.0 1.0 0.0
    see(__isBool<bool2>()); see(__isHalf<float>()); see(__isFloat<half>());  //= 1.0 0.0 1.0
    see(__isInt<uint>()); see(__isSignedInt<uint>()); see(__isUnsignedInt<uint>());  //= 1.0 0.0 1.0
    see(throughLocalType(n));  //= 4.0
}
