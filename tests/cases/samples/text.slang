// Glyphs from a multi-channel distance field, with an outline.
struct Glyph { float2 origin; float2 size; uint16_t4 cell; uint8_t4 color; uint style; }

[Flags] enum Style : uint { Bold, Outlined }

struct Font { Texture2D<float3> atlas; SamplerState smooth; float range; }

ParameterBlock<Font> font;
StructuredBuffer<Glyph> glyphs;     //# glyphs: 0.0 stride=32 cell@16 color@24 style@28
[[vk::push_constant]] cbuffer Target { float2x2 toClip; float2 origin; float4 palette[2]; }

struct Letter
{
    float4 position : SV_Position;
    noperspective float2 texel : TEXCOORD0;
    nointerpolation float4 color : COLOR0;
    Style style : STYLE;
}

[shader("vertex")]
Letter place(uint corner : SV_VertexID, uint index : SV_InstanceID)
{
    let glyph = glyphs[index];
    let across = float2(corner & 1, corner >> 1);
    Letter letter;
    letter.position = float4(mul(toClip, glyph.origin + across * glyph.size) + origin, 0, 1);
    letter.texel = lerp(float2(glyph.cell.xy), float2(glyph.cell.zw), across);
    letter.color = float4(glyph.color) / 255;
    letter.style = Style(glyph.style);
    return letter;
}

[shader("fragment")]
float4 shade(Letter letter) : SV_Target
{
    float2 size;
    font.atlas.GetDimensions(size.x, size.y);
    let field = font.atlas.Sample(font.smooth, letter.texel / size);
    let weight = (letter.style & Style.Bold) == Style.Bold ? 0.4 : 0.5;
    let pixels = (median3(field.r, field.g, field.b) - weight) * font.range / length(fwidth(letter.texel));
    let outline = palette[int((letter.style & Style.Outlined) == Style.Outlined)];
    return lerp(outline * saturate(pixels + 1.5), letter.color, saturate(pixels + 0.5));
}
