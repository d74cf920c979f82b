// Vectors and matrices as wholes.

/// The sum of the products of the components.
[__intrinsic("dot")] T dot<T : __BuiltinArithmeticType, let N : int>(vector<T, N> x, vector<T, N> y);
T dot<T : __BuiltinArithmeticType>(T x, T y) { return x * y; }

/// The vector at right angles to both.
[__intrinsic("cross")] vector<T, 3> cross<T : __BuiltinFloatingPointType>(vector<T, 3> x, vector<T, 3> y);

/// The Euclidean length.
[__intrinsic("length")] T length<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x);
T length<T : __BuiltinFloatingPointType>(T x) { return abs(x); }

/// `length(x - y)`
T distance<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x, vector<T, N> y) { return length(x - y); }
T distance<T : __BuiltinFloatingPointType>(T x, T y) { return abs(x - y); }

/// `x / length(x)`
[__intrinsic("normalize")] vector<T, N> normalize<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x);
T normalize<T : __BuiltinFloatingPointType>(T x) { return x / abs(x); }

/// The direction of a ray after a mirror with this unit normal.
vector<T, N> reflect<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> incident, vector<T, N> normal)
{
    return incident - normal * (T(2) * dot(normal, incident));
}
T reflect<T : __BuiltinFloatingPointType>(T incident, T normal) { return incident - normal * (T(2) * normal * incident); }

/// The direction of a unit ray after a surface with this unit normal and ratio of refractive indices;
/// zero if it is wholly reflected.
vector<T, N> refract<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> incident, vector<T, N> normal, T ratio)
{
    T cosine = dot(normal, incident);
    T k = T(1) - ratio * ratio * (T(1) - cosine * cosine);
    if (k < T(0))
        return vector<T, N>(T(0));
    return incident * ratio - normal * (ratio * cosine + sqrt(k));
}
T refract<T : __BuiltinFloatingPointType>(T incident, T normal, T ratio)
{
    return refract(vector<T, 2>(incident, T(0)), vector<T, 2>(normal, T(0)), ratio).x;
}

/// `normal` if `reference` faces the ray, and otherwise `-normal`.
vector<T, N> faceforward<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> normal, vector<T, N> incident, vector<T, N> reference)
{
    return dot(reference, incident) < T(0) ? normal : -normal;
}

/// The product of linear algebra. A vector is a column on the right of a matrix and a row on its left.
[__intrinsic("mul")] vector<T, R> mul<T : __BuiltinArithmeticType, let R : int, let C : int>(matrix<T, R, C> x, vector<T, C> y);
[__intrinsic("mul")] vector<T, C> mul<T : __BuiltinArithmeticType, let R : int, let C : int>(vector<T, R> x, matrix<T, R, C> y);
[__intrinsic("mul")] matrix<T, R, C> mul<T : __BuiltinArithmeticType, let R : int, let N : int, let C : int>(matrix<T, R, N> x, matrix<T, N, C> y);
[__intrinsic("dot")] T mul<T : __BuiltinArithmeticType, let N : int>(vector<T, N> x, vector<T, N> y);
T mul<T : __BuiltinArithmeticType>(T x, T y) { return x * y; }
vector<T, N> mul<T : __BuiltinArithmeticType, let N : int>(vector<T, N> x, T y) { return x * y; }
vector<T, N> mul<T : __BuiltinArithmeticType, let N : int>(T x, vector<T, N> y) { return x * y; }
matrix<T, R, C> mul<T : __BuiltinArithmeticType, let R : int, let C : int>(matrix<T, R, C> x, T y) { return x * y; }
matrix<T, R, C> mul<T : __BuiltinArithmeticType, let R : int, let C : int>(T x, matrix<T, R, C> y) { return x * y; }

/// The matrix with rows and columns exchanged.
[__intrinsic("transpose")] matrix<T, C, R> transpose<T : __BuiltinType, let R : int, let C : int>(matrix<T, R, C> x);

/// The determinant of a square matrix.
[__intrinsic("determinant")] T determinant<T : __BuiltinFloatingPointType, let N : int>(matrix<T, N, N> x);

/// `(1, x.y * y.y, x.z, y.w)`, HLSL's distance vector.
vector<T, 4> dst<T : __BuiltinFloatingPointType>(vector<T, 4> x, vector<T, 4> y) { return vector<T, 4>(T(1), x.y * y.y, x.z, y.w); }

/// The ambient, diffuse and specular terms of Blinn-Phong lighting, and 1.
float4 lit(float normalDotLight, float normalDotHalf, float shininess)
{
    bool isLit = normalDotLight >= 0.0 && normalDotHalf >= 0.0;
    return float4(1.0, max(normalDotLight, 0.0), isLit ? pow(normalDotHalf, shininess) : 0.0, 1.0);
}

/// `sum + dot(x, y)`
float dot2add(half2 x, half2 y, float sum) { return sum + float(dot(x, y)); }
