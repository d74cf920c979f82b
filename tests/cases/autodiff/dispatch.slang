// Derivatives pass through the fields of an interface value.
#include "put.slangh"
StructuredBuffer<int> n;              //< n: 2

interface ICurve : IDifferentiable { [Differentiable] float at(float t); }
struct Line : ICurve { float slope; [Differentiable] float at(float t) { return slope * t; } }
struct Bowl : ICurve { int sign; float depth; [Differentiable] float at(float t) { return sign * depth * t * t; } }

[Differentiable] float f(int kind, float x)
{
    ICurve curve = Line(x);
    if (kind == 1)
        curve = Bowl(-1, x);
    return curve.at(x);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    for (int kind = 0; kind < n[0]; kind++)
    {
        var x = diffPair(3.0, 1.0);
        put(fwd_diff(f)(kind, x).d);
        bwd_diff(f)(kind, x, 1.0);
        put(x.d);                     //= 6.0 6.0 -27.0 -27.0
    }
}
