// The operations of the bytecode that calling the library does not give.
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 3 -8
struct Block { int items[400]; }
StructuredBuffer<Block> blocks;                         //< blocks: 39*1 9 360*0
RWStructuredBuffer<Block> copies;                       //= copies: 38*1 2 9
RWStructuredBuffer<uint16_t> narrow;                    //< narrow: 0x00050004 //= narrow: 0x00030004

int collatz(int n)
{
    int steps = 0;
    for (; n != 1; steps++)
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    return steps;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int a = given[0], b = given[1];
    put(collatz(a)); put(collatz(-b));                  //= 7 3
    Block block = blocks[0];
    Block before = block;
    before.items[a] = 4;
    put(before.items[a] + before.items[a + 36]);        //= 13
    block.items[a + 35] = 2;
    copies[0] = block;
    narrow[1] = uint16_t(a);
    for (int round = 0; round < a; round++)
    {
        int counts[40] = {};
        counts[round + a] += round + 1;
        put(counts[a] + counts[a + 2]);                 //= 1 0 3
    }
    put(int((int64_t(b) << 33) >> 34));                 //= -4
    put(uint(uint64_t(a * 1e10L) / 1000000000));        //= 30
}
