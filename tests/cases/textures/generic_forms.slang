// Slang's longer ways to write a texture type, and what a texel type tells about itself.
#include "put.slangh"

Texture2D<float4, 0, 0> picture;
_Texture<float2, __Shape2D, 1, 0, 0, 0, 0, 0, 0> layers;
_Texture<float, __Shape2D, 0, 0, 0, 0, 1, 0, 0> depths;
RWTexture2D<float, 0, 0> scratch;
Sampler2D<float4, 0, 0> combined;
StructuredBuffer<int> at;                               //< at: 1 2

T.Element first<T : ITexelElement, let samples : int, let format : int>(Texture2D<T, samples, format> texture, int2 place)
{
    return reinterpret<vector<T.Element, T.elementCount>>(texture[place])[1];
}

extension<T : ITexelElement, let samples : int, let format : int> _Texture<T, __Shape2D, 1, 0, samples, 0, 0, 0, format>
{
    T top(int2 place) { return this[uint3(place, 1)]; }
}

float4 anyShape<S : __ITextureShape>(_Texture<float4, S, 0, 0, 0, 0, 0, 0, 0> texture, SamplerState smooth)
{
    return texture.SampleLevel(smooth, vector<float, S.dimensions>(0), 0);
}

struct Material
{
    Texture2D.Handle albedo;
    RWTexture2D<uint>.Handle marks;
    SamplerState.Handle smooth;
    StructuredBuffer<float>.Handle weights;
}

float4 look(Material material)
{
    return material.albedo.Load(int3(0)) + material.weights[0];
}

int kindOf<T : IOpaqueDescriptor>() { return 10 * int(T.kind) + int(T.descriptorAccess); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let place = int2(at[0], at[1]);
    put(first(picture, place));                         //= 2.0
    put(layers.top(place));                             //= 1.0 2.0
    DepthTexture2D named = depths;
    put(named[place]);                                  //= 0.6
    scratch[place] = 3;
    put(scratch[place]);                                //= 3.0
    uint status = 7;
    put(combined.Load(int3(place, 0), int2(1, 0), status).x);   //= 2.0
    put(status);                                        //= 0
    put(half3.elementCount);                            //= 3
    put(kindOf<RWTexture2D>());                         //= 11
    put(kindOf<Sampler2D>());                           //= 20
}
//@ skip vulkan: lavapipe crashes on the status of a texture that is not sparse
