StructuredBuffer<int> x;                                //< x: -3

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    printf("%d and %.2f, or %x\n", x[0], 0.5 * x[0], 255u);    //> -3 and -1.50, or ff
}
