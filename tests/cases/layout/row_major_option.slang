//@ row-major
#include "put.slangh"
cbuffer Camera { float2x2 first; column_major float2x2 second; }
//< Camera: 1.0 2.0 _ _ 3.0 4.0 _ _  1.0 2.0 _ _ 3.0 4.0 _ _

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(first[0]); put(second[0]);      //= 1.0 2.0 1.0 3.0
    put(mul(first, second)[1]);         //= 11.0 25.0
    put(mul(second, second)[0]);        //= 7.0 15.0
}
