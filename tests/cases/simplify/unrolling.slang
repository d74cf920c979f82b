#include "put.slangh"
StructuredBuffer<uint> n;             //< n: 2

uint twice(constexpr uint x) { return 2 * x; }

static const uint squares[5] = makeSquares();
uint[5] makeSquares()
{
    uint table[5];
    for (uint i = 0; i < 5; i++)
        table[i] = i * i;
    return table;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    [ForceUnroll] for (uint i = 0; i < 4; i++)
    {
        if (i == 0) continue;
        put(twice(i));                //= 2 4
        if (i == n[0]) break;
    }
    // A wish that cannot be met leaves a loop.
    [unroll] for (uint i = 0; i <= n[0]; i++)
        put(squares[i + 1]);          //= 1 4 9
    uint total = 0;
    [unroll] for (uint i = 0; i < 20000; i++)
        total += i ^ n[0];
    put(total);                       //= 199990000
}
