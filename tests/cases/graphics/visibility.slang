//@ skip interpreter: it draws
ConstantBuffer<float4> zoom;                                //# zoom: Vertex  //< zoom: 1.0
RWStructuredBuffer<uint> hits;                              //# hits: Fragment  //= hits: 4
[wgpu::visibility("compute, vertex")] SamplerState spare;   //# spare: Compute Vertex

float factor() { return zoom.x; }

[shader("vertex")]
float4 place(uint corner : SV_VertexID, uniform float depth) : SV_Position      //# uniforms: Push depth@0
{
    return float4((float2(corner & 1, corner >> 1) * 4 - 1) * factor(), depth, 1);
}

[shader("fragment")]
void count(uniform uint step)                               //# uniforms: 0.3 Uniform step@0
{
    InterlockedAdd(hits[0], step + 1);
}
