// Spheres of two materials under a sky, with several bounces for each of a pixel's samples.

static const uint size = 256;
static const uint samples = 8;
static const uint bounces = 6;
static const uint spheres = 24;
static const uint3 groups = uint3(size / 8, size / 8, 1);
static const uint outputLength = 4 * size * size;

/// Two for each sphere: its place and size, then its colour and kind.
StructuredBuffer<float4> input;
RWStructuredBuffer<float4> output;

struct Random
{
    uint state;

    [mutating] float next()
    {
        state = state * 747796405 + 2891336453u;
        let word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
        return float((word >> 22 ^ word) >> 8) / 16777216;
    }

    [mutating] float3 direction()
    {
        let z = 2 * next() - 1;
        let angle = 6.2831853 * next();
        return float3(sqrt(1 - z * z) * float2(cos(angle), sin(angle)), z);
    }
}

struct Ray { float3 origin; float3 direction; }
struct Hit { float distance; float3 normal; float4 paint; }

interface IMaterial { float3 scatter(float3 incoming, float3 normal, inout Random random); }

struct Matte : IMaterial
{
    float3 scatter(float3 incoming, float3 normal, inout Random random) { return normal + 0.99 * random.direction(); }
}

struct Metal : IMaterial
{
    float fuzz;
    float3 scatter(float3 incoming, float3 normal, inout Random random) { return reflect(incoming, normal) + fuzz * random.direction(); }
}

Ray bounce<M : IMaterial>(M material, Ray ray, Hit hit, inout Random random)
{
    let at = ray.origin + hit.distance * ray.direction;
    return { at + 0.001 * hit.normal, normalize(material.scatter(ray.direction, hit.normal, random)) };
}

bool intersect(Ray ray, out Hit hit)
{
    hit = { 1e9, float3(0), float4(0) };
    for (uint i = 0; i < spheres; i++)
    {
        let sphere = input[2 * i] * float4(6, 6, 3, 0.6) + float4(-3, -3, 4, 0.4);
        let offset = ray.origin - sphere.xyz;
        let along = dot(offset, ray.direction);
        let square = along * along - dot(offset, offset) + sphere.w * sphere.w;
        if (square < 0)
            continue;
        let distance = -along - sqrt(square);
        if (distance > 0 && distance < hit.distance)
            hit = { distance, (offset + distance * ray.direction) / sphere.w, input[2 * i + 1] };
    }
    return hit.distance < 1e9;
}

float3 trace(Ray ray, inout Random random)
{
    float3 carried = 1;
    for (uint i = 0; i < bounces; i++)
    {
        Hit hit;
        if (!intersect(ray, hit))
            return carried * lerp(float3(1), float3(0.4, 0.6, 1), ray.direction.y * 0.5 + 0.5);
        carried *= hit.paint.rgb;
        if (hit.paint.a < 0.5)
            ray = bounce(Matte(), ray, hit, random);
        else
            ray = bounce(Metal(hit.paint.a - 0.5), ray, hit, random);
    }
    return 0;
}

[shader("compute")] [numthreads(8, 8, 1)]
void run(uint2 id : SV_DispatchThreadID)
{
    Random random = { id.y * size + id.x };
    float3 sum = 0;
    for (uint i = 0; i < samples; i++)
    {
        let x = random.next();
        let at = (float2(id) + float2(x, random.next())) / size - 0.5;
        sum += trace(Ray(float3(0), normalize(float3(at, 1))), random);
    }
    output[id.y * size + id.x] = float4(sum / samples, 1);
}
