//@ skip naga: it cannot read a gather from depths
#include "put.slangh"
DepthTexture2D depths;
SamplerState point;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(depths.GatherRed(point, 0.25).z > 0);   //= true
    put(depths.GatherGreen(point, 0.5));        //= 4*0.0
    put(depths.GatherAlpha(point, 0.5));        //= 4*1.0
}
