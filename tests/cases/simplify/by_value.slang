// A test also checks that no array is copied here.
#include "put.slangh"

struct Table
{
    uint count;
    uint items[1000];
    uint sum() { return sumOf(items, count); }
}

uint sumOf(uint items[1000], uint count)
{
    uint total = 0;
    for (uint i = 0; i < count; i++)
        total += items[i];
    return total;
}

StructuredBuffer<Table> fixed;        //< fixed: 2 5 6 998*0
RWStructuredBuffer<Table> changing;   //< changing: 3 1 2 3 997*0

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(fixed[0].sum());              //= 11
    put(changing[0].sum());           //= 6
}
