// The source of `local_gain_v1.inslang-module`. Only the stored body knows the type and its `dadd`.
float combined(float a, float b)
{
    struct Gain : IDifferentiable
    {
        float factor;
        [Differentiable] static Gain dzero() { return { 1 }; }
        [Differentiable] static Gain dadd(Gain a, Gain b) { return { a.factor * b.factor }; }
        [Differentiable] static void split(Gain gain, out Gain first, out Gain second) { first = gain; second = gain; }
    }
    var pair = diffPair(Gain(1));
    bwd_diff(Gain.split)(pair, Gain(a), Gain(b));
    return pair.d.factor;
}
