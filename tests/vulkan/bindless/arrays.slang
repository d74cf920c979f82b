// Arrays without a length, of every kind of resource. Each has four elements here.
struct Light { float power; }

[[vk::binding(0)]] Texture2D textures[];
[[vk::binding(1)]] SamplerState samplers[];
[[vk::binding(2)]] Sampler2D combined[];
[[vk::binding(3)]] RWTexture2D<uint> images[];
[[vk::binding(4)]] ConstantBuffer<Light> lights[];      //< lights.1: 1.5   //< lights.3: 3.5
[[vk::binding(5)]] StructuredBuffer<float> numbers[];   //< numbers.1: 0.0 11.0   //< numbers.3: 0.0 33.0
[[vk::binding(6)]] RWByteAddressBuffer bytes[];
[[vk::binding(7)]] Buffer<float> texels[];              //< texels.1: 0.25   //< texels.3: 0.75
[[vk::binding(8)]] RWBuffer<uint> counts[];
[[vk::binding(9)]] RWStructuredBuffer<float> result;

float brightness(Texture2D texture, SamplerState sampler) { return texture.SampleLevel(sampler, 0.5, 0).w; }

[shader("compute")] [numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    let index = NonUniformResourceIndex(2 * id + 1);
    images[index][uint2(1, 1)] = 40 + index;
    let values = float[](brightness(textures[index], samplers[index]), combined[index].SampleLevel(0.5, 1).w,
        images[index][uint2(1, 1)], lights[index].power, numbers[index][1], texels[index][0]);
    for (int i = 0; i < 6; i++)
        result[6 * id + i] = values[i];
    bytes[index].Store(0, index);       //= bytes.1: 1   //= bytes.3: 3
    counts[index][0] = 5 * index;       //= counts.1: 5   //= counts.3: 15
}
//= 10.0 11.0 41.0 1.5 11.0 0.25
//= 30.0 31.0 43.0 3.5 33.0 0.75
