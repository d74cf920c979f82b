// Reverse mode takes the body of a `[Differentiable]` function, and not its forward rule.
#include "put.slangh"

[ForwardDerivative(squareForward)] [Differentiable] float square(float x) { return x * x; }
DifferentialPair<float> squareForward(DifferentialPair<float> x) { return diffPair(x.p * x.p, 100 * x.d); }
[Differentiable] float cube(float x) { return square(x) * x; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(2.0, 1.0);
    put(fwd_diff(cube)(x).d);         //= 204.0
    bwd_diff(cube)(x, 1.0);
    put(x.d);                         //= 12.0
}
