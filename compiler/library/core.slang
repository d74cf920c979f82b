// The built-in types. These attributes are for the library alone:
//
//   [__builtin("kind")]      a struct whose meaning the compiler supplies
//   [__intrinsic("name")]    a function without a body that is an intrinsic of `ir/intrinsic`
//   [__requires("name")]     a function, or a struct with such members, that needs a capability
//                            of `ir/capability.rs`; an entry point that reaches it is judged by its profile
//   [__indirect]             a `ref` accessor whose place is no part of `this`, which it takes by value
//   [__ray_data("kind")]     a variable that passes between the stages of a ray-tracing pipeline
//   [__supplied]             a default method that a type replaces without `override`
//   [__underived]            a function from floats to floats through which no derivative passes
//   [__scalars("types")]     an interface that just these scalar types meet
//   [__shapes("types")]      an interface that these scalars and their vectors and matrices meet
//   [__elements("types")]    an ordinary interface, and the scalars among the types that meet it
//
// Operators, conversions and constructors work on a type that meets a `__scalars` or `__shapes` interface, and such a
// constraint costs no witness. An argument outside the set converts to the nearest type in it.
// A function with a negative `[OverloadRank]` is tried only when no other applies.
// The library is not preprocessed as a whole, so it defines no macros.

/// A vector of one to four scalars. `float3` is short for `vector<float, 3>`.
[__builtin("vector")] struct vector<T = float, let N : int = 4> {}

/// A matrix of `R` rows and `C` columns. `float3x4` is short for `matrix<float, 3, 4>`.
[__builtin("matrix")] struct matrix<T = float, let R : int = 4, let C : int = 4> {}

/// Another way to write `T[N]`.
[__builtin("array")] struct Array<T, let N : int> {}

/// A string literal. Strings exist only while compiling.
[__builtin("string")] struct String {}
typealias string = String;
typealias NativeString = String;

// The shape of `T`, with the scalar type `S`.
[__builtin("like")] struct __Like<T, S> {}
[__builtin("scalar_of")] struct __ScalarOf<T> {}

[__scalars("bool int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t half float double")]
interface __BuiltinType {}
/// The integer and floating-point scalars.
[__scalars("int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t half float double")]
interface __BuiltinArithmeticType {}
/// The signed integer and floating-point scalars.
[__scalars("int8_t int16_t int int64_t half float double")] interface __BuiltinSignedArithmeticType {}
/// The integer scalars.
[__scalars("int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t")] interface __BuiltinIntegerType {}
/// The integer scalars and `bool`.
[__scalars("bool int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t")] interface __BuiltinLogicalType {}
/// `half`, `float` and `double`.
[__scalars("half float double")] interface __BuiltinFloatingPointType {}
typealias __BuiltinRealType = __BuiltinFloatingPointType;
[__scalars("int uint")] interface __BuiltinInt32Type {}
[__scalars("int64_t uint64_t")] interface __BuiltinInt64Type {}

[__shapes("half float double")] interface __Floats {}
[__shapes("int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t")] interface __Integers {}
[__shapes("int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t half float double")] interface __Numbers {}
[__shapes("bool int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t")] interface __Bits {}
[__shapes("bool")] interface __Bools {}
[__shapes("bool int8_t uint8_t int16_t uint16_t int uint int64_t uint64_t half float double")] interface __Shapes {}

/// Chooses between two values, which are both evaluated.
[__intrinsic("select")] T select<T>(bool condition, T whenTrue, T whenFalse);
[__intrinsic("select")] vector<T, N> select<T, let N : int>(vector<bool, N> condition, vector<T, N> whenTrue, vector<T, N> whenFalse);
[__intrinsic("select")] matrix<T, R, C> select<T, let R : int, let C : int>(matrix<bool, R, C> condition, matrix<T, R, C> whenTrue, matrix<T, R, C> whenFalse);

/// The same bytes as another type of the same size.
[__intrinsic("bit_cast")] T bit_cast<T, U>(U value);

/// The same bytes as a type of any size. Missing bytes are zero.
[__intrinsic("reinterpret")] T reinterpret<T, U>(U value);

/// A hash of a string literal, computed while compiling.
[ForceInline] int getStringHash(constexpr String text) { return __string_hash(text); }
[__intrinsic("string_hash")] internal int __string_hash(String text);

/// An error, with the message, unless the condition is true while compiling.
[__intrinsic("static_assert")] void static_assert(bool condition, String message);
// Whether the profile has the capability.
[__intrinsic("has_capability")] internal bool __has(String capability);
// It is an error if a stage outside the mask, which is a `VkShaderStageFlags`, reaches this.
[__intrinsic("only_in")] internal void __only_in(String name, uint stages);
// The checker calls this for a mistake that is an error only where it is reached.
[__intrinsic("static_assert")] void __refuse(bool condition, String message, String code);

/// An interface value of the type that `-conformance` gave this id, made of the bytes of `data`.
[__intrinsic("dynamic_object")] T createDynamicObject<T, U>(uint id, U data);
[ForceInline] T createDynamicObject<T>(uint id) { return createDynamicObject<T, uint>(id, 0u); }

/// An array with one value in every element.
[__intrinsic("splat")] Array<T, N> makeArrayFromElement<T, let N : int>(T element);

/// Says that a parameter is left as it is on purpose.
void unmodified<T>(inout T value) {}

/// Says that a value is not used on purpose.
void unused<T>(T value) {}

/// A value or nothing. A `T` and `none` both convert to it. For a pointer, null is `none`.
[__builtin("optional")]
struct Optional<T>
{
    const T value;
    const bool hasValue;

    [__implicit_conversion] __init<bool present>(Conditional<T, present> other) { return other.get(); }
}

Optional<To> __as<To, From>(From value) { if (From is To) return reinterpret<To>(value); else return none; }

/// A field that takes no space unless `hasValue` is true.
struct Conditional<T, bool hasValue>
{
    T storage[hasValue];

    __init() {}
    [__implicit_conversion] __init(T value) { set(value); }
    [__implicit_conversion] __init(Optional<T> other) { if (other.hasValue) set(other.value); }

    Optional<T> get() { if (hasValue) return storage[0]; else return none; }
    [mutating] void set(T value) { if (hasValue) storage[0] = value; }
}

/// Values of several types, named `_0`, `_1` and so on. `_1_0` makes another tuple.
[__builtin("tuple")] struct Tuple<each T> {}

/// The tuple of the arguments.
Tuple<T> makeTuple<each T>(T values) { return Tuple<T>(values); }

/// The elements of two tuples in one.
Tuple<T, U> concat<each T, each U>(Tuple<T> first, Tuple<U> second)
{
    return Tuple<T, U>(expand each first, expand each second);
}

/// What a user-defined attribute may stand on.
enum _AttributeTargets { Struct = 1, Var = 2, Function = 3, Param = 4, Enum = 5 }
