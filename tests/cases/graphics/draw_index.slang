//@ skip naga: it refuses the capability, so wgpu gets WGSL
//@ skip interpreter: it draws
[shader("vertex")]
float4 place(uint corner : SV_VertexID, uint draw : SV_DrawIndex) : SV_Position  //# place: DrawIndex
{
    return float4(float2(corner & 1, corner >> 1) * 4 - 1, draw + 0.5, 1);
}

[shader("fragment")]
float4 shade(float4 at : SV_Position) : SV_Target { return at.z; }    //= shade.0: 16*0.5
