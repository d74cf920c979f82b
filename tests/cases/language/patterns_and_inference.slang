// Types that are only matched, and generic arguments that lambdas and lists tell.
#include "put.slangh"

struct Blank {}
struct Choice<T> {}
extension Choice<vector<Blank, 2>> { static const int kind = 1; }
extension<T> Choice<vector<T, 0>> { static const int kind = 2; }

R apply<T, R>(functype(T) -> R function, T x) { return function(x); }
T corner<T, let N : int, let M : int>(T grid[N][M]) { return grid[N - 1][M - 1]; }
T last<T, let N : int>(vector<T, N> all[2]) { return all[1][N - 1]; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(Choice<vector<Blank, 2>>.kind);                     //= 1
    put(Choice<vector<float, 0>>.kind);                     //= 2
    put(apply((int x) => 0.5 * x, 3));                      //= 1.5
    put(corner({ { 1, 2, 3 }, { 4, 5, 6 } }));              //= 6
    put(last({ { 1.0, 2.0 }, { 3.0, 4.0 } }));              //= 4.0
    put(abs<float>(float2(-1, 2)));                         //= 1.0 2.0
}
