// `expand` evaluates its pattern for each element of a pack, in order.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 2

void append<T : IInteger>(inout int digits, T digit) { digits = 10 * digits + digit.toInt(); }
int number<each T : IInteger>(expand each T digits)
{
    int all = 0;
    expand append(all, each digits);
    return all;
}
int doubled<each T : IInteger>(expand each T digits) { return number(expand each digits + each digits); }

struct Row<each T : IInteger>
{
    Tuple<expand each T> cells;
    int joined() { return number(expand each cells); }
    static int width() { return countof(T); }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int a = given[0];
    uint b = 4;
    put(int3(number(), number(1, a, b), doubled(a, b)));                //= 0 124 48
    Row<int, uint> row = { makeTuple(a, b) };
    put(int2(row.joined(), row.width()));                               //= 24 2
}
