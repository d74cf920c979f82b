#include "put.slangh"

struct Counter { int start; __init() { start = 4; } }
struct Holder { static Counter shared; }
struct Mixed { int bits : 4; int whole; }
static Counter global;
int next() { static Counter own; return own.start++; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(int2(global.start, Holder.shared.start));   //= 4 4
    put(int2(next(), next()));                      //= 4 5
    Mixed mixed = { 7 };
    put(int2(mixed.bits, mixed.whole));             //= 0 7
    switch (global.start)
    {
        {
        case 4:
            put(1);                                 //= 1
        }
    default:
        put(2);                                     //= 2
    }
}
