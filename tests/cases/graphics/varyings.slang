//@ skip interpreter: it draws
struct Corner
{
    float2 at : POSITION;                   //# place.in.at: @0 float2
    uint serial : SV_VertexID;
    float2x3 columns : TRANSFORM;           //# place.in.columns: @3 float2
    uint16_t kind : KIND;                   //# place.in.kind: @4 uint1
}
//< vertices: -1.0 -1.0  1.0 4.0 2.0 5.0 3.0 6.0  7
//< vertices:  3.0 -1.0  1.0 4.0 2.0 5.0 3.0 6.0  8
//< vertices: -1.0  3.0  1.0 4.0 2.0 5.0 3.0 6.0  9

struct Passed
{
    float4 position : SV_Position;
    noperspective half across : ACROSS;     //# place.out.across: @1 float1 Linear
    float2x3 rows : ROWS;                   //# shade.in.rows: @3 float3
    bool isFirst : FIRST;                   //# place.out.isFirst: @5 uint1 Flat
    centroid float steps[2] : STEPS;        //# shade.in.steps: @7 Centroid
    float size : SV_PointSize;              //~ W0600
}

[shader("vertex")]
Passed place(Corner corner, out nointerpolation uint kind : KIND)
{
    kind = corner.kind;
    return { float4(corner.at, 0.25, 1), half(corner.at.x), corner.columns, corner.serial == 0, { 10, 20 }, 1 };
}

struct Targets { int2 second : SV_Target2; float4 first : SV_Target0; }

[shader("fragment")]
Targets shade(uint kind : KIND, Passed passed, bool isFront : SV_IsFrontFace, out float depth : SV_Depth)
{
    depth = passed.position.z * passed.position.x;      //= shade.depth: 0.125 0.375 0.625 0.875
    return { int2(kind, passed.isFirst && isFront), float4(passed.across, passed.rows[1].xz, passed.steps[1]) };
}
//= shade.0: -0.75 4.0 6.0 20.0  -0.25 4.0 6.0 20.0  0.25 4.0 6.0 20.0  0.75 4.0 6.0 20.0
//= shade.2: 7 1 0 1
//@ skip vulkan: missing channels are not filled in
