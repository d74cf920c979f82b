// The module's own `getDescriptorFromHandle` takes the place of the default.
#include "put.slangh"

[[vk::binding(0, 1)]] Texture2D textures[];

export T getDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle)
{
    if (T is Texture2D)
        return reinterpret<T>(textures[((uint2)handle).y]);
    return defaultGetDescriptorFromHandle(handle, BindlessDescriptorOptions.None);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Texture2D.Handle texture, uniform StructuredBuffer<int>.Handle numbers)    //< uniforms: 0 3  15 0
{
    put(texture.Load(int3(1, 2, 0)));       //= 1.0 2.0 0.0 30.0
    put(uint(uint64_t(texture) >> 32));     //= 3
    put(numbers[0]);                        //= -4   //< heap.15: -4
}
