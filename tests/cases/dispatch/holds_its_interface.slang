// A type may hold a value of its own interface, as long as no such value holds it.
#include "put.slangh"
StructuredBuffer<int> n;              //< n: 1

interface IValue { int get(); }
struct One : IValue { int get() { return 1; } }
struct Two : IValue { int get() { IValue one = One(); return one.get() + 1; } }
struct Doubled : IValue { IValue inner; int get() { return 2 * inner.get(); } }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Doubled doubled = { One() };
    if (n[0] == 1)
        doubled.inner = Two();
    put(doubled.get());               //= 4
}
