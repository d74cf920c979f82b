// A file may hold stages and calls that wgpu lacks, beside the entry points that are asked for.
//@ entry place vertex
//@ valid
struct Corner { float4 at : SV_Position; [[vk::builtin("PointSize")]] float size : PSIZE; }    //~ W0600 SV_PointSize
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }
[[vk::input_attachment_index(0)]] SubpassInput earlier;

[RootSignature("CBV(b0)")] [shader("vertex")]
Corner place(float4 at) { return { at, 4 }; }

Factors divide(InputPatch<Corner, 3> patch) { return { { 1, 1, 1 }, patch[0].size }; }

[shader("hull")] [domain("tri")] [outputcontrolpoints(3)] [patchconstantfunc("divide")]
Corner control(InputPatch<Corner, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

[shader("geometry")] [maxvertexcount(3)]
void copy(triangle Corner corners[3], inout TriangleStream<Corner> stream)
{
    for (int i = 0; i < 3; i++) { stream.Append(corners[i]); }
    stream.RestartStrip();
}

[shader("fragment")]
float4 shade() : SV_Target { printf("%d", 1); return earlier.SubpassLoad(); }
