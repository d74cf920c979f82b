#include "put.slangh"

Optional<T> nothing<T>() { return none; }   //~ E0307 never absent
bool isThere<T>() { return nothing<T>().hasValue; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(isThere<SamplerState>());
}
