// Edit this file while the example runs.

[__AttributeUsage(_AttributeTargets.Var)]
struct RangeAttribute { float min; float max; }

// Each field with a range gets a slider, which starts at the field's initializer.
struct Look
{
    [Range(3, 16)] int petals = 6;
    [Range(0.2, 1)] float radius = 0.9;
    [Range(0, 0.8)] float notch = 0.5;
    [Range(-3, 3)] float twist = 0.6;
    [Range(0, 1)] float hue = 0.95;
}

struct Pixel { float4 position : SV_Position; float2 at; }

// egui sets the viewport to the widget's rectangle, so this triangle covers just that.
[shader("vertex")]
Pixel cover(uint corner : SV_VertexID, uniform float2 size)
{
    let clip = float2(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1);
    return { float4(clip, 0, 1), clip * size / min(size.x, size.y) };
}

static const float3 night = float3(0.05, 0.06, 0.12);
static const float3 pollen = float3(1, 0.85, 0.3);
static const int LAYERS = 4;
static const float TAU = 6.2831853;

// How much of the pixel lies where `distance` is negative.
float coverage(float distance) { return saturate(0.5 - distance / max(fwidth(distance), 1e-6)); }

// egui's target is not an sRGB format, so the colours are sRGB values already.
[shader("fragment")]
float4 paint(Pixel pixel, uniform Look look) : SV_Target
{
    let reach = length(pixel.at) / look.radius;
    let angle = atan2(pixel.at.y, pixel.at.x) + look.twist * reach;
    var colour = night;
    for (int layer = 0; layer < LAYERS; layer++)
    {
        let petal = abs(cos((look.petals * angle + layer * TAU / 2) / 2));
        let edge = (1 - 0.2 * layer) * lerp(1 - look.notch, 1.0, petal);
        let tint = 0.6 + 0.4 * cos(TAU * (look.hue + 0.05 * layer - float3(0, 1, 2) / 3));
        colour = lerp(colour, tint * (0.4 + 0.6 * reach / edge), coverage(reach - edge));
    }
    return float4(lerp(colour, pollen, coverage(reach - 0.12)), 1);
}
