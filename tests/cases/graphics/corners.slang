//@ skip interpreter: it draws
//@ valid
struct Corner { float4 position : SV_Position; nointerpolation float3 color : COLOR; }

[shader("fragment")]
float4 shade(                                                   //# shade: PerVertexInputs Barycentrics
    Corner it,
    float3 weights : SV_Barycentrics,
    pervertex float shine : SHINE) : SV_Target
{
    float3 sum = it.color;
    for (uint corner = 0; corner < 3; corner++)
        sum += GetAttributeAtVertex(it.color, corner) * weights[corner] * GetAttributeAtVertex(shine, corner);
    return float4(sum, 1);
}
