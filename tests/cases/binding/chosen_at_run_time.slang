#include "put.slangh"
struct Source { StructuredBuffer<float> values; float scale; }
StructuredBuffer<float> left;           //< left: 1.0
StructuredBuffer<float> right;          //< right: 2.0 3.0
StructuredBuffer<float> neverUsed;
Source sources[2];                      //< sources.0.values: 4.0  //< sources.1.values: 5.0
//< globals: 10.0 _ _ _ 100.0
ConstantBuffer<Source> near;            //< near: 2.0  //< near.values: 6.0
ConstantBuffer<Source> far;             //< far: 3.0  //< far.values: 7.0
RWStructuredBuffer<uint> counts[2];     //= counts.0: 0  //= counts.1: 5
static StructuredBuffer<float> alias = right;

float first(Source it) { return it.values[0] * it.scale; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    var chosen = left;
    for (uint i = 0; i < z + 2; i++)
    {
        put(chosen[0]); put(chosen.getCount());     //= 1.0 1 2.0 2
        chosen = right;
    }
    StructuredBuffer<float> both[2] = { left, right };
    put(both[z + 1][1]);                            //= 3.0
    put(first(sources[z + 1]));                     //= 500.0
    ConstantBuffer<Source> either = near;
    if (z == 0)
        either = far;
    put(first(either));                             //= 21.0
    put(alias[1]);                                  //= 3.0
    InterlockedAdd(counts[z + 1][0], 5);
}
//# main: bindings=12
//@ skip vulkan: its buffers are named as the pieces of a split array
