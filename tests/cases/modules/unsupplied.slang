extern static const int SIZE;
extern float weight(int tap);
RWStructuredBuffer<float> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    values[0] = SIZE;                             //~ E0212 unsupplied.slang:1:
    values[1] = weight(1);                        //~ E0212 no module exports the `extern` function `weight`
}
