// The pull of all bodies on each.

static const uint bodies = 8192;
static const uint3 groups = uint3(bodies / 64, 1, 1);
static const uint outputLength = 4 * bodies;

/// Positions and masses.
StructuredBuffer<float4> input;
RWStructuredBuffer<float4> output;

[shader("compute")] [numthreads(64, 1, 1)]
void run(uint id : SV_DispatchThreadID)
{
    float3 position = input[id].xyz, pull = 0;
    for (uint i = 0; i < bodies; i++)
    {
        float4 other = input[i];
        float3 offset = other.xyz - position;
        float nearness = rsqrt(dot(offset, offset) + 0.01);
        pull += offset * (other.w * nearness * nearness * nearness);
    }
    output[id] = float4(pull / bodies, 0);
}
