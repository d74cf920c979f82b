//@ skip naga-hlsl: it has no bit cast of a `double`
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"
struct Record { uint16_t id; half weight; float3 at; double time; }
ByteAddressBuffer source;       //< source: _ _ 0x40000007 1.0 2.0 3.0 4.5l
RWByteAddressBuffer target;     //= target: 0x40000007 1.0 2.0 3.0 4.5l 0xbeef0000

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    let record = source.Load<Record>(z + 8);
    put(uint(record.id)); put(float(record.weight));    //= 7 2.0
    put(source.Load<float[3]>(12)[z + 1]);              //= 2.0
    target.Store(z, record);
    target.Store<uint16_t>(z + 26, 0xbeef);
}
