//@ skip interpreter: it draws
struct Clipped { float4 position : SV_Position; float left : SV_ClipDistance1; float right : SV_ClipDistance0; }

[shader("vertex")]
Clipped place(uint corner : SV_VertexID, int copy : SV_InstanceID)      //# place: ClipDistances
{
    let at = float2(corner & 1, corner >> 1) * 4 - 1;
    return { float4(at, copy, 1), at.x + 0.5, 0.5 - at.x };
}

[shader("fragment")]
float4 shade(Clipped it, uint primitive : SV_PrimitiveID) : SV_Target   //# shade: PrimitiveIndex
{
    return float4(it.position.x, primitive, 0, 1);  //= shade.0: 4*0.0  1.5 0.0 0.0 1.0  2.5 0.0 0.0 1.0  4*0.0
}

[shader("fragment")]
void blend(                                                             //# blend: DualSourceBlending
    [[vk::location(0), vk::index(0)]] out float4 color : SV_Target0,
    [[vk::location(0), vk::index(1)]] out float4 factor : SV_Target1)
{
    color = 0.5;
    factor = 0.25;      //= blend.0: 4*0.0 8*0.125
}

[shader("fragment")] [earlydepthstencil]
float4 early(uint sampleIndex : SV_SampleIndex) : SV_Target { return sampleIndex; }  //# early: EarlyDepthTest

[shader("vertex")]
float4 eyes(uint view : SV_ViewID) : SV_Position { return view; }       //# eyes: Multiview
