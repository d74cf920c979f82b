[wgpu::sample_type("unfilterable")] Texture2D<float> exact;     //# exact: filterable: false
[wgpu::sample_type("filterable")] Texture2D fetched;            //# fetched: filterable: true
[wgpu::sample_type("depth")] Texture2D<float> depths;           //# depths: Depth
Texture2D pixels;                                               //# pixels: filterable: false
Texture2D unused;                                               //# unused: filterable: true
SamplerState inferred;                                          //# inferred: NonFiltering
[wgpu::sampler("non_filtering")] SamplerState nearest;          //# nearest: NonFiltering
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    result[0] = exact.SampleLevel(inferred, 0.4, 0) + pixels.SampleLevel(nearest, 0.7, 0).x
        + fetched.Load(0).x + depths.Load(0);                   //= 3.0
}
