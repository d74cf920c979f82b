// The host gives the arguments of a `type_param` and of a generic entry point.
//@ type-argument Triple
//@ instance small = fill: Triple; 1
//@ instance large = fill: Negate; 2
RWStructuredBuffer<int> result;                         //< result: 1 2 3 //= 3 18 -9

interface IMap { static int map(int n); }
struct Triple : IMap { static int map(int n) { return 3 * n; } }
struct Negate : IMap { static int map(int n) { return -n; } }
type_param First : IMap;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = First.map(result[0]); }

[shader("compute")] [numthreads(1, 1, 1)]
void fill<Second : IMap, let AT : int>() { result[AT] = Second.map(First.map(result[AT])); }
