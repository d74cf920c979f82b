// The picture that the examples of differentiation learn.
module landscape;

/// Pixels along each side.
public static const uint SIDE = 64;

/// The centre of a pixel, in the unit square.
public float2 centreOf(uint2 pixel) { return (pixel + 0.5) / SIDE; }

public float3 landscape(float2 at)
{
    let edge = 1.0 / SIDE;
    var color = lerp(float3(0.15, 0.3, 0.75), float3(1, 0.65, 0.4), 1.4 * at.y);
    color = lerp(float3(1, 0.95, 0.6), color, smoothstep(-edge, edge, distance(at, float2(0.68, 0.33)) - 0.13));
    color = lerp(color, float3(0.35, 0.25, 0.5), smoothstep(-edge, edge, at.y - 0.4 - 0.7 * abs(at.x - 0.25)));
    return lerp(color, float3(0.1, 0.45, 0.2), smoothstep(-edge, edge, at.y - 0.76 - 0.07 * sin(7 * at.x)));
}

/// Steps the state, and gives a number from 0 to 1.
public float random(inout uint state)
{
    state = state * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    return float((word >> 22) ^ word) / 4294967296.0;
}
