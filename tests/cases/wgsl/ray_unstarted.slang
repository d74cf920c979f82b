#include "put.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    RayQuery<RAY_FLAG_NONE> query;
    put(query.Proceed());                               //~ E0604 before `TraceRayInline`
}
