//@ scalar-layout
//@ skip naga-hlsl: it has no bit cast of a `double`
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"
struct Data { float first; float3 along; float steps[3]; double wide; }
ConstantBuffer<Data> data;  //< data: 1.0 2.0 3.0 4.0 5.0 6.0 7.0 _ 8.5l
//# data: along@4 steps@16 wide@32

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(data.along);            //= 2.0 3.0 4.0
    put(data.along[z + 2]);     //= 4.0
    put(data.steps[z + 1]);     //= 6.0
    put(float(data.wide));      //= 8.5
}
