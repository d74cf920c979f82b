// The library inside generic code, and beside functions of the same names.
#include "put.slangh"

T hypot<T : __BuiltinFloatingPointType>(T a, T b) { return sqrt(a * a + b * b); }
vector<T, N> unit<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> v) { return saturate(normalize(abs(v))); }
uint ones<T : __BuiltinIntegerType>(T x) { return countbits(x); }
T larger<T : IComparable>(T a, T b) { return max(a, b); }

struct Point { float x; }
float length(Point p) { return p.x; }
float fract(float x) { return 100.0; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(hypot(3.0, 4.0));                 //= 5.0
    put(unit(float2(-3, 4)));             //= 0.6 0.8
    put(ones(7));                         //= 3
    put(larger(2, 9));                    //= 9
    put(length(Point(7.0)) + length(float2(0, 1)));   //= 8.0
    put(fract(0.5) + fract(float2(0.5)).x);           //= 100.5
    put(lerp(0, 10, 0.5));                //= 5.0
    put(dot(float3(1, 2, 3), 1));         //= 6.0
    put(pow(float2(2, 3), 2));            //= 4.0 9.0
    put(clamp(uint2(1, 9), 2, 5));        //= 2 5
}
