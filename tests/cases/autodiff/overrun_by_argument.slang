// The count is known only at the call.
RWStructuredBuffer<float> result;

[Differentiable] float power(float x, int n)
{
    float product = 1;
    [MaxIters(4)] for (int i = 0; i < n; i++)           //~ E0702 at least 6 times, but `[MaxIters(4)]`
        product *= x;
    return product;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(2.0);
    bwd_diff(power)(x, 4, 1);
    result[0] = x.d;
    bwd_diff(power)(x, 6, 1);
    result[1] = x.d;
}
