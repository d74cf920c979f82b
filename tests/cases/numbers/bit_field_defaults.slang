// A bit field's initializer is its default, as any other field's is.
#include "put.slangh"
struct Bits { uint a : 3 = 5; uint bare : 2; int b : 4 = -3; uint plain = 7; uint c : 8 = a + plain; }
struct Made { uint a : 3 = 5; uint b : 3 = 6; __init(uint given) { b = given; } }
void put(Bits bits) { put(int4(bits.a, bits.bare, bits.b, bits.c)); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Bits listed = {}, declared, given = { 1 }, all[2] = {};
    put(listed);                  //= 5 0 -3 12
    put(declared);                //= 5 0 -3 12
    put(Bits());                  //= 5 0 -3 12
    put(given);                   //= 5 0 -3 6
    put(all[1]);                  //= 5 0 -3 12
    Made made = Made(2);
    put(uint2(made.a, made.b));   //= 5 2
}
