#include "put.slangh"
RWStructuredBuffer<float> weights;    //< weights: 2.0 3.0 4.0
RWStructuredBuffer<float> gradients;

[BackwardDerivative(loadBackward)] float load(uint i) { return weights[i]; }
void loadBackward(uint i, float d) { gradients[i] += d; }

[Differentiable] float product(uint count)
{
    float result = 1;
    [MaxIters(4)] for (uint i = 0; i < count; i++)
        result *= load(i);
    return result;
}

// With only a forward rule, reverse mode transposes it.
[ForwardDerivative(steepForward)] float steep(float x) { return x; }
DifferentialPair<float> steepForward(DifferentialPair<float> x) { return diffPair(steep(x.p), 10 * x.p * x.d); }
[Differentiable] float twiceSteep(float x) { return 2 * steep(x); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    bwd_diff(product)(3, 1.0);        //= gradients: 12.0 8.0 6.0
    var x = diffPair(3.0, 1.0);
    put(fwd_diff(twiceSteep)(x).d);   //= 60.0
    bwd_diff(twiceSteep)(x, 1.0);
    put(x.d);                         //= 60.0
}
