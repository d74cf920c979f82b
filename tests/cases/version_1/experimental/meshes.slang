// The types and functions of mesh and task shaders.
//@ skip naga: it cannot read mesh shaders
//@ skip interpreter: it draws
struct Payload { float shade; }
groupshared Payload given;

[shader("amplification")] [numthreads(1, 1, 1)]
void choose() { given.shade = 0.5; DispatchMesh(1, 1, 1, given); }

struct Corner { float4 at : SV_Position; }
struct Face { float value; }

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("triangle")]
void build(in payload Payload taken, OutputIndices<uint3, 1> triangles, OutputVertices<Corner, 3> corners, OutputPrimitives<Face, 1> faces)
{
    SetMeshOutputCounts(3, 1);
    for (uint i = 0; i < 3; i++)
        corners[i] = { float4(float2(i & 1, i >> 1) * 4 - 1, 0, 1) };
    triangles[0] = uint3(0, 1, 2);
    faces[0] = { taken.shade + 2 };
}

[shader("fragment")]
float4 shade([wgpu::per_primitive] float value) : SV_Target { return value; }   //= shade.0: 16*2.5
