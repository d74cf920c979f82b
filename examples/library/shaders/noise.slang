module noise;

/// From -1 to 1, and unrelated for any two cells.
float random(int2 cell)
{
    uint bits = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return float((bits ^ bits >> 13) & 0xffff) / 32767.5 - 1;
}

/// From -1 to 1, with features about one unit apart.
public float smooth(float2 point)
{
    let cell = int2(floor(point));
    let blend = smoothstep(0, 1, frac(point));
    let below = lerp(random(cell), random(cell + int2(1, 0)), blend.x);
    let above = lerp(random(cell + int2(0, 1)), random(cell + 1), blend.x);
    return lerp(below, above, blend.y);
}

/// From -1 to 1, with finer features for each octave.
public float fractal<let OCTAVES : int>(float2 point)
{
    float sum = 0;
    for (int octave = 1; octave <= OCTAVES; octave++)
        sum += smooth(point * (1 << octave - 1)) / (1 << octave);
    return sum;
}
