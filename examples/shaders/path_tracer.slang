// A path tracer for spheres. Each sphere's material is an interface value that the host supplies.

static const int maxBounces = 8;

/// The PCG generator.
struct Random {
    uint state;

    /// Uniform in [0, 1).
    [mutating] float next() {
        state = state * 747796405u + 2891336453u;
        uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
        return float(((word >> 22) ^ word) >> 8) / (1 << 24);
    }

    [mutating] float3 direction() {
        float z = 2 * next() - 1, angle = 2 * float.getPi() * next();
        return float3(sqrt(1 - z * z) * float2(cos(angle), sin(angle)), z);
    }
}

struct Hit {
    float3 position;
    /// Faces the ray.
    float3 normal;
    bool entering;
    uint sphere;
}

struct Bounce { float3 direction; float3 tint; }

[anyValueSize(32)]
interface IMaterial {
    /// Where a ray goes on, unless it is absorbed.
    Optional<Bounce> scatter(float3 incoming, Hit hit, inout Random random);
    float3 emission() { return 0; }
}

struct Matte : IMaterial {
    float3 color;

    Optional<Bounce> scatter(float3 incoming, Hit hit, inout Random random) {
        return Bounce(normalize(hit.normal + 0.999 * random.direction()), color);
    }
}

struct Tiles : IMaterial {
    Matte even;
    Matte odd;

    Optional<Bounce> scatter(float3 incoming, Hit hit, inout Random random) {
        int2 tile = int2(floor(hit.position.xz));
        Matte matte = even;
        if (((tile.x + tile.y) & 1) != 0) matte = odd;
        return matte.scatter(incoming, hit, random);
    }
}

struct Metal : IMaterial {
    float3 color;
    float roughness;

    Optional<Bounce> scatter(float3 incoming, Hit hit, inout Random random) {
        float3 direction = reflect(incoming, hit.normal) + roughness * random.direction();
        if (dot(direction, hit.normal) <= 0) return none;
        return Bounce(normalize(direction), color);
    }
}

struct Glass : IMaterial {
    float index;

    Optional<Bounce> scatter(float3 incoming, Hit hit, inout Random random) {
        float3 refracted = refract(incoming, hit.normal, hit.entering ? 1 / index : index);
        // Schlick's approximation of the share that is reflected.
        float headOn = (1 - index) / (1 + index), grazing = saturate(1 + dot(incoming, hit.normal));
        float reflectance = lerp(headOn * headOn, 1, pow(grazing, 5));
        bool reflects = all(refracted == 0) || random.next() < reflectance;
        return Bounce(reflects ? reflect(incoming, hit.normal) : refracted, float3(1));
    }
}

struct Lamp : IMaterial {
    float3 radiance;

    Optional<Bounce> scatter(float3 incoming, Hit hit, inout Random random) { return none; }
    override float3 emission() { return radiance; }
}

struct Sphere { float3 center; float radius; IMaterial material; }

struct Scene {
    uint2 size;
    float3 eye;
    float3 target;
    float3 horizon;
    float3 zenith;
}

ConstantBuffer<Scene> scene;
StructuredBuffer<Sphere> spheres;
/// For each pixel, the sum of its samples, and in `w` their number.
RWStructuredBuffer<float4> sums;
RWStructuredBuffer<uint> pixels;

Optional<Hit> firstHit(float3 origin, float3 direction) {
    Optional<Hit> first = none;
    float nearest = 1e9;
    for (uint at = 0; at < spheres.getCount(); at++) {
        float3 toCenter = spheres[at].center - origin;
        float radius = spheres[at].radius, middle = dot(toCenter, direction);
        float squared = radius * radius - dot(toCenter, toCenter) + middle * middle;
        if (squared < 0) continue;

        bool entering = middle - sqrt(squared) > 0.002;
        float distance = middle + (entering ? -1 : 1) * sqrt(squared);
        if (distance <= 0.002 || distance >= nearest) continue;
        nearest = distance;
        float3 outward = normalize(distance * direction - toCenter);
        first = Hit(origin + distance * direction, entering ? outward : -outward, entering, at);
    }
    return first;
}

float3 radiance(float3 origin, float3 direction, inout Random random) {
    float3 light = 0, tint = 1;
    for (int depth = 0; depth < maxBounces; depth++) {
        let hit = firstHit(origin, direction);
        if (hit == none) return light + tint * lerp(scene.horizon, scene.zenith, saturate(2 * direction.y));

        IMaterial material = spheres[hit.value.sphere].material;
        light += tint * material.emission();
        if (let bounce = material.scatter(direction, hit.value, random)) {
            origin = hit.value.position + 0.001 * sign(dot(bounce.direction, hit.value.normal)) * hit.value.normal;
            direction = bounce.direction;
            tint *= bounce.tint;
        } else {
            break;
        }
    }
    return light;
}

/// Adds samples to every pixel.
[shader("compute")] [numthreads(8, 8, 1)]
void trace(uint3 id : SV_DispatchThreadID, uniform uint samples) {
    if (any(id.xy >= scene.size)) return;
    uint at = id.y * scene.size.x + id.x;
    float4 sum = sums[at];
    Random random = { at * 2654435761u + uint(sum.w) * 805459861u };

    float3 forward = normalize(scene.target - scene.eye);
    float3 right = normalize(cross(forward, float3(0, 1, 0))), down = cross(forward, right);
    for (uint i = 0; i < samples; i++) {
        float2 pixel = float2(id.xy) + float2(random.next(), random.next());
        float2 film = 0.45 * (pixel - 0.5 * float2(scene.size)) / scene.size.y;
        sum += float4(radiance(scene.eye, normalize(forward + film.x * right + film.y * down), random), 1);
    }
    sums[at] = sum;
}

/// Turns the sums into sRGB pixels.
[shader("compute")] [numthreads(64, 1, 1)]
void develop(uint3 id : SV_DispatchThreadID) {
    if (id.x >= pixels.getCount()) return;
    float3 mean = sums[id.x].rgb / sums[id.x].w;
    pixels[id.x] = packUnorm4x8(float4(pow(saturate(mean), 1 / 2.2), 1));
}
