// Between generics that fit equally well, constraints win, then no pack, then fewer parameters.
#include "put.slangh"

int whole<T>(T x) { return 1; }
int whole<T, let N : int>(T x[N]) { return 2; }

int bound<T : IArithmetic>(T x) { return 1; }
int bound<T, let N : int>(vector<T, N> x) { return 2; }

int sized<T>(T x) { return 1; }
int sized<let N : int>(vector<int, N> x) { return 2; }

int two<T, U>(T x, U y) { return 1; }
int two<each T>(expand each T x) { return 2; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int pair[2] = {};
    put(whole(pair));                 //= 1
    put(bound(int2(1)));              //= 1
    put(sized(int2(1)));              //= 2
    put(int2(two(1, 2), two(1)));     //= 1 2
}
