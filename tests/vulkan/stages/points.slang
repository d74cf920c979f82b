//% topology 0
//% vertices 0 2

// The second point is culled.
[shader("vertex")]
float4 place(uint id : SV_VertexID, out float size : SV_PointSize, out float cull : SV_CullDistance) : SV_Position
{
    size = 2;
    cull = id == 0 ? 1 : -1;
    return float4(id - 0.5, 0, 0.5, 1);
}

[shader("fragment")]
float4 shade(float2 within : SV_PointCoord, out uint stencil : SV_StencilRef, out float depth : SV_DepthGreaterEqual) : SV_Target
{
    stencil = uint(within.x * 8);                   //= shade.stencil: 0x0602
    depth = 0.75;                                   //= shade.depth: 0.75 0.75 0.0 0.0
    return float4(within, 0, 1);                    //= shade.0: 0.25 0.5 0.0 1.0  0.75 0.5 0.0 1.0  8*0.0
}
