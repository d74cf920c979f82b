// Edit this file, or the library's noise.slang, while the toy runs.

import colour;
import noise;

struct Frame { float seconds; float aspect; }
ConstantBuffer<Frame> frame;

struct Pixel { float4 position : SV_Position; float2 at; }

[shader("vertex")]
Pixel cover(uint corner : SV_VertexID)
{
    let at = float2(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1);
    return { float4(at, 0, 1), at };
}

static const Palette sunset = { float3(0.5), float3(0.5), float3(0, 0.1, 0.2) };

[shader("fragment")]
float4 shade(Pixel pixel) : SV_Target
{
    let at = pixel.at * float2(frame.aspect, 1);
    let drift = 0.2 * frame.seconds;
    let swirl = float2(fractal<5>(at + drift), fractal<5>(at.yx - drift + 7));
    // The middle stays still.
    let height = min(length(at), 1) * fractal<5>(at + 3 * swirl);
    return float4(pow(sunset.at(0.25 + height), 2.2), 1);
}
