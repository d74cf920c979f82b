// Clustered forward shading: lights are binned into a frustum's cells, and each fragment reads its cell.

static const uint3 grid = uint3(16, 9, 24);
static const uint lightsPerCell = 64;
static const float pi = 3.14159265;

enum LightKind : uint { Bulb, Spot, Tube }

struct Light
{
    float3 position;
    float range;
    float3 color;
    LightKind kind;
    float3 axis;
    float inner;
    float outer;
};

struct Box
{
    float3 low;
    float3 high;

    property float3 centre { get { return (low + high) / 2; } }

    [mutating] void include(float3 position)
    {
        low = min(low, position);
        high = max(high, position);
    }

    bool touchesSphere(float3 middle, float radius)
    {
        let gap = middle - clamp(middle, low, high);
        return dot(gap, gap) <= radius * radius;
    }
};

struct View
{
    float4x4 worldToEye;
    float4x4 eyeToClip;
    float4x4 clipToEye;
    float2 size;
    float nearest;
    float farthest;
    float3 ambient;
    uint lightCount;

    float sliceDepth(uint slice)
    {
        return nearest * pow(farthest / nearest, float(slice) / grid.z);
    }

    uint cellAt(float2 pixel, float depth)
    {
        let slice = uint(max(log2(depth / nearest) / log2(farthest / nearest) * grid.z, 0));
        let cell = min(uint3(uint2(pixel / size * grid.xy), slice), grid - 1);
        return cell.x + grid.x * (cell.y + grid.y * cell.z);
    }

    /// The point at this depth on the ray through a place on the screen.
    float3 unproject(float2 uv, float depth)
    {
        let eye = mul(clipToEye, float4(uv.x * 2 - 1, 1 - uv.y * 2, 1, 1));
        return eye.xyz * (depth / -eye.z);
    }
};

struct Look
{
    Texture2D<float4> baseColor;
    Texture2D<float4> normals;
    Texture2D<float4> finish;
    SamplerState repeating;
    float4 tint;
    float coat;
    float sheen;
    float cutoff;
};

ConstantBuffer<View> view;
StructuredBuffer<Light> lights;
StructuredBuffer<float4x4> placements;
RWStructuredBuffer<uint> countsOut;
RWStructuredBuffer<uint> indicesOut;
StructuredBuffer<uint> counts;
StructuredBuffer<uint> indices;
ParameterBlock<Look> look;

groupshared uint found;
groupshared Box cellBounds;

bool coneTouches(Light light, float3 middle, float radius)
{
    let offset = middle - light.position;
    let along = dot(offset, light.axis);
    let across = sqrt(max(dot(offset, offset) - along * along, 0));
    let sine = sqrt(1 - light.outer * light.outer);
    return light.outer * across - along * sine <= radius && along >= -radius;
}

bool reaches(Light light, Box box)
{
    switch (light.kind)
    {
    case LightKind.Spot:
        if (!coneTouches(light, box.centre, distance(box.centre, box.high)))
            return false;
    case LightKind.Bulb:
        return box.touchesSphere(light.position, light.range);
    default:
        return box.touchesSphere(light.position, light.range + length(light.axis));
    }
}

[shader("compute")] [numthreads(64, 1, 1)]
void binLights(uint3 cell : SV_GroupID, uint lane : SV_GroupIndex)
{
    if (lane == 0)
    {
        Box box = { float3(1e30), float3(-1e30) };
        for (uint corner = 0; corner < 8; corner++)
        {
            let at = cell + uint3(corner & 1, corner >> 1 & 1, corner >> 2);
            box.include(view.unproject(float2(at.xy) / grid.xy, view.sliceDepth(at.z)));
        }
        cellBounds = box;
        found = 0;
    }
    GroupMemoryBarrierWithGroupSync();

    let index = cell.x + grid.x * (cell.y + grid.y * cell.z);
    for (uint candidate = lane; candidate < view.lightCount; candidate += 64)
    {
        if (!reaches(lights[candidate], cellBounds))
            continue;
        uint slot;
        InterlockedAdd(found, 1, slot);
        if (slot < lightsPerCell)
            indicesOut[index * lightsPerCell + slot] = candidate;
    }
    GroupMemoryBarrierWithGroupSync();
    if (lane == 0)
        countsOut[index] = min(found, lightsPerCell);
}

struct Angles
{
    float toLight;
    float toEye;
    float toHalf;
    float eyeToHalf;

    __init(float3 normal, float3 light, float3 eye)
    {
        let halfway = normalize(light + eye);
        toLight = saturate(dot(normal, light));
        toEye = max(dot(normal, eye), 1e-4);
        toHalf = saturate(dot(normal, halfway));
        eyeToHalf = saturate(dot(eye, halfway));
    }
};

interface ILobe
{
    float3 scatter(Angles angles);
    /// The share of light that reaches the lobes below.
    float3 passes(Angles angles) { return float3(1); }
}

float3 fresnel(float3 facing, float cosine)
{
    return lerp(facing, float3(1), pow(1 - cosine, 5));
}

struct Diffuse : ILobe
{
    float3 albedo;

