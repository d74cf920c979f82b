// GLSL's names for types and functions, and its meanings of `*` and `==`: `import glsl;` or a `#version` line.
module glsl;

#define VECTORS(PREFIX, T) \
    public typealias PREFIX##vec2 = vector<T, 2>; \
    public typealias PREFIX##vec3 = vector<T, 3>; \
    public typealias PREFIX##vec4 = vector<T, 4>;

VECTORS(, float)
VECTORS(i, int)
VECTORS(u, uint)
VECTORS(b, bool)
VECTORS(d, double)
VECTORS(f16, half)
VECTORS(f32, float)
VECTORS(f64, double)
VECTORS(i8, int8_t)
VECTORS(u8, uint8_t)
VECTORS(i16, int16_t)
VECTORS(u16, uint16_t)
VECTORS(i32, int)
VECTORS(u32, uint)
VECTORS(i64, int64_t)
VECTORS(u64, uint64_t)

// What GLSL calls a column is a row in Slang, so the sizes and the indices keep their order.
#define MATRICES_OF(PREFIX, T, N) \
    public typealias PREFIX##mat##N = matrix<T, N, N>; \
    public typealias PREFIX##mat##N##x2 = matrix<T, N, 2>; \
    public typealias PREFIX##mat##N##x3 = matrix<T, N, 3>; \
    public typealias PREFIX##mat##N##x4 = matrix<T, N, 4>;
#define MATRICES(PREFIX, T) MATRICES_OF(PREFIX, T, 2) MATRICES_OF(PREFIX, T, 3) MATRICES_OF(PREFIX, T, 4)

MATRICES(, float)
MATRICES(d, double)
MATRICES(f16, half)

// Products of matrices. Since rows and columns have changed places, so do the operands.
[OverloadRank(1)] [ForceInline] [Differentiable]
public vector<T, C> operator* <T : __BuiltinFloatingPointType, let R : int, let C : int>(matrix<T, R, C> m, vector<T, R> v) { return mul(v, m); }
[OverloadRank(1)] [ForceInline] [Differentiable]
public vector<T, R> operator* <T : __BuiltinFloatingPointType, let R : int, let C : int>(vector<T, C> v, matrix<T, R, C> m) { return mul(m, v); }
[OverloadRank(1)] [ForceInline] [Differentiable]
public matrix<T, R, C> operator* <T : __BuiltinFloatingPointType, let R : int, let N : int, let C : int>(matrix<T, N, C> a, matrix<T, R, N> b) { return mul(b, a); }

/// The product of two matrices, component by component.
public matrix<T, R, C> matrixCompMult<T : __BuiltinFloatingPointType, let R : int, let C : int>(matrix<T, R, C> a, matrix<T, R, C> b)
{
    [ForceUnroll] for (int row = 0; row < R; row++) a[row] *= b[row];
    return a;
}

// Comparisons, component by component.
#define COMPARISON(NAME, OPERATOR) \
    [ForceInline] public vector<bool, N> NAME<T : __BuiltinType, let N : int>(vector<T, N> a, vector<T, N> b) \
    { \
        vector<bool, N> holds; \
        [ForceUnroll] for (int i = 0; i < N; i++) holds[i] = a[i] OPERATOR b[i]; \
        return holds; \
    }

COMPARISON(equal, ==)
COMPARISON(notEqual, !=)
COMPARISON(lessThan, <)
COMPARISON(lessThanEqual, <=)
COMPARISON(greaterThan, >)
COMPARISON(greaterThanEqual, >=)

// Whole vectors are equal or not.
[OverloadRank(1)] [ForceInline]
public bool operator== <T : __BuiltinType, let N : int>(vector<T, N> a, vector<T, N> b) { return all(equal(a, b)); }
[OverloadRank(1)] [ForceInline]
public bool operator!= <T : __BuiltinType, let N : int>(vector<T, N> a, vector<T, N> b) { return any(notEqual(a, b)); }

public T mix<T : __Floats>(T x, T y, T t) { return lerp(x, y, t); }
public T mix<T : __Shapes>(T x, T y, bool takesY) { return select(takesY, y, x); }
public vector<T, N> mix<T : __BuiltinType, let N : int>(vector<T, N> x, vector<T, N> y, vector<bool, N> takesY) { return select(takesY, y, x); }

/// Unlike `fmod`, the result has the sign of `y`.
public T mod<T : __Floats>(T x, T y) { return x - y * floor(x / y); }
public T atan<T : __Floats>(T y, T x) { return atan2(y, x); }
public T inversesqrt<T : __Floats>(T x) { return rsqrt(x); }
public T roundEven<T : __Floats>(T x) { return rint(x); }
public T dFdx<T : __Floats>(T x) { return ddx(x); }
public T dFdy<T : __Floats>(T x) { return ddy(x); }
public T bitfieldReverse<T : __Integers>(T x) { return reversebits(x); }

public int floatBitsToInt(float x) { return asint(x); }
public vector<int, N> floatBitsToInt<let N : int>(vector<float, N> x) { return asint(x); }
public uint floatBitsToUint(float x) { return asuint(x); }
public vector<uint, N> floatBitsToUint<let N : int>(vector<float, N> x) { return asuint(x); }
public float intBitsToFloat(int x) { return asfloat(x); }
public vector<float, N> intBitsToFloat<let N : int>(vector<int, N> x) { return asfloat(x); }
public float uintBitsToFloat(uint x) { return asfloat(x); }
public vector<float, N> uintBitsToFloat<let N : int>(vector<uint, N> x) { return asfloat(x); }

public void barrier() { GroupMemoryBarrierWithGroupSync(); }
