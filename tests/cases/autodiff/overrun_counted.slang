[Differentiable] float sixth(float x)
{
    float product = 1;
    [MaxIters(4)] for (int i = 0; i < 6; i++)           //~ E0702 at least 6 times, but `[MaxIters(4)]`
        product *= x;
    return product;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(2.0);
    bwd_diff(sixth)(x, 1);
}
