// One step of a particle system: gravity between all pairs, a wind field, and two obstacles.

#define TILE 64

struct Particle
{
    float3 position;
    float mass;
    float3 velocity;
    uint colour;
}

struct Settings
{
    float4x4 windFrame;
    float step;
    float softening;
    float restitution;
}

ConstantBuffer<Settings> settings;
StructuredBuffer<Particle> before;
RWStructuredBuffer<Particle> after;
RWStructuredBuffer<uint> collisions;
groupshared float4 tile[TILE];

interface IObstacle
{
    float distanceTo(float3 p);
    float3 normalAt(float3 p);
}

struct Ball : IObstacle
{
    float3 centre;
    float radius;

    float distanceTo(float3 p) { return length(p - centre) - radius; }
    float3 normalAt(float3 p) { return normalize(p - centre); }
}

struct Floor : IObstacle
{
    float height;

    float distanceTo(float3 p) { return p.y - height; }
    float3 normalAt(float3 p) { return float3(0, 1, 0); }
}

void collide<T : IObstacle>(T obstacle, inout Particle particle)
{
    float depth = -obstacle.distanceTo(particle.position);
    if (depth <= 0.0)
        return;
    float3 normal = obstacle.normalAt(particle.position);
    particle.position += normal * depth;
    particle.velocity = reflect(particle.velocity, normal) * settings.restitution;
    InterlockedAdd(collisions[0], 1);
}

float3 wind(float3 p)
{
    float3 local = mul(settings.windFrame, float4(p, 1.0)).xyz;
    float3 sum = 0.0;
    [ForceUnroll] for (int octave = 1; octave <= 3; octave++)
        sum += sin(local.yzx * float(1 << octave)) / float(octave);
    return sum;
}

float3 gravity(float3 p, uint thread, uint count)
{
    float3 pull = 0.0;
    for (uint first = 0; first < count; first += TILE)
    {
        Particle other = before[min(first + thread, count - 1)];
        tile[thread] = float4(other.position, first + thread < count ? other.mass : 0.0);
        GroupMemoryBarrierWithGroupSync();
        for (uint i = 0; i < TILE; i++)
        {
            float3 offset = tile[i].xyz - p;
            float inverse = rsqrt(dot(offset, offset) + settings.softening);
            pull += offset * (tile[i].w * inverse * inverse * inverse);
        }
        GroupMemoryBarrierWithGroupSync();
    }
    return pull;
}

[shader("compute")] [numthreads(TILE, 1, 1)]
void advance(uint3 id : SV_DispatchThreadID, uint thread : SV_GroupIndex)
{
    uint count = before.getCount();
    Particle particle = before[min(id.x, count - 1)];
    particle.velocity += (gravity(particle.position, thread, count) + wind(particle.position)) * settings.step;
    particle.position += particle.velocity * settings.step;
    if (id.x >= count)
        return;
    collide(Ball(float3(0, 2, 0), 1.5), particle);
    collide(Floor(-4.0), particle);
    particle.colour = packUnorm4x8(lerp(float4(0, 0, 1, 1), float4(1, 1, 0, 1), saturate(length(particle.velocity))));
    after[id.x] = particle;
}
