// A resource that the profile lacks still takes the number that slangc gives it.
FeedbackTexture2DArray<SAMPLER_FEEDBACK_MIN_MIP> wanted;
RasterizerOrderedBuffer<uint> counts;
RWTexture2DMSArray<float4> layers;
RWTexture2DMS<float4> samples;
RasterizerOrderedTexture2D<float4> ordered;
RasterizerOrderedByteAddressBuffer bytes;
TextureBuffer<float4> constants;
[[vk::shader_record]] ConstantBuffer<float4> record;
StructuredBuffer<float> endless[];
RasterizerOrderedTexture2D<uint> placed : register(u0, space1);
RWStructuredBuffer<int> sink;                           //# sink: 0.8

[shader("compute")] [numthreads(1, 1, 1)]
void main() { sink[0] = 7; }                            //= sink: 7
