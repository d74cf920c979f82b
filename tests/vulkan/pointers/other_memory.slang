// A pointer to a variable or into a bound buffer is followed where it is made.
#include "put.slangh"

groupshared uint tile[4];
RWStructuredBuffer<uint> bound;

void set(Ptr<uint, Access.ReadWrite, AddressSpace.GroupShared> place, uint value) { place[1] = value; }
void twice(uint* place) { *place *= 2; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    set(Ptr<uint, Access.ReadWrite, AddressSpace.GroupShared>(&tile[1]), 5);
    put(tile[2]);               //= 5
    set(__getAddress(tile[2]), 6);
    put(tile[3]);               //= 6
    bound[1] = 4;
    twice(&bound[1]);           //= bound: 0 8
}
