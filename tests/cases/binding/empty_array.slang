RWStructuredBuffer<uint> empty[0];

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint at : SV_GroupIndex)
{
    InterlockedAdd(empty[at][0], 5); //~ E0604 `empty` has no element
}
