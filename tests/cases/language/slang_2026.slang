// In Slang 2026, parentheses make tuples, and `dyn` marks what can be an interface value.
#language slang 2026
module slang_2026;
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 3

dyn interface IScore { int score(); }
struct Flat : IScore { int points; int score() { return points; } }
struct Twice : IScore { int points; int score() { return 2 * points; } }
IScore pick(int n) { if (n > 2) return Twice(n); return Flat(n); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let pair = (given[0], 2.5);
    put(pair._0); put(pair._1);                         //= 3 2.5
    dyn IScore high = pick(given[0]);
    put(int2(high.score(), pick(given[0] - 1).score()));    //= 6 2
}
