implementing shapes;

public namespace tools
{
    public Optional<int> find(int wanted)
    {
        for (int i = 0; i < 6; i++)
            if (STEPS[i / 3][i % 3] == wanted) return i;
        return none;
    }

    public Tuple<int, float> split(float value) { return makeTuple(int(floor(value)), frac(value)); }

    public int total<each T : __BuiltinIntegerType>(expand each T values)
    {
        int sum = 0;
        expand sum += (each values).toInt();
        return sum;
    }

    float apply(IFunc<float, float> f, float x) { return f(x); }
    public float scaled(float by, float x) { return apply((float v) => v * by, x); }

    public int classify(int value)
    {
        int kind = 0;
        switch (value)
        {
        case 0: kind += 1;
        case 1: kind += 10; break;
        default: kind = -1;
        }
        return kind;
    }

    public float3 turn(float3x3 by, float3 v) { return normalize(mul(by, v)).zyx; }
    public float fetch(StructuredBuffer<float> from, uint at) { return clamp(from[at], 0.0, 5.0); }

    [Differentiable] public float cube(float x) { return x * x * x; }
}
