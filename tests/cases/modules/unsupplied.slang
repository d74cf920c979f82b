extern static const int SIZE;                     //~ E0212 unsupplied.slang:8:
extern float weight(int tap);                     //~ E0212 no module exports the `extern` function `weight`
RWStructuredBuffer<float> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    values[0] = SIZE;
    values[1] = weight(1);
}
