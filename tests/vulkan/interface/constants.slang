// Specialization constants size workgroups and arrays.
//% no-binary-module
//@ constant 1=6
//@ constant 2=5

[vk::constant_id(1)] const int THREADS = 2;
[vk::constant_id(2)] const int LENGTH = 2;
groupshared int tile[THREADS * 2];
RWStructuredBuffer<int> result;

[shader("compute")] [numthreads(THREADS, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    int squares[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        squares[i] = i * i;
    tile[2 * id + 1] = id + squares[id % LENGTH];
    GroupMemoryBarrierWithGroupSync();
    result[id] = tile[2 * (THREADS - id) - 1];      //= 5 20 12 6 2 0
}
