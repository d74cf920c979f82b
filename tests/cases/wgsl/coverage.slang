//@ skip naga: it cannot read the sample mask
//@ skip interpreter: it draws
[shader("vertex")]
float4 place(uint i : SV_VertexID) : SV_Position { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }

[shader("fragment")]
uint shade(float4 at : SV_Position, uint covered : SV_Coverage, out uint kept : SV_Coverage) : SV_Target
{
    kept = uint(at.x) % 2;
    return covered + 4;                                 //= shade.0: 0 0 0 0  5 0 0 1  0 0 0 0  5 0 0 1
}
//@ skip vulkan: missing channels are not filled in
