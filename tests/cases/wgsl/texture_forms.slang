// What naga's SPIR-V reader lacks.
//@ skip naga: it cannot read these forms
#include "put.slangh"
Texture2DArray layers;
Texture1DArray<uint> rows;
TextureCubeArray cubes;
RWTexture2DArray<float> written;
DepthTexture2D depths;
SamplerState smooth;
Texture2D many[];                                       //# many: Unbounded

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    uint width, height, count, levels;
    layers.GetDimensions(1, width, height, count, levels);
    put(uint4(width, height, count, levels));           //= 2 2 2 2
    rows.GetDimensions(width, count); put(count);       //= 2
    cubes.GetDimensions(width, height, count);
    put(uint2(width, count));                           //= 4 2
    written.GetDimensions(width, height, count);
    put(count);                                         //= 2
    put(15 * depths.Gather(smooth, 0.5));               //= 9.0 10.0 6.0 5.0
    put(many[z + 2].Load(int3(1, 3, 0)));               //= 1.0 3.0 0.0 20.0
}
