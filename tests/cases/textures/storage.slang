#include "put.slangh"
RWTexture2D<float> heights;                         //# heights: R32Float ReadWrite
RWTexture2DArray<unorm float4> colors;              //# colors: Rgba8Unorm D2Array
[format("rgba16f")] RWTexture3D<float3> volume;     //# volume: Rgba16Float
RWTexture1D<int> row;                               //# row: R32Sint
WTexture2D<half4> written;                          //# written: Rgba16Float Write
RWTexture2D<uint4> blank;                           //# blank: Rgba32Uint Read
[wgpu::access("read_write")] RWTexture2D<uint> spare; //# spare: ReadWrite

[shader("compute")] [numthreads(1, 1, 1)]
void write()
{
    heights[uint2(1, 2)] = 3;
    colors[uint3(1, 2, 1)] = float4(0.2, 0.4, 2, -1);
    volume[uint3(1, 2, 3)] = float3(4, 5, 6);
    row[3] = -7;
    written.Store(0, 1);
}

[shader("compute")] [numthreads(1, 1, 1)]
void change() { heights[uint2(1, 2)] *= 2; }

[shader("compute")] [numthreads(1, 1, 1)]
void read()
{
    put(heights.Load(int2(1, 2))); put(colors[uint3(1, 2, 1)]);     //= 6.0 0.2 0.4 1.0 0.0
    put(volume[uint3(1, 2, 3)]); put(row[3]); put(blank[0].x);      //= 4.0 5.0 6.0 -7 0
}
