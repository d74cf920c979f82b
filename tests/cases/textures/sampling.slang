#include "put.slangh"
Texture1D row;
Texture1DArray rows;                //# rows: D2Array
Texture2D image;                    //# image: filterable: true
Texture2DArray<half3> layers;
Texture3D volume;
TextureCube cube;
TextureCubeArray cubes;
Sampler2D<float2> combined;
SamplerState smooth;                //# smooth: Filtering

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(row.SampleLevel(smooth, 0.5, 0).x);                                 //= 1.5
    put(rows.SampleLevel(smooth, float2(0.625, 1), 0).xz);                  //= 2.0 1.0
    put(image.SampleLevel(smooth, float2(0.375, 0.75), 0));                 //= 1.0 2.5 0.0 0.0
    put(image.SampleLevel(smooth, float2(0.375, 0.375), 0, int2(2, -1)).xy); //= 3.0 0.0
    put(image.SampleLevel(smooth, 0.75, 1));                                //= 1.0 1.0 0.0 1.0
    put(image.SampleGrad(smooth, 0.75, float2(0.5, 0), float2(0, 0.5)).w);  //= 1.0
    put(float3(layers.SampleLevel(smooth, float3(0.125, 0.375, 0.6), 0)));  //= 0.0 1.0 1.0
    put(volume.SampleLevel(smooth, float3(0.125, 0.375, 0.75), 0).xyz);     //= 0.0 1.0 2.5
    put(cube.SampleLevel(smooth, float3(0, -1, 0), 0).z);                   //= 3.0
    put(cubes.SampleLevel(smooth, float4(0, 0, 1, 1), 0).z);                //= 10.0
    put(combined.SampleLevel(float2(0.625, 0.125), 0));                     //= 2.0 0.0
}
