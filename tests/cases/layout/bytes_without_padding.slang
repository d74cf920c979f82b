// A byte-address buffer has scalar layout, so a value ends where `sizeof` says.
#include "put.slangh"
struct Followed { uint3 all[2]; uint after; }
RWByteAddressBuffer bytes;  //< bytes: 0 1 2 3 4 5 6 7 8 9 10 11

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(bytes.Load<uint3x4>(0)[1][2]); put(bytes.Load<uint3[2]>(0)[1].x);   //= 7 3
    bytes.Store(0, Followed({ uint3(1), uint3(2) }, 3));
    put(bytes.Load<Followed>(0).all[1]); put(bytes.Load<Followed>(0).after); //= 2 2 2 3
}
