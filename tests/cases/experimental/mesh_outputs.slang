// Each group covers two pixels, with a triangle for each.
//@ groups 2 1 1
//@ skip naga: it cannot read mesh shaders
//@ skip interpreter: it draws
struct Vertex { float4 at : SV_Position; nointerpolation float weights[2]; half2 fine; }
struct Face { uint number; }
static const float2 CORNERS[3] = { float2(0, -3), float2(0.5, 0), float2(0, 3) };

void write(OutputVertices<Vertex, 6> vertices, uint i, uint pixel)
{
    vertices[i].at = float4(CORNERS[i % 3] + float2(pixel * 0.5 - 1, 0), 0, 1);
    vertices[i].weights[pixel % 2] = 10 + pixel;
    vertices[i].weights[1 - pixel % 2] = 0;
    vertices[i].fine.x = 0.5h;
    vertices[i].fine.y = half(pixel);
}

void count(out Face face, uint pixel)
{
    face.number = 0;
    for (uint i = 0; i < pixel; i++) face.number += 7;
}

[shader("mesh")] [numthreads(6, 1, 1)] [outputtopology("triangle")]
void build(                                             //# build: MeshShader
    uint i : SV_GroupIndex,
    uint group : SV_GroupID,
    OutputVertices<Vertex, 6> vertices,
    OutputIndices<uint3, 2> triangles,
    OutputPrimitives<Face, 2> faces)
{
    SetMeshOutputCounts(6, 2);
    write(vertices, i, 2 * group + i / 3);
    if (i >= 2)
        return;
    triangles[i] = 3 * i + uint3(0, 1, 2);
    count(faces[i], 2 * group + i);
}

[shader("fragment")]
float4 shade(Vertex vertex, Face face) : SV_Target      //# shade.in.number: @3 PerPrimitive
{
    return float4(vertex.weights[0], vertex.weights[1], vertex.fine.x + vertex.fine.y, face.number);
    //= shade.0: 10.0 0.0 0.5 0.0  0.0 11.0 1.5 7.0  12.0 0.0 2.5 14.0  0.0 13.0 3.5 21.0
}
