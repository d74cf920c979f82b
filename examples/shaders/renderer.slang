// Lit and shadowed surfaces. The switches `SKINNED` and `CUTOUT` come from `#[permutations]`.

extern static const bool CUTOUT = false;

struct View { float4x4 cameraFromWorld; float4x4 sunFromWorld; float3 toSun; float3 eye; }
struct Material { Texture2D albedo; SamplerState smooth; }
struct Shadows { DepthTexture2D map; SamplerComparisonState nearer; }
struct Object { float4x4 worldFromModel; float3 tint; }

static const uint JOINTS = 4;
struct Pose { float4x4 joints[JOINTS]; }

ParameterBlock<View> view;
ParameterBlock<Material> material;
ParameterBlock<Shadows> shadows;
ConstantBuffer<Object> object;
ConstantBuffer<Pose> pose;

static const float3 SUN = float3(2.6, 2.2, 1.6);
static const float3 AMBIENT = float3(0.3, 0.38, 0.5);
static const float3 SKY = float3(0.9, 1.2, 1.7);

struct Vertex { float3 position; float3 normal; float2 uv; }
struct Skin { uint4 joints; float4 weights; }
struct Fragment { float4 clip : SV_Position; float3 world; float3 normal; float2 uv; }

[shader("vertex")]
Fragment place(
    Vertex vertex,
#if SKINNED
    Skin skin,
#endif
    uniform bool isForSun
) {
    var transform = object.worldFromModel;
#if SKINNED
    float4x4 blend = 0;
    [ForceUnroll] for (int i = 0; i < 4; i++)
        blend += skin.weights[i] * pose.joints[skin.joints[i]];
    transform = mul(transform, blend);
#endif
    let world = mul(transform, float4(vertex.position, 1));
    let clip = isForSun ? mul(view.sunFromWorld, world) : mul(view.cameraFromWorld, world);
    return { clip, world.xyz, mul((float3x3)transform, vertex.normal), vertex.uv };
}

float3 albedoAt(float2 uv) {
    let texel = material.albedo.Sample(material.smooth, uv);
    if (CUTOUT && texel.a < 0.5)
        discard;
    return texel.rgb;
}

/// Leaves the holes of a cutout in its shadow.
[shader("fragment")]
void cut(Fragment input) {
    if (CUTOUT)
        albedoAt(input.uv);
}

float sunlight(float3 world) {
    let at = mul(view.sunFromWorld, float4(world, 1));
    let uv = at.xy * float2(0.5, -0.5) + 0.5;
    float sum = 0;
    [ForceUnroll] for (int i = 0; i < 4; i++)
        sum += shadows.map.SampleCmpLevelZero(shadows.nearer, uv, at.z, int2(i % 2, i / 2));
    return any(uv != saturate(uv)) ? 1 : sum / 4;
}

[shader("fragment")]
float4 shade(Fragment input) : SV_Target {
    let facing = dot(normalize(input.normal), view.toSun);
    // A cutout is thin, and the sun shines through it.
    let direct = (CUTOUT ? abs(facing) : saturate(facing)) * sunlight(input.world);
    let color = albedoAt(input.uv) * object.tint * (AMBIENT + direct * SUN);
    return float4(lerp(color, SKY, smoothstep(18, 62, distance(input.world, view.eye))), 1);
}
