#include "put.slangh"
struct View { StructuredBuffer<float> values; }
static View view;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(view.values[0]);    //~ E0604 never set
}
