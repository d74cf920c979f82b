// Generic code can be given the result of a call that has none.
#include "put.slangh"
int take<T>(T nothing) { return 1; }
T pass<T>(T nothing) { return nothing; }
[noinline] void mark() { result[3] = 9; }
void check() { return static_assert(true, "holds"); }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    check();
    put(take(static_assert(true, "holds")) + take(pass(assert(true))));     //= 2
    put(take(pass(assert(z == 0))) + take(pass(GroupMemoryBarrier())));     //= 2
    put(take(pass(mark())));                                                //= 1 9
}
