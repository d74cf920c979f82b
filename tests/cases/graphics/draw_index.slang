//@ skip naga: it refuses the capability, so wgpu gets WGSL
//@ skip interpreter: it draws
[shader("vertex")]
float4 place(uint corner : SV_VertexID, uint draw : SV_DrawIndex, out float tint : TINT) : SV_Position  //# place: DrawIndex
{
    tint = draw + 2;
    return float4(float2(corner & 1, corner >> 1) * 4 - 1, 0, 1);
}

[shader("fragment")]
float4 shade(float tint : TINT) : SV_Target { return tint; }    //= shade.0: 16*2.0
