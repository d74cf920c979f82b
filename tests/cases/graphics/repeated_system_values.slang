// An input may be asked for twice, and `SV_InstanceID` passes from stage to stage like any other value.
//@ skip interpreter: it draws
struct Corner { float4 position : SV_Position; uint instance : SV_InstanceID; }

[shader("vertex")]
Corner place(uint vertex : SV_VertexID, uint again : SV_VertexID, uint instance : SV_InstanceID)
{
    return { float4(vertex == 1 ? 3 : -1, again == 2 ? 3 : -1, 0, 1), instance + 7 };
}

[shader("fragment")]
float4 shade(Corner corner, float4 position : SV_Position, uint unread : SV_RenderTargetArrayIndex) : SV_Target
{
    return float4(corner.position.x, position.x, corner.instance, 0);       //= shade.0: 0.5 0.5 7.0 0.0 1.5 1.5 7.0 0.0
}
