// The backward pass sees what the forward pass saw, and repeats none of its effects.
#include "put.slangh"
RWStructuredBuffer<float> weights;    //< weights: 2.0 3.0

static uint draws = 0;
[PreferRecompute] float draw() { return float(++draws); }
[Differentiable] float drawn(float x)
{
    for (int i = 0; i < 3; i++)
        x = x * x * draw();
    return x;
}

// Its derivative overwrites what the iteration before it has read.
[BackwardDerivative(descend)] float weight(uint i) { return weights[i]; }
void descend(uint i, float d) { weights[i] -= d; }
[Differentiable] float cubed()
{
    float product = 1;
    for (int i = 0; i < 3; i++)
        product *= weight(0);
    return product;
}

[PreferCheckpoint] [Differentiable] float stored(float x)
{
    for (int i = 0; i < 2; i++)
        x = i == 0 ? x * x : 3 * x * x;
    return x;
}
[PreferRecompute] [Differentiable] float recomputed(float x) { return stored(x) * weights[1]; }
[Differentiable] float both(float x)
{
    float sum = 0;
    for (int i = 1; i < 3; i++)
        sum += recomputed(i * x) * x;
    return sum;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(1.0);
    bwd_diff(drawn)(x, 1.0);
    put(x.d);                         //= 96.0
    put(draws);                       //= 3
    bwd_diff(cubed)(1.0);             //= weights: -10.0
    bwd_diff(both)(x, 1.0);
    put(x.d);                         //= 765.0
}
