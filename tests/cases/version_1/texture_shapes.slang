// Each shape of texture, and the attributes of bindings.
#include "support/see.slangh"
[wgpu::sampler("filtering")] SamplerState smooth;
SamplerComparisonState nearer;
[wgpu::sample_type("unfilterable")] [wgpu::visibility("fragment")] Texture2D exact;
[wgpu::access("read_write")] RWTexture1D<float> both1D;
WTexture1D<float> written1D;
Texture1DArray plain1DArray;
Sampler1DArray combined1DArray;
RWTexture1DArray<float> both1DArray;
WTexture1DArray<float> written1DArray;
Texture2DArray plain2DArray;
Sampler2DArray combined2DArray;
DepthTexture2DArray depth2DArray;
Sampler2DArrayShadow shadow2DArray;
RWTexture2DArray<float> both2DArray;
WTexture2DArray<float> written2DArray;
Texture3D plain3D;
Sampler3D combined3D;
RWTexture3D<float> both3D;
WTexture3D<float> written3D;
TextureCube plainCube;
SamplerCube combinedCube;
DepthTextureCube depthCube;
SamplerCubeShadow shadowCube;
TextureCubeArray plainCubeArray;
SamplerCubeArray combinedCubeArray;
DepthTextureCubeArray depthCubeArray;
SamplerCubeArrayShadow shadowCubeArray;

T pass<T : ITexelElement>(T texel) { return texel; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let z = zero[0]; let at = float4(0.625, 0.375, 0.75, 1) + z;

    see(exact[uint2(z, 1)]); both1D[z] = 1; written1D[z] = 1; see(both1D[z]);  //= 2.0 1.0
    see(plain1DArray.SampleLevel(smooth, at.xy, 0));  //= 5.0
    see(combined1DArray.SampleLevel(at.xy, 0));  //= 5.0
    both1DArray[uint2(z)] = 2; written1DArray[uint2(z)] = 1; see(both1DArray[uint2(z)]);  //= 2.0
    see(plain2DArray.SampleLevel(smooth, at.xyz, 0));  //= 7.0
    see(combined2DArray.SampleLevel(at.xyz, 0));  //= 7.0
    see(depth2DArray.SampleCmpLevelZero(nearer, at.xyz, 0.01));  //= 1.0
    see(shadow2DArray.SampleCmpLevelZero(at.xyz, 0.01));  //= 1.0
    both2DArray[uint3(z)] = 3; written2DArray[uint3(z)] = 1; see(both2DArray[uint3(z)]);  //= 3.0
    see(plain3D.SampleLevel(smooth, at.xyz, 0)); see(combined3D.SampleLevel(at.xyz, 0));  //= 11.5 11.5
    both3D[uint3(z)] = 3; written3D[uint3(z)] = 1; see(both3D[uint3(z)]);  //= 3.0
    see(plainCube.SampleLevel(smooth, at.xyz, 0));  //= 13.5
    see(combinedCube.SampleLevel(at.xyz, 0));  //= 13.5
    see(depthCube.SampleCmpLevelZero(nearer, at.xyz, 0.01));  //= 0.916667
    see(shadowCube.SampleCmpLevelZero(at.xyz, 0.01));  //= 0.916667
    see(plainCubeArray.SampleLevel(smooth, at.xyzw, 0));  //= 31.5
    see(combinedCubeArray.SampleLevel(at.xyzw, 0));  //= 31.5
    see(depthCubeArray.SampleCmpLevelZero(nearer, at.xyzw, 0.01));  //= 0.916667
    see(shadowCubeArray.SampleCmpLevelZero(at.xyzw, 0.01)); see(pass(at));  //= 0.916667 7.625
}
//@ skip vulkan: its 1D arrays are not 2D ones there
