// Lanes that wait must keep their values while others use the same registers.
RWStructuredBuffer<uint> result;

struct Large { uint words[80]; }

Large shifted(Large from, uint by)
{
    Large to;
    for (uint i = 0; i < 80; i++)
        to.words[i] = from.words[(i + by) % 80];
    return to;
}

uint firstMultiple(uint of, uint above)
{
    for (uint outer = 1;; outer++)
        for (uint inner = 0; inner < 3; inner++)
        {
            if (inner == 1)
                continue;
            if (outer * of + inner > above)
                return outer * 10 + inner;
        }
}

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    uint a = 1, b = 2, c = 3;
    for (uint i = 0; i < thread; i++)
    {
        uint first = a;
        a = b; b = c; c = first;
    }
    result[thread] = a * 100 + b * 10 + c;                                      //= 123 231 312 123
    result[4 + thread] = firstMultiple(thread + 1, 7) + firstMultiple(9, thread); //= 72 42 32 30

    Large x, y;
    for (uint i = 0; i < 80; i++)
    {
        x.words[i] = i;
        y.words[i] = 100 + i;
    }
    for (uint i = 0; i < thread; i++)
    {
        Large old = x;
        x = shifted(y, thread);
        y = old;
    }
    result[8 + thread] = x.words[79] * 1000 + y.words[1];                       //= 79101 100001 1103 105004
}
