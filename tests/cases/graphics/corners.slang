//@ skip naga-msl: it needs a later version of Metal
//@ skip interpreter: it draws
//@ rare-features
struct Corner { float4 position : SV_Position; nointerpolation float3 color : COLOR; pervertex float shine : SHINE; }

[shader("vertex")]
Corner place(uint corner : SV_VertexID)
{
    return { float4(float2(corner & 1, corner >> 1) * 4 - 1, 0, 1), float3(corner, 1, 0), 10 * corner };
}

[shader("fragment")]
float4 shade(Corner it, float3 weights : SV_Barycentrics) : SV_Target   //# shade: PerVertexInputs Barycentrics
{
    float3 sum = it.color;
    for (uint corner = 0; corner < 3; corner++) sum += GetAttributeAtVertex(it.color, corner) * weights[corner];
    return float4(GetAttributeAtVertex(it.shine, 2), sum.y, GetAttributeAtVertex(it.color, 1).x, 1);
    //= shade.0: 20.0 2.0 1.0 1.0
}
