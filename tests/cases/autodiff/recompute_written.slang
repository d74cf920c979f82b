// `[PreferRecompute]` does not repeat a read of what the function has since overwritten.
#include "put.slangh"
RWStructuredBuffer<float> factors;                      //< factors: 2.0 3.0 5.0

[Differentiable] [PreferRecompute] float scaled(float x, int at) { return x * factors[at]; }

[Differentiable] float consume(float x)
{
    for (int i = 0; i < 3; i++)
    {
        x = scaled(x, i);
        factors[i] = 1;
    }
    return x;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(1.0);
    bwd_diff(consume)(x, 1);
    put(x.d);                                           //= 30.0
}
