// Handles in variables, structs and statics end up at their uses.
#include "put.slangh"
StructuredBuffer<uint> a;             //< a: 1 2 3
StructuredBuffer<uint> b;             //< b: 10 20 30

struct Reader
{
    StructuredBuffer<uint> source;
    uint position;
    uint history[4];
    [mutating] uint next() { history[position] = source[position]; return source[position++]; }
}

Reader skipped(Reader reader) { reader.position++; return reader; }

static StructuredBuffer<uint> current;
uint readCurrent(uint index) { return current[index]; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Reader reader = { b, 0, {} };
    uint total = 0;
    while (reader.position < a[2])
        total += reader.next();
    put(total + reader.history[a[0]]); //= 80

    reader = { a, 0, {} };
    for (uint i = 0; i < a[1]; i++)
        reader = skipped(reader);
    put(reader.next());               //= 3

    StructuredBuffer<uint> both[2] = { a, b };
    [ForceUnroll] for (int i = 0; i < 2; i++)
        put(both[i][1]);              //= 2 20

    current = a;
    put(readCurrent(0));              //= 1
    current = b;
    put(readCurrent(0));              //= 10
}
