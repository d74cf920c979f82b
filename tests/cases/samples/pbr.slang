// Metallic-roughness shading with image-based light, in modern Slang.
struct Camera { float4x4 view; float4x4 projection; float3 position; float exposure; }

struct Material
{
    float4 baseColor;
    float metallic;
    float roughness;
    float alphaCutoff;
    bool hasNormalMap;
    Texture2D albedo;
    Texture2D<float3> normals;
    Texture2D<float2> metallicRoughness;
    SamplerState smooth;
}

struct Environment { SamplerCube irradiance; SamplerCube reflections; Sampler2D<float2> integrals; }

interface ILight { float3 arriving(float3 at, out float3 towards); }

struct Sun : ILight
{
    float3 direction;
    float3 color;
    float3 arriving(float3 at, out float3 towards) { towards = -direction; return color; }
}

struct Bulb : ILight
{
    float3 position;
    float range;
    float3 color;
    float3 arriving(float3 at, out float3 towards)
    {
        let gap = distance(position, at);
        towards = (position - at) / gap;
        return color * saturate(1 - pow(gap / range, 4)) / (gap * gap);
    }
}

struct Scene { Camera camera; Sun sun; Environment environment; StructuredBuffer<Bulb> bulbs; }

ParameterBlock<Scene> scene;            //# scene: 0.0 Vertex Fragment  //# scene.environment.integrals.sampler: 0.7
ParameterBlock<Material> material;      //# material.albedo: 1.1 filterable: true
[vk::push_constant] float4x4 model;

struct Vertex { float3 position; float3 normal; float4 tangent; float2 uv; }
struct Fragment { float4 clip : SV_Position; float3 world; float3x3 frame; float2 uv; }

[shader("vertex")]
Fragment place(Vertex vertex)
{
    let world = mul(model, float4(vertex.position, 1));
    let normal = normalize(mul((float3x3)model, vertex.normal));
    let tangent = normalize(mul((float3x3)model, vertex.tangent.xyz));
    let frame = float3x3(tangent, cross(normal, tangent) * vertex.tangent.w, normal);
    return { mul(scene.camera.projection, mul(scene.camera.view, world)), world.xyz, frame, vertex.uv };
}

static const float PI = 3.14159265;

struct Surface
{
    float3 at, normal, toEye, albedo;
    float metallic, roughness;

    property float3 reflectance { get { return lerp(float3(0.04), albedo, metallic); } }

    float3 fresnel(float cosine) { return reflectance + (1 - reflectance) * pow(1 - cosine, 5); }

    float3 litBy<L : ILight>(L light)
    {
        float3 toLight;
        let arriving = light.arriving(at, toLight);
        let between = normalize(toLight + toEye);
        let cosines = saturate(float3(dot(normal, toLight), dot(normal, toEye), dot(normal, between)));
        let alpha = roughness * roughness;
        let spread = cosines.z * cosines.z * (alpha * alpha - 1) + 1;
        let masking = lerp(cosines.xy, float2(1), alpha / 2);
        let specular = alpha * alpha / (4 * PI * spread * spread * masking.x * masking.y);
        return lerp(albedo * (1 - metallic) / PI, float3(specular), fresnel(dot(between, toEye))) * arriving * cosines.x;
    }

    float3 litBy(Environment around)
    {
        uint width, height, levels;
        around.reflections.GetDimensions(0, width, height, levels);
        let mirrored = around.reflections.SampleLevel(reflect(-toEye, normal), roughness * (levels - 1)).rgb;
        let integral = around.integrals.Sample(float2(dot(normal, toEye), roughness));
        return around.irradiance.Sample(normal).rgb * albedo * (1 - metallic) + mirrored * (reflectance * integral.x + integral.y);
    }
}

[shader("fragment")]
float4 shade(Fragment it, bool isFront : SV_IsFrontFace) : SV_Target
{
    let color = material.baseColor * material.albedo.Sample(material.smooth, it.uv);
    if (color.a < material.alphaCutoff)
        discard;
    var normal = it.frame[2];
    if (material.hasNormalMap)
        normal = mul(material.normals.Sample(material.smooth, it.uv) * 2 - 1, it.frame);
    let factors = material.metallicRoughness.Sample(material.smooth, it.uv);
    let surface = Surface(it.world, normalize(isFront ? normal : -normal), normalize(scene.camera.position - it.world),
        color.rgb, material.metallic * factors.x, material.roughness * factors.y);
    var light = surface.litBy(scene.sun) + surface.litBy(scene.environment);
    for (int i = 0; i < scene.bulbs.getCount(); i++)
        light += surface.litBy(scene.bulbs[i]);
    return float4(1 - exp(-light * scene.camera.exposure), color.a);
}
//# shade: portable
