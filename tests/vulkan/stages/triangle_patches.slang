// All five stages of a draw together. The geometry shader counts the triangles.
RWStructuredBuffer<Atomic<uint>> count;         //= count: 13

struct Vertex { float4 position : SV_Position; }
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }

float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1); }

[shader("vertex")]
float4 place(uint id : SV_VertexID) : SV_Position { return cover(id); }

Factors three() { return { { 3, 3, 3 }, 3 }; }

[shader("hull")] [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
[outputcontrolpoints(3)] [patchconstantfunc("three")]
Vertex keep(InputPatch<Vertex, 3> input, uint id : SV_OutputControlPointID) { return input[id]; }

[shader("domain")] [domain("tri")]
Vertex mix(float3 weights : SV_DomainLocation, const OutputPatch<Vertex, 3> patch)
{
    return { weights.x * patch[0].position + weights.y * patch[1].position + weights.z * patch[2].position };
}

[shader("geometry")] [maxvertexcount(3)]
void tally(triangle Vertex corners[3], inout TriangleStream<Vertex> stream)
{
    count[0].increment();
    for (int i = 0; i < 3; i++)
        stream.Append(corners[i]);
}

[shader("fragment")]
float4 shade() : SV_Target { return 1; }        //= shade.0: 16*1.0
