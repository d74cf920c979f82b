// Gradient descent on values in buffers: `import inslang.training;`
module training;

/// The sum of the gradients of one value, float by float. It starts as zero.
public struct Gradient<T>
{
    Atomic<float> sums[sizeof(T) / sizeof(float)];
}

/// What Adam remembers of one value. It starts as zero.
public struct Moments<T>
{
    float2 meanAndVariance[sizeof(T) / sizeof(float)];
    uint steps;
}

/// Values to learn, each with its gradient. `T` is made of `float`s: a scalar, a vector, a matrix, or a struct of those.
public struct GradientBuffer<T : IDifferentiable>
{
    /// What `load` gives.
    public RWStructuredBuffer<T> values;
    /// One for each value.
    public RWStructuredBuffer<Gradient<T>> gradients;

    static const int WIDTH = sizeof(T) / sizeof(float);

    /// Reads a value. In reverse mode, its derivative is added to its gradient.
    [BackwardDerivative(accumulate)] [PreferRecompute]
    public T load(uint index) { return values[index]; }

    /// Adds to a gradient. Any number of threads may do so at once.
    public void accumulate(uint index, T.Differential amount)
    {
        let parts = floatsOf(amount);
        [ForceUnroll] for (int i = 0; i < WIDTH; i++)
        {
            if (parts[i] != 0)
                gradients[index].sums[i].add(parts[i]);
        }
    }

    /// The sum so far.
    public T.Differential gradient(uint index)
    {
        float parts[WIDTH];
        [ForceUnroll] for (int i = 0; i < WIDTH; i++)
            parts[i] = gradients[index].sums[i].load();
        return fromFloats<T.Differential>(parts);
    }

    /// Sets a gradient to zero.
    public void clear(uint index)
    {
        [ForceUnroll] for (int i = 0; i < WIDTH; i++)
            gradients[index].sums[i].store(0);
    }

    static void checkType()
    {
#ifdef __INSLANG__
        static_assert(T is T.Differential, "the type in a `GradientBuffer` must be its own `Differential`");
        static_assert(__holds_only_floats(T.dzero()), "the type in a `GradientBuffer` must be made of `float`s");
#endif
    }

    static Array<float, WIDTH> floatsOf<U>(U value) { checkType(); return bit_cast<Array<float, WIDTH>>(value); }
    static U fromFloats<U>(float parts[WIDTH]) { checkType(); return bit_cast<U>(parts); }
}

/// The optimizer of Kingma and Ba, with their defaults. `Adam adam = { 0.01 };` sets the rate.
public struct Adam
{
    /// About how far a step moves each float.
    public float rate = 0.001;
    /// How much of the gradient's mean a step keeps.
    public float meanDecay = 0.9;
    /// How much of the gradient's variance a step keeps.
    public float varianceDecay = 0.999;
    /// Keeps the divisor from zero.
    public float epsilon = 1e-8;

    /// Moves one value against its gradient, and clears that. Call it from one thread for each value, in a dispatch of its own.
    public void step<T : IDifferentiable>(GradientBuffer<T> buffer, RWStructuredBuffer<Moments<T>> moments, uint index)
    {
        let decay = float2(meanDecay, varianceDecay);
        let steps = ++moments[index].steps;
        let gradient = buffer.floatsOf(buffer.gradient(index));
        var value = buffer.floatsOf(buffer.values[index]);
        [ForceUnroll] for (int i = 0; i < GradientBuffer<T>.WIDTH; i++)
        {
            let moment = lerp(float2(gradient[i], gradient[i] * gradient[i]), moments[index].meanAndVariance[i], decay);
            moments[index].meanAndVariance[i] = moment;
            let unbiased = moment / (1 - pow(decay, float(steps)));
            value[i] -= rate * unbiased.x / (sqrt(unbiased.y) + epsilon);
        }
        buffer.values[index] = buffer.fromFloats<T>(value);
        buffer.clear(index);
    }
}
