// Lambdas, `functype` and `IFunc`.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 3

int twice<F : IFunc<int, int>>(F f, int n) { return f(f(n)); }
int fold(IFunc<int, int, int> f, int items[3]) { return f(f(items[0], items[1]), items[2]); }
int apply(functype(int, float) -> int f, int n) { return f(n, 0.5); }
int scaled(int n, float by) { return int(n * by); }

struct Adder : IFunc<int, int> { int by; int operator()(int n) { return n + by; } }
struct Counter : IMutatingFunc<int, int> { int total; [mutating] int operator()(int n) { total += n; return total; } }
int thrice<F : IMutatingFunc<int, int>>(inout F f) { f(1); f(2); return f(3); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int factor = given[0];
    let times = (int n) => n * factor;
    // A lambda has copied what it uses.
    factor = 100;
    put(int2(times(2), twice(times, 2)));                               //= 6 18

    let larger = (int a, int b) => { if (a > b) return a; return b; };
    put(fold(larger, { 1, given[0], 2 }));                              //= 3
    let nested = (int n) => twice((int m) => m + n + factor, 0);
    put(nested(given[0]));                                              //= 206

    put(int2(apply(scaled, 3 * given[0]), twice(Adder(given[0]), 1)));  //= 4 7
    Counter counter = { given[0] };
    put(thrice(counter)); put(counter.total);                           //= 9 9
}
