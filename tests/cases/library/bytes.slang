#include "put.slangh"

struct Item { float3 position; int id; }
ByteAddressBuffer source;                 //< source: 1 2 3 4  1.0 2.0 3.0 -7
RWByteAddressBuffer target;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    uint size;
    source.GetDimensions(size);
    put(size);                            //= 32
    put(source.Load(4));                  //= 2
    put(source.Load3(4));                 //= 2 3 4
    put(source.Load2Aligned(8, 8));       //= 3 4
    put(source.LoadAligned<float2>(16));  //= 1.0 2.0
    Item item = source.Load<Item>(16);
    put(item.id);                         //= -7

    target.Store(0, 9u);                  //= target: 9
    target.Store2(4, uint2(5, 6));        //= target: 5 6
    target.Store(12, item);               //= target: 1.0 2.0 3.0 -7
    target.Store<float>(28, 0.5, 4);      //= target: 0.5
    uint before;
    target.InterlockedOr(32, 6);
    target.InterlockedCompareExchange(32, 6, 8, before);   //= target: 8
    put(before);                          //= 6
}
