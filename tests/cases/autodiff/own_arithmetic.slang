// Only a `dzero` or `dadd` that derivatives would not agree with gets a warning.
struct Plain : IDifferentiable
{
    float2 parts[2];
    [Differentiable] static Plain dzero() { return { { float2(0), float2(0.0) } }; }
    [Differentiable] static Plain dadd(Plain a, Plain b)
    {
        for (int i = 0; i < 2; i++) a.parts[i] += b.parts[i];
        return a;
    }
}

struct Factor : IDifferentiable
{
    float value;
    [Differentiable] static Factor dzero() { return { 1 }; }                                  //~ W0701 sets each float to zero
    [Differentiable] static Factor dadd(Factor a, Factor b) { return { a.value * b.value }; } //~ W0701 adds each float
}

struct Latest : IDifferentiable
{
    float value;
    [Differentiable] static Latest dadd(Latest a, Latest b) { return { b.value }; }           //~ W0701
}
