// Linear blend skinning and morph targets, shared by a vertex and a compute shader.
//@ skip interpreter: it draws
static const uint MAX_JOINTS = 64;

struct Skeleton
{
    float3x4 joints[MAX_JOINTS];
    float morphWeights[4];

    float3x4 blend(uint4 indices, float4 weights)
    {
        float3x4 sum = 0;
        [ForceUnroll] for (int i = 0; i < 4; i++)
            sum += joints[indices[i]] * weights[i];
        return sum;
    }
}

struct Rest { float3 position : POSITION; uint4 joints : BLENDINDICES; float4 weights : BLENDWEIGHT; }

ConstantBuffer<Skeleton> skeleton;
//< skeleton: 1.0 0.0 0.0 _  0.0 1.0 0.0 _  0.0 0.0 1.0 _  10.0 0.0 0.0 _
//< skeleton: 2.0 0.0 0.0 _  0.0 2.0 0.0 _  0.0 0.0 2.0 _  0.0 20.0 0.0 _
//< skeleton: 992*0  0.5
StructuredBuffer<float3[4], ScalarDataLayout> morphs;       //< morphs: 0.0 0.0 2.0
StructuredBuffer<Rest, ScalarDataLayout> rests;             //< rests: 1.0 2.0 3.0  0 1 0 0  0.5 0.5 0.0 0.0
RWByteAddressBuffer posed;                                  //= posed: 6.5 13.0 6.0

float3 pose(Rest rest, uint index)
{
    for (int target = 0; target < 4; target++)
        rest.position += morphs[index][target] * skeleton.morphWeights[target];
    return mul(skeleton.blend(rest.joints, rest.weights), float4(rest.position, 1));
}

[shader("vertex")]
float4 place(Rest rest, uint index : SV_VertexID, uniform float4x4 viewProjection) : SV_Position
{
    return mul(viewProjection, float4(pose(rest, index), 1));
}

[shader("compute")] [numthreads(64, 1, 1)]
void bake(uint index : SV_DispatchThreadID)
{
    if (index < rests.getCount())
        posed.Store3(12 * index, asuint(pose(rests[index], index)));
}
