//@ skip interpreter: it has a multisampled texture
#include "put.slangh"
Texture2D image;                    //# image: filterable: false
Texture1DArray<int4> rows;          //# rows: Sint
Texture2DArray<uint3> layers;       //# layers: Uint
Texture3D volume;
DepthTexture2D depths;              //# depths: Depth
Texture2DMS<float4> samples;        //# samples: multisampled: true

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(image.Load(int3(1, 0, z + 1)));                 //= 1.0 0.0 0.0 1.0
    put(image.Load(int3(1, 2, 0), int2(2, -1)).xy);     //= 3.0 1.0
    put(image[uint2(2, 3)].xy); put(image.mips[1][uint2(0, 1)].yw); //= 2.0 3.0 1.0 1.0
    put(rows.Load(int3(3, 1, 0)).xyz);                  //= 3 0 1
    put(layers[uint3(2, 3, 1)]);                        //= 2 3 1
    put(volume[uint3(1, 2, 3)].xyz);                    //= 1.0 2.0 3.0
    put(depths[uint2(3, 0)]);                           //= 0.2
    uint width, height, count, unread;
    image.GetDimensions(1, width, height, count);
    put(uint3(width, height, count));                   //= 2 2 2
    layers.GetDimensions(width, height, unread);
    put(uint2(width, height));                          //= 4 4
    float3 size;
    samples.GetDimensions(size.x, size.y, size.z);
    put(size); put(samples.Load(0, 3).x);               //= 4.0 4.0 4.0 0.0
    put(samples.sample[3][uint2(1, 1)].x);              //= 0.0
}
