RWStructuredBuffer<int> values;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    values[0] = getStringHash(values[1] > 0 ? "up" : "down");   //~ E0305
}
