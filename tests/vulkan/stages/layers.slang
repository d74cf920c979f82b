// The first instance goes to the right viewport of layer 0, and the second to the left one of layer 1.
//% layers 2
//% viewports 2
//% size 2 1
//% instances 0 2

[shader("vertex")]
float4 place(uint id : SV_VertexID, uint instance : SV_InstanceID, out uint layer : SV_RenderTargetArrayIndex,
    out uint viewport : SV_ViewportArrayIndex) : SV_Position
{
    layer = instance;
    viewport = 1 - instance;
    return float4(id == 0 ? -1 : id == 1 ? 1 : 0, id == 2 ? 1 : -1, 0.5, 1);
}

[shader("fragment")]
uint4 shade(uint layer : SV_RenderTargetArrayIndex, uint viewport : SV_ViewportArrayIndex) : SV_Target
{
    return uint4(layer, viewport, 0, 7);            //= shade.0: 4*0  0 1 0 7  1 0 0 7  4*0
}
