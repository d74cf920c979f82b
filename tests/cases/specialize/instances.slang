#include "put.slangh"

int factorial<let N : int>()
{
    if (N <= 1)
        return 1;
    return N * factorial<N - 1>();
}

struct Counter<T>
{
    static int count = 10;
    static int next() { return ++count; }
}

struct Padded<T, let N : int> { vector<T, N> value; T padding[4 - N]; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(factorial<5>());              //= 120
    put(Counter<int>.next());         //= 11
    put(Counter<int>.next());         //= 12
    put(Counter<float>.next());       //= 11
    put(sizeof(Padded<double, 3>));   //= 32
}
