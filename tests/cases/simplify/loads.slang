// A value that was loaded does not change with the memory that it came from.
#include "put.slangh"
struct Row { uint tag; uint items[4]; }
RWStructuredBuffer<Row> rows;         //< rows: 1 10 20 30 40
groupshared uint counter;

uint sumWhileClearing(Row row)
{
    uint total = 0;
    for (uint i = 0; i < 4 * row.tag; i++)
    {
        rows[0].items[3 - i] = 0;
        total += row.items[i];
    }
    return total;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Row before = rows[0];
    rows[0].items[1] = 21;
    put(before.items[1]);             //= 20
    put(before.items[before.tag]);    //= 20
    put(sumWhileClearing(rows[0]));   //= 101

    counter = 5;
    uint first = counter;
    InterlockedAdd(counter, 2);
    put(uint2(first, counter));       //= 5 7
}
