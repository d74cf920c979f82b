// lavapipe has none of these.
//@ valid
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1); }

[shader("vertex")]
float4 place(uint id : SV_VertexID, out uint rate : SV_ShadingRate) : SV_Position { rate = 5; return cover(id); }

[shader("fragment")]
uint4 shade(uint rate : SV_ShadingRate, bool isCovered : SV_InnerCoverage, uint2 size : SV_FragSize, uint count : SV_FragInvocationCount) : SV_Target
{
    if (rate == 0)
        abort("a rate of %u", rate);
    return uint4(rate + count, isCovered, size);
}

[shader("fragment")]
float4 corners(float4 color : COLOR) : SV_Target { return GetAttributeAtVertex(color, 1) - GetAttributeAtVertex(color, 2); }
