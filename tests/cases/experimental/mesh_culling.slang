// It is not drawn, since lavapipe's code generator aborts on a store to this output.
//@ valid
//@ skip naga: it cannot read mesh shaders
struct Vertex { float4 at : SV_Position; }
struct Face { bool isCulled : SV_CullPrimitive; }

[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void build(uint i : SV_GroupIndex, uint group : SV_GroupID, OutputVertices<Vertex, 3> vertices, OutputIndices<uint3, 1> triangles, OutputPrimitives<Face, 1> faces)
{
    SetMeshOutputCounts(3, 1);
    vertices[i].at = float4(i & 1, i >> 1, 0, 1);
    if (i == 0)
    {
        triangles[0] = uint3(0, 1, 2);
        faces[0].isCulled = group == 1;
    }
}

[shader("fragment")]
float4 shade() : SV_Target { return 1; }
