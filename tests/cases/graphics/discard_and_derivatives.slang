//@ skip interpreter: it draws
#include "cover.slangh"

float keepRight(float u) { clip(u - 0.5); return u; }

[shader("fragment")]
float4 shade(Cover it) : SV_Target
{
    let slopes = float3(ddx(it.u), ddy_fine(it.position.y), fwidth(half(it.u)));
    return float4(keepRight(it.u), slopes);
}
//# cover: portable
//= shade.0: 8*0.0  0.625 0.25 1.0 0.25  0.875 0.25 1.0 0.25
