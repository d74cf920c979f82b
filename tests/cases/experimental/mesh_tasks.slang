// The task shader keeps the pixels that are wanted, and each gets a group that draws a line over it.
//@ skip naga: it cannot read mesh shaders
//@ skip interpreter: it draws
StructuredBuffer<uint> wanted;                          //< wanted: 1 1 0 1

struct Kept { uint pixels[4]; float shade; }
groupshared Kept kept;
groupshared uint count;

void start(uint groups) { DispatchMesh(groups, 1, 1, kept); }

[shader("amplification")] [numthreads(4, 1, 1)]
void choose(uint i : SV_GroupIndex)
{
    if (i == 0)
    {
        count = 0;
        kept.shade = 0.5;
    }
    GroupMemoryBarrierWithGroupSync();
    if (wanted[i] != 0)
    {
        uint place;
        InterlockedAdd(count, 1, place);
        kept.pixels[place] = i;
    }
    GroupMemoryBarrierWithGroupSync();
    start(count);
}

struct End { float4 at : SV_Position; }
struct Line { float value; uint id : SV_PrimitiveID; }

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void build(uint group : SV_GroupID, in payload Kept given, out indices uint2 lines[1], out vertices End ends[2], out primitives Line values[1])
{
    SetMeshOutputCounts(2, 1);
    let pixel = given.pixels[group];
    End both[2] = { { float4(pixel * 0.5 - 1, 0, 0, 1) }, { float4(pixel * 0.5 - 0.5, 0, 0, 1) } };
    ends = both;
    lines[0] = uint2(0, 1);
    values[0] = { given.shade + pixel, 40 + pixel };
}

[shader("fragment")]
float2 shade([wgpu::per_primitive] float value, uint id : SV_PrimitiveID) : SV_Target
{
    return float2(value, id);   //= shade.0: 0.5 40.0 0.0 1.0  1.5 41.0 0.0 1.0  0.0 0.0 0.0 0.0  3.5 43.0 0.0 1.0
}
//@ skip vulkan: missing channels are not filled in
