// A loop that outruns its `[MaxIters]` gives NaN, and never a plausible derivative.
#include "put.slangh"
StructuredBuffer<int> counts;                           //< counts: 4 5 6 2 1000
RWStructuredBuffer<float> gradient;                     //= gradient: nan
RWStructuredBuffer<int> steps;

[Differentiable] float power(float x, int n)
{
    float product = 1;
    [MaxIters(4)] for (int i = 0; i < n; i++)
        product *= x;
    return product;
}

// Only the second round is too long. The loop inside is replayed from what it has read.
[Differentiable] float nested(float x, int n)
{
    float product = 1;
    for (int round = 0; round < 3; round++)
    {
        steps[0] = round == 1 ? n : 1;
        [MaxIters(4)] while (steps[0] > 0)
        {
            steps[0]--;
            product *= x;
        }
    }
    return product;
}

[BackwardDerivative(weightBack)] float weight() { return 2; }
void weightBack(float d) { gradient[0] += d; }
[Differentiable] float weighted(int n) { return power(weight(), n); }

// The bound is not reached, although the counter could pass it.
[Differentiable] float early(float x)
{
    float product = 1;
    [MaxIters(4)] for (int i = 0; i < 100; i++)
    {
        if (product > 7)
            break;
        product *= x;
    }
    return product;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(2.0);
    for (int i = 0; i < 3; i++)
    {
        bwd_diff(power)(x, counts[i], 1);
        put(x.d);                                       //= 32.0 nan nan
    }
    for (int i = 2; i < 5; i++)
    {
        bwd_diff(nested)(x, counts[i], 1);
        put(x.d);                                       //= nan 32.0 nan
    }
    bwd_diff(weighted)(counts[2], 1);
    bwd_diff(early)(x, 1); put(x.d);                    //= 12.0
    // Forward mode stores nothing.
    put(fwd_diff(power)(diffPair(2.0, 1.0), 6).d);      //= 192.0
}
