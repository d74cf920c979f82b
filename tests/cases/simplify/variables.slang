// Variables keep their values through branches, loops and early exits.
#include "put.slangh"
StructuredBuffer<uint> n;             //< n: 0 1 2 3 4 5

struct Stack
{
    uint size;
    uint items[8];
    [mutating] void push(uint item) { items[size++] = item; }
    [mutating] uint pop() { return items[--size]; }
    uint sum() { uint total = 0; for (uint i = 0; i < size; i++) total += items[i]; return total; }
}

uint firstAbove(uint values[4], uint limit, out uint visited)
{
    for (visited = 1; visited <= 4; visited++)
        if (values[visited - 1] > limit)
            return values[visited - 1];
    return 0;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Stack stack = {};
    for (uint i = 0; i < n[4]; i++)
        stack.push(i * i);
    Stack copy = stack;
    stack.items[n[1]] = 100;
    put(stack.pop());                 //= 9
    put(stack.sum());                 //= 104
    put(copy.sum());                  //= 14

    uint visited;
    put(firstAbove({ 1, 5, 9, 2 }, n[5], visited)); //= 9
    put(visited);                     //= 3

    uint a = 1, b = 2;
    for (uint i = 0; i < n[3]; i++) { uint t = a; a = b; b = t; }
    put(uint2(a, b));                 //= 2 1

    uint3 v = uint3(1, 2, 3);
    v[n[2]] = 7;
    put(v);                           //= 1 2 7
    uint2x2 m = uint2x2(1, 2, 3, 4);
    m[n[1]][n[0]] = 8;
    put(m[1]);                        //= 8 4
}
