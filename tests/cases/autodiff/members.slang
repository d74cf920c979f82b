// Derivatives pass through constructors, methods, properties, subscripts and `out` parameters.
#include "put.slangh"

struct Box : IDifferentiable
{
    float side;

    [Differentiable] __init(float half) { side = 2 * half; }
    [Differentiable] [mutating] void grow(float by) { side *= by; }
    property float area
    {
        [Differentiable] get { return side * side; }
        [Differentiable] set { side = sqrt(newValue); }
    }
    __subscript(int times) -> float { [Differentiable] get { return times * side; } }
}

[Differentiable] void measure(Box box, out float around) { around = box[4]; }

// 4 * sqrt(9 * (2 * x * x)^2) = 24 * x^2
[Differentiable] float f(float x)
{
    var box = Box(x);
    box.grow(x);
    box.area *= 9;
    float around;
    measure(box, around);
    return around;
}

float rough(float x) { return floor(x); }
[PrimalSubstituteOf(rough)] [Differentiable] float smooth(float x) { return x * x; }
[TreatAsDifferentiable] float flat(float x) { return x; }
[Differentiable] float g(float x) { return rough(x) + flat(x) + asfloat(asuint(x)); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(1.5, 1.0);
    put(fwd_diff(f)(x).d);                        //= 72.0
    put(g(1.5));                                  //= 4.0
    put(fwd_diff(g)(x).d);                        //= 3.0
    put(fwd_diff(fwd_diff(f))(diffPair(x, diffPair(1.0, 0.0))).d.d); //= 48.0
    bwd_diff(f)(x, 1.0);
    put(x.d);                                     //= 72.0

    var box = diffPair(Box(1), Box(0.5));
    bwd_diff(Box.grow)(box, x);
    put(float2(box.d.side, x.d));                 //= 1.5 2.0
}
