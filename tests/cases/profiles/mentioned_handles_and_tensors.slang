// Descriptor heaps and tensors block no shader that only mentions them.
#include "put.slangh"

float4 fetch(Texture2D picture) { return picture.Load(int3(0)); }
float4 byHandle(DescriptorHandle<Texture2D> handle) { Texture2D picture = handle; return picture[uint2(0)] + fetch(handle); }
float4 byIndex(uint index) { SamplerState nearest = SamplerDescriptorHeap[0]; return fetch(ResourceDescriptorHeap[index]); }
export T getDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle)
{
    return defaultGetDescriptorFromHandle(nonuniform(handle), BindlessDescriptorOptions.None);
}

[CudaKernel] void copy(DiffTensorView from, TensorView<float> to)
{
    uint at = cudaBlockIdx().x * cudaBlockDim().x + cudaThreadIdx().x;
    to[at] = from.loadOnce(at) + from.diff.load_forward<float>(at);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(1);     //= 1
}
