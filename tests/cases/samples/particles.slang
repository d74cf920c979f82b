// Particles that a compute shader moves and a vertex shader turns into quads.
//@ skip interpreter: it draws
struct Particle
{
    float3 position;
    float life;
    float3 velocity;
    uint color;

    [mutating] void advance(float3 force, float seconds)
    {
        velocity += force * seconds;
        position += velocity * seconds;
        life -= seconds;
    }
}

struct DrawArguments { uint vertices; Atomic<uint> instances; uint firstVertex; uint firstInstance; }

RWStructuredBuffer<Particle> particles;     //< particles: 0.0 0.0 0.0 2.0 1.0 0.0 0.0 0  3*0.0 0.25 4*0
AppendStructuredBuffer<uint> dead;          //= dead: 1  //= dead.counter: 1
RWStructuredBuffer<Particle> survivors;     //= survivors: 0.5 -1.0 0.0 1.5 1.0 -2.0 0.0 0
RWStructuredBuffer<DrawArguments> draw;     //= draw: 0 1 0 0

[shader("compute")] [numthreads(64, 1, 1)]
void simulate(uint3 id : SV_DispatchThreadID, uniform float3 gravity, uniform float seconds)
{
    //< uniforms: 0.0 -4.0 0.0 0.5
    uint count, stride;
    particles.GetDimensions(count, stride);
    if (id.x >= count)
        return;
    particles[id.x].advance(gravity, seconds);
    if (particles[id.x].life > 0)
        survivors[draw[0].instances.increment()] = particles[id.x];
    else
        dead.Append(id.x);
}

cbuffer View { float4x4 view; float4x4 projection; float size; }
StructuredBuffer<Particle> drawn;
Texture2DArray frames;
DepthTexture2D sceneDepth;
SamplerState smooth;

struct Sprite { float4 position : SV_Position; float3 uv; nointerpolation float4 color; }

[shader("vertex")]
Sprite expand(uint corner : SV_VertexID, uint index : SV_InstanceID)
{
    const float2 corners[] = { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 0, 1 }, { 1, 0 }, { 1, 1 } };
    let particle = drawn[index];
    var at = mul(view, float4(particle.position, 1));
    at.xy += (corners[corner] - 0.5) * size;
    return { mul(projection, at), float3(corners[corner], frac(particle.life) * 8), unpackUnorm4x8ToFloat(particle.color) };
}

[shader("fragment")]
float4 shade(Sprite sprite) : SV_Target
{
    let softness = saturate((sceneDepth[uint2(sprite.position.xy)] - sprite.position.z) * 100);
    return frames.Sample(smooth, sprite.uv) * sprite.color * softness;
}
