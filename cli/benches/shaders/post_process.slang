// The passes between a lit HDR frame and the screen, in HLSL's style: automatic exposure,
// ambient occlusion, temporal anti-aliasing and tone mapping.

#ifndef AO_SAMPLES
#define AO_SAMPLES 12
#endif

#define PI 3.14159265
#define GOLDEN_ANGLE 2.39996323
#define TILE 16
#define BINS (TILE * TILE)
#define BLUR_RADIUS 4

#define TONEMAP_REINHARD 0
#define TONEMAP_FILMIC 1
#define TONEMAP_ACES 2

#define SQR(x) ((x) * (x))
#define SAMPLE_LINEAR(tex, uv) tex.SampleLevel(g_LinearClamp, uv, 0)
#define LOAD_CLAMPED(tex, pixel) tex.Load(int3(clamp(pixel, 0, int2(g_Size) - 1), 0))

cbuffer FrameConstants : register(b0)
{
    float4x4 g_InverseProjection;
    float2 g_Size;
    float2 g_InverseSize;
    float g_PixelsPerUnit; // At a distance of one
    float g_DeltaTime;
    uint g_FrameIndex;
};

cbuffer Settings : register(b1)
{
    float g_MinLogLuminance;
    float g_LogLuminanceRange;
    float2 g_Percentiles;
    float2 g_AdaptationSpeed; // To the dark, to the light
    float g_ExposureBias;
    float g_HistoryWeight;
    float g_AoRadius;
    float g_AoIntensity;
    int2 g_BlurDirection;
    float3 g_ColorFilter;
    float g_Saturation;
    float g_Contrast;
    float g_Vignette;
    float g_WhitePoint;
    uint g_ToneMapper;
};

Texture2D<float4> g_Color : register(t2);
Texture2D<float4> g_History : register(t3);
Texture2D<float> g_Depth : register(t4); // Reversed: zero is the sky
Texture2D<float2> g_Velocity : register(t5);
Texture2D<float> g_Occlusion : register(t6);
StructuredBuffer<float> g_Exposure : register(t7);
SamplerState g_LinearClamp : register(s8);
RWStructuredBuffer<uint> g_Histogram : register(u9);
RWStructuredBuffer<float> g_ExposureOut : register(u10);

struct ScreenVertex
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
};

float Luminance(float3 color)
{
    return dot(color, float3(0.2126, 0.7152, 0.0722));
}

// Interleaved gradient noise, moved each frame so that the temporal filter averages it away.
float Noise(float2 pixel)
{
    pixel += 5.588238 * float(g_FrameIndex & 63);
    return frac(52.9829189 * frac(dot(pixel, float2(0.06711056, 0.00583715))));
}

[shader("vertex")]
ScreenVertex FullScreenVS(uint id : SV_VertexID)
{
    ScreenVertex output;
    output.uv = float2((id << 1) & 2, id & 2);
    output.position = float4(output.uv * float2(2, -2) + float2(-1, 1), 0, 1);
    return output;
}

// ---- Exposure ----

groupshared uint s_Bins[BINS];

[shader("compute")]
[numthreads(TILE, TILE, 1)]
void BuildHistogramCS(uint3 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex)
{
    s_Bins[thread] = 0;
    GroupMemoryBarrierWithGroupSync();

    if (all(pixel.xy < uint2(g_Size)))
    {
        float logLuminance = log2(max(Luminance(g_Color[pixel.xy].rgb), 1e-6));
        float place = saturate((logLuminance - g_MinLogLuminance) / g_LogLuminanceRange);

        // The subject is usually in the middle, so the middle counts for more.
        float2 fromCenter = float2(pixel.xy) * g_InverseSize - 0.5;
        uint weight = 1 + uint(7 * saturate(1 - 2 * length(fromCenter)));
        InterlockedAdd(s_Bins[uint(place * (BINS - 1) + 0.5)], weight);
    }
    GroupMemoryBarrierWithGroupSync();

    InterlockedAdd(g_Histogram[thread], s_Bins[thread]);
}

[shader("compute")]
[numthreads(BINS, 1, 1)]
void AdaptExposureCS(uint thread : SV_GroupIndex)
{
    s_Bins[thread] = g_Histogram[thread];
    g_Histogram[thread] = 0;
    GroupMemoryBarrierWithGroupSync();
    if (thread != 0)
        return;

    float total = 0;
    for (uint i = 0; i < BINS; ++i)
        total += float(s_Bins[i]);

    // Only what lies between two percentiles counts: a lamp or a dark corner must not decide.
    float2 window = g_Percentiles * total;
    float seen = 0, sum = 0;
    for (uint bin = 0; bin < BINS; ++bin)
    {
        float next = seen + float(s_Bins[bin]);
        sum += max(min(next, window.y) - max(seen, window.x), 0) * float(bin) / (BINS - 1);
        seen = next;
    }

    float average = g_MinLogLuminance + g_LogLuminanceRange * sum / max(window.y - window.x, 1);
    float target = log2(0.18) - average + g_ExposureBias;
    float current = log2(max(g_ExposureOut[0], 1e-6));
    float speed = target > current ? g_AdaptationSpeed.x : g_AdaptationSpeed.y;
    g_ExposureOut[0] = exp2(lerp(target, current, exp(-speed * g_DeltaTime)));
}

