//@ skip interpreter: it draws
struct Instance { row_major float3x4 transform; float3 tint; }

StructuredBuffer<Instance> instances;
//< instances: 2.0 0 0 -1.0  0 2.0 0 -1.0  0 0 0 0.5  0.5 2.0 4.0 0
ConstantBuffer<float4x4> view;
//< view: 1.0 0 0 0  0 1.0 0 0  0 0 0.5 0  0 0 0 1.0
Sampler2D detail;
[[vk::push_constant]] ConstantBuffer<float2> bias;  //< bias: 10.0 20.0
[vk::constant_id(3)] const int steps = 3;           //# steps: id=3

struct Corner { float2 at : POSITION; uint kind : KIND; }
//< vertices: 0.0 0.0 5  2.0 0.0 5  0.0 2.0 5

struct Passed
{
    float4 position : SV_Position;
    float across : ACROSS;
    nointerpolation float3 tint : TINT;
    uint kind : KIND;
}

[shader("vertex")]
Passed place(Corner corner, uint instance : SV_InstanceID, uint serial : SV_VertexID)
{
    let own = instances[instance];
    let world = mul(own.transform, float4(corner.at, 0, 1));
    return { mul(view, float4(world, 1)), corner.at.x, own.tint, corner.kind + serial };
}

struct Targets { float4 color : SV_Target0; uint4 counts : SV_Target1; float depth : SV_Depth; }

[shader("fragment")]
Targets shade(Passed passed, bool isFront : SV_IsFrontFace)
{
    let texel = detail.Sample(float2(passed.across, 0.5));
    let slope = ddx(passed.across);
    uint sum = 0;
    for (int i = 0; i < steps; i++)
    {
        switch (i + uint(passed.position.x))
        {
        case 1: continue;
        case 2: sum += 100;
        default: sum += 1;
        }
    }
    if (passed.across > 0.75) discard;
    return { float4(texel.xy * passed.tint.xy + bias, slope, 1), uint4(passed.kind, isFront, sum, 0), passed.position.z * 2 };
}
//= shade.0: 10.0 23.0 0.25 1.0  10.5 23.0 0.25 1.0  11.0 23.0 0.25 1.0  4*0
//= shade.1: 5 1 102 0  5 1 102 0  5 1 103 0  4*0
//= shade.depth: 0.5 0.5 0.5 0.0
