Texture2D image;
Texture2DMS<float4> samples;
SamplerState smooth;
SamplerComparisonState nearer;
SubpassInput earlier;
struct Corner { float4 at : SV_Position; }

[shader("fragment")]
float4 shade(float2 uv) : SV_Target
{
    image.CalculateLevelOfDetail(smooth, uv);       //~ E0002 from `ddx` and `ddy`
    image.SampleCmpGrad(nearer, uv, 0.5, uv, uv);   //~ E0002 a bias or gradients
    samples.GetSamplePosition(0);                   //~ E0002 the positions of samples
    EvaluateAttributeAtCentroid(uv);                //~ E0002 mark the input `centroid`
    return earlier.SubpassLoad();                   //~ E0002 needs subpasses
}

[shader("geometry")] [maxvertexcount(1)]
void copy(point Corner corners[1], inout PointStream<Corner> stream) {}    //~ E0002 needs the geometry stage
