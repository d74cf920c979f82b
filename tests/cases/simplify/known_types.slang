// A test also checks that no dispatch remains here.
#include "put.slangh"
StructuredBuffer<int> n;              //< n: 3

interface ICounter { int get(); [mutating] void bump(); }
struct ByOne : ICounter { int x; int get() { return x; } [mutating] void bump() { x++; } }
struct ByTen : ICounter { int x; int get() { return x; } [mutating] void bump() { x += 10; } }
struct Holder { int uses; ICounter counter; }

ICounter make(bool isFast, int start) { if (isFast) return ByTen(start); return ByOne(start); }
Holder used(Holder holder) { holder.uses++; holder.counter.bump(); return holder; }

int after(ICounter counter, int bumps)
{
    for (int i = 0; i < bumps; i++)
        counter.bump();
    return counter.get();
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(after(make(false, n[0]), n[0])); //= 6
    put(after(make(true, n[0]), n[0]));  //= 33

    ICounter either = ByTen(1);
    if (n[0] > 2)
        either = ByTen(2);
    Holder holder = { 0, either };
    while (holder.uses < n[0])
        holder = used(holder);
    put(holder.counter.get());        //= 32

    ICounter all[2] = { ByOne(n[0]), ByTen(n[0]) };
    [ForceUnroll] for (int i = 0; i < 2; i++)
        put(after(all[i], 1));        //= 4 13
}
