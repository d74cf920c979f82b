// The attributes and functions of waves that wgpu cannot ask for.
RWStructuredBuffer<uint> result;

[shader("compute")] [numthreads(4, 1, 1)] [MaximallyReconverges]
void main(uint id : SV_GroupIndex)
{
    uint sum;
    if (id % 2 == 0)
        sum = WaveActiveSum(id);
    else
        sum = 10 * WaveActiveSum(id);
    result[id] = sum + WaveActiveCountBits(true) + 100 * uint(QuadAny(id == 3));    //= 106 144 106 144
}