// ---- Ambient occlusion ----

float3 ViewPosition(int2 pixel)
{
    float2 clip = (float2(pixel) + 0.5) * g_InverseSize * float2(2, -2) + float2(-1, 1);
    float depth = max(LOAD_CLAMPED(g_Depth, pixel), 1e-7);
    float4 position = mul(g_InverseProjection, float4(clip, depth, 1));
    return position.xyz / position.w;
}

// Of the two one-sided differences, the smaller is less likely to cross a silhouette.
float3 SurfaceSlope(int2 pixel, int2 axis, float3 center)
{
    float3 ahead = ViewPosition(pixel + axis) - center;
    float3 behind = center - ViewPosition(pixel - axis);
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

[shader("fragment")]
float OcclusionPS(ScreenVertex input) : SV_Target
{
    int2 pixel = int2(input.position.xy);
    if (LOAD_CLAMPED(g_Depth, pixel) == 0)
        return 1;

    float3 center = ViewPosition(pixel);
    float3 normal = normalize(
        cross(SurfaceSlope(pixel, int2(0, 1), center), SurfaceSlope(pixel, int2(1, 0), center)));
    float reach = min(g_AoRadius * g_PixelsPerUnit / -center.z, 0.1 * g_Size.y);
    float turn = 2 * PI * Noise(input.position.xy);

    float occlusion = 0;
    [unroll]
    for (int i = 0; i < AO_SAMPLES; ++i)
    {
        float2 direction;
        sincos(turn + float(i) * GOLDEN_ANGLE, direction.y, direction.x);
        float2 offset = direction * max(reach * (float(i) + 0.5) / AO_SAMPLES, 1.5);

        float3 toSample = ViewPosition(pixel + int2(offset)) - center;
        float distanceSquared = dot(toSample, toSample);
        float elevation = dot(toSample, normal) * rsqrt(distanceSquared + 1e-6);
        occlusion += saturate(elevation - 0.1) * saturate(1 - distanceSquared / SQR(g_AoRadius));
    }
    return pow(saturate(1 - 2 * occlusion / AO_SAMPLES), g_AoIntensity);
}

// Runs once along each axis. Weighing by depth keeps shade from leaking across edges.
[shader("fragment")]
float BlurOcclusionPS(ScreenVertex input) : SV_Target
{
    int2 pixel = int2(input.position.xy);
    float depth = ViewPosition(pixel).z;
    float2 sum = 0;

    for (int i = -BLUR_RADIUS; i <= BLUR_RADIUS; ++i)
    {
        int2 tap = pixel + i * g_BlurDirection;
        float gap = 40 * (ViewPosition(tap).z - depth) / depth;
        float weight = exp(-2.0 * SQR(float(i) / BLUR_RADIUS) - SQR(gap));
        sum += weight * float2(LOAD_CLAMPED(g_Occlusion, tap), 1);
    }
    return sum.x / sum.y;
}

// ---- Temporal anti-aliasing ----

static const float3x3 RGB_TO_YCOCG = { 0.25, 0.5, 0.25, 0.5, 0, -0.5, -0.25, 0.5, -0.25 };
static const float3x3 YCOCG_TO_RGB = { 1, 1, -1, 1, 0, 1, 1, -1, -1 };

// A Catmull-Rom filter in five bilinear taps; plain bilinear history blurs more every frame.
float3 SampleHistory(float2 uv)
{
    float2 center = floor(uv * g_Size - 0.5) + 0.5;
    float2 f = uv * g_Size - center;
    float2 w0 = f * (f * (1 - 0.5 * f) - 0.5);
    float2 w1 = 1 + f * f * (1.5 * f - 2.5);
    float2 w2 = f * (0.5 + f * (2 - 1.5 * f));
    float2 w3 = f * f * (0.5 * f - 0.5);
    float2 w12 = w1 + w2;

    float2 low = (center - 1) * g_InverseSize;
    float2 middle = (center + w2 / w12) * g_InverseSize;
    float2 high = (center + 2) * g_InverseSize;

#define TAP(u, v, weight) (float4(SAMPLE_LINEAR(g_History, float2(u, v)).rgb, 1) * (weight))
    float4 sum = TAP(middle.x, middle.y, w12.x * w12.y);
    sum += TAP(middle.x, low.y, w12.x * w0.y) + TAP(middle.x, high.y, w12.x * w3.y);
    sum += TAP(low.x, middle.y, w0.x * w12.y) + TAP(high.x, middle.y, w3.x * w12.y);
#undef TAP
    return max(sum.rgb / sum.a, 0);
}

// Moving towards the center keeps the hue, which clamping each channel would not.
float3 ClipToBox(float3 color, float3 center, float3 extent)
{
    float3 units = abs(color - center) / max(extent, 1e-5);
    return center + (color - center) / max(max(units.x, units.y), max(units.z, 1));
}

[shader("fragment")]
float4 ResolveTemporalPS(ScreenVertex input) : SV_Target
{
    int2 pixel = int2(input.position.xy);
    float3 mean = 0, meanSquare = 0;
    int2 nearest = pixel;
    float nearestDepth = 0;

    [unroll]
    for (int i = 0; i < 9; ++i)
    {
        int2 tap = pixel + int2(i % 3, i / 3) - 1;
        float3 color = mul(RGB_TO_YCOCG, LOAD_CLAMPED(g_Color, tap).rgb);
        mean += color / 9;
        meanSquare += SQR(color) / 9;

        // An edge must move with the object in front.
        float depth = LOAD_CLAMPED(g_Depth, tap);
        if (depth > nearestDepth)
        {
            nearestDepth = depth;
            nearest = tap;
        }
    }

    float3 current = LOAD_CLAMPED(g_Color, pixel).rgb;
    float2 previousUv = input.uv - LOAD_CLAMPED(g_Velocity, nearest);
    if (g_FrameIndex == 0 || any(previousUv != saturate(previousUv)))
        return float4(current, 1);

    float3 deviation = sqrt(max(meanSquare - SQR(mean), 0));
    float3 history = mul(RGB_TO_YCOCG, SampleHistory(previousUv));
    history = max(mul(YCOCG_TO_RGB, ClipToBox(history, mean, 1.25 * deviation)), 0);

    // Bright samples count for less, or a single highlight would flicker.
    float currentWeight = (1 - g_HistoryWeight) / (1 + Luminance(current) * g_Exposure[0]);
    float historyWeight = g_HistoryWeight / (1 + Luminance(history) * g_Exposure[0]);
    return float4(lerp(history, current, currentWeight / (currentWeight + historyWeight)), 1);
}

// ---- Tone mapping ----

// Hable's curve, with a toe and a shoulder.
float3 FilmicCurve(float3 x)
{
    const float A = 0.15, B = 0.5, C = 0.1, D = 0.2, E = 0.02, F = 0.3;
    return (x * (A * x + C * B) + D * E) / (x * (A * x + B) + D * F) - E / F;
}

float3 ToneMap(float3 color)
{
    switch (g_ToneMapper)
    {
    case TONEMAP_REINHARD:
    {
        float luminance = Luminance(color);
        return color * (1 + luminance / SQR(g_WhitePoint)) / (1 + luminance);
    }
    case TONEMAP_FILMIC:
        return FilmicCurve(2 * color) / FilmicCurve(g_WhitePoint.xxx);
    case TONEMAP_ACES:
        // Narkowicz's fit.
        color *= 0.6;
        return color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14);
    default:
        return color;
    }
}

float3 Grade(float3 color)
{
    color *= g_ColorFilter;
    color = max(lerp(Luminance(color).xxx, color, g_Saturation), 1e-6);
    // Contrast turns about middle grey, so that it leaves the exposure alone.
    return 0.18 * pow(color / 0.18, g_Contrast);
}

float3 EncodeSrgb(float3 color)
{
    return select(color <= 0.0031308, 12.92 * color, 1.055 * pow(color, 1 / 2.4) - 0.055);
}

[shader("fragment")]
float4 ToneMapPS(ScreenVertex input) : SV_Target
{
    float3 color = SAMPLE_LINEAR(g_Color, input.uv).rgb * g_Exposure[0];

    // A lens darkens with the fourth power of the cosine of the angle from its axis.
    float2 tangent = (input.uv - 0.5) * g_Size / g_PixelsPerUnit;
    color *= lerp(1, rcp(SQR(1 + dot(tangent, tangent))), g_Vignette);

    color = EncodeSrgb(saturate(ToneMap(Grade(color))));
    // Dithering hides the bands of an eight-bit target.
    color += (Noise(input.position.xy) - 0.5) / 255;
    return float4(color, 1);
}
