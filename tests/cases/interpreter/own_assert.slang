#include "put.slangh"

// The library's would be the better match.
void assert(int condition) { put(condition + 5); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    assert(false);  //= 5
}
