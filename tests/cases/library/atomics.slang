#include "put.slangh"

RWStructuredBuffer<int> plain;            //< plain: 10
RWStructuredBuffer<Atomic<uint>> atomic;  //< atomic: 10
groupshared uint inGroup;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int before;
    InterlockedAdd(plain[0], 5u, before);                   put(before);   //= 10
    InterlockedMin(plain[0], -3, before);                   put(before);   //= 15
    InterlockedMax(plain[0], 12, before);                   put(before);   //= -3
    InterlockedAnd(plain[0], 6, before);                    put(before);   //= 12
    InterlockedOr(plain[0], 3, before);                     put(before);   //= 4
    InterlockedXor(plain[0], 9, before);                    put(before);   //= 7
    InterlockedExchange(plain[0], 20, before);              put(before);   //= 14
    InterlockedCompareExchange(plain[0], 0, 1, before);     put(before);   //= 20
    InterlockedCompareStore(plain[0], 20, 21);              //= plain: 21

    inGroup = 1;
    InterlockedAdd(inGroup, 2);
    put(inGroup);                                           //= 3

    put(atomic[0].add(5));                                  //= 10
    put(atomic[0].sub(1, MemoryOrder.Release));             //= 15
    put(atomic[0].max(0x80000000));                         //= 14
    put(atomic[0].min(7));                                  //= 0x80000000
    put(atomic[0].increment());                             //= 7
    put(atomic[0].compareExchange(8, 30));                  //= 8
    put(atomic[0].exchange(40));                            //= 30
    atomic[0].reduceOr(3);
    atomic[0].reduceDec();
    put(atomic[0].load(MemoryOrder.Acquire));               //= 42
    put(atomic[0]++);                                       //= 42
    put(--atomic[0]);                                       //= 42
    atomic[0] += 8;
    put(atomic[0].load());                                  //= 50
    atomic[0] = 60;                                         //= atomic: 60
}