    float3 scatter(Angles angles) { return albedo / pi; }
}

struct Gloss : ILobe
{
    float3 facing;
    float roughness;

    float3 scatter(Angles angles)
    {
        let alpha = pow(max(roughness, 0.04), 4);
        let spread = angles.toHalf * angles.toHalf * (alpha - 1) + 1;
        let seen = angles.toLight * sqrt(lerp(angles.toEye * angles.toEye, 1.0, alpha));
        let lit = angles.toEye * sqrt(lerp(angles.toLight * angles.toLight, 1.0, alpha));
        return fresnel(facing, angles.eyeToHalf) * alpha / (2 * pi * spread * spread * max(seen + lit, 1e-5));
    }

    override float3 passes(Angles angles) { return 1 - fresnel(facing, angles.eyeToHalf); }
}

struct Sheen : ILobe
{
    float strength;

    float3 scatter(Angles angles)
    {
        let grazing = pow(1 - angles.toHalf * angles.toHalf, 2);
        let visible = 4 * (angles.toLight + angles.toEye - angles.toLight * angles.toEye);
        return float3(strength * 3 * grazing / (pi * visible));
    }
}

struct Over<Top : ILobe, Bottom : ILobe> : ILobe
{
    Top top;
    Bottom bottom;

    float3 scatter(Angles angles) { return top.scatter(angles) + top.passes(angles) * bottom.scatter(angles); }
    override float3 passes(Angles angles) { return top.passes(angles) * bottom.passes(angles); }
}

Over<A, B> over<A : ILobe, B : ILobe>(A top, B bottom)
{
    return Over<A, B>(top, bottom);
}

struct Incoming
{
    float3 direction;
    float3 radiance;
};

Optional<Incoming> arriving(Light light, float3 position)
{
    var source = light.position;
    if (light.kind == LightKind.Tube)
        source += light.axis * clamp(dot(position - source, light.axis) / dot(light.axis, light.axis), -1.0, 1.0);
    let offset = source - position;
    let squared = dot(offset, offset);
    let window = saturate(1 - pow(squared / (light.range * light.range), 2));
    var strength = window * window / (squared + 0.01);
    let direction = offset * rsqrt(squared);
    if (light.kind == LightKind.Spot)
        strength *= smoothstep(light.outer, light.inner, dot(-direction, light.axis));
    if (strength <= 0)
        return none;
    return Incoming(direction, light.color * strength);
}

float3 illuminate<L : ILobe>(L lobe, float3 position, float3 normal, uint cell)
{
    let eye = normalize(-position);
    var sum = float3(0);
    for (uint slot = 0; slot < counts[cell]; slot++)
    {
        if (let incoming = arriving(lights[indices[cell * lightsPerCell + slot]], position))
        {
            let angles = Angles(normal, incoming.direction, eye);
            sum += lobe.scatter(angles) * incoming.radiance * angles.toLight;
        }
    }
    return sum;
}

struct Corner
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 uv : TEXCOORD;
};

struct Fragment
{
    float4 clip : SV_Position;
    Corner surface;
};

[shader("vertex")]
Fragment placeMesh(Corner corner, uint instance : SV_InstanceID)
{
    let toEye = mul(view.worldToEye, placements[instance]);
    Fragment result;
    result.surface.position = mul(toEye, float4(corner.position, 1)).xyz;
    result.surface.normal = mul((float3x3)toEye, corner.normal);
    result.surface.tangent = float4(mul((float3x3)toEye, corner.tangent.xyz), corner.tangent.w);
    result.surface.uv = corner.uv;
    result.clip = mul(view.eyeToClip, float4(result.surface.position, 1));
    return result;
}

float3 bumped(Corner surface, bool isFront)
{
    let normal = normalize(isFront ? surface.normal : -surface.normal);
    let tangent = normalize(surface.tangent.xyz - normal * dot(normal, surface.tangent.xyz));
    let frame = float3x3(tangent, cross(normal, tangent) * surface.tangent.w, normal);
    return normalize(mul(look.normals.Sample(look.repeating, surface.uv).xyz * 2 - 1, frame));
}

[shader("fragment")]
float4 shadeMesh(Fragment fragment, bool isFront : SV_IsFrontFace) : SV_Target
{
    let surface = fragment.surface;
    let base = look.tint * look.baseColor.Sample(look.repeating, surface.uv);
    let finish = look.finish.Sample(look.repeating, surface.uv);
    let normal = bumped(surface, isFront);
    if (base.a < look.cutoff)
        discard;

    let body = over(Gloss(lerp(float3(0.04), base.rgb, finish.b), finish.g), Diffuse(base.rgb * (1 - finish.b)));
    let cell = view.cellAt(fragment.clip.xy, -surface.position.z);
    var color = view.ambient * base.rgb * finish.r;
    if (look.coat > 0)
        color += illuminate(over(Gloss(float3(0.04 * look.coat), 0.1), body), surface.position, normal, cell);
    else
        color += illuminate(over(Sheen(look.sheen), body), surface.position, normal, cell);
    return float4(color, base.a);
}
