module configurable;

public interface IFilter { float apply(float x); }
public struct Identity : IFilter { public float apply(float x) { return x; } }

public extern static const int TAPS;
public extern static const float BIAS = 0.5;
public extern struct Filter : IFilter;
public extern struct Final : IFilter = Identity;
public extern float weight(int tap);

public float filtered(float x)
{
    float weights[TAPS];
    for (int i = 0; i < TAPS; i++) weights[i] = weight(i);
    float sum = BIAS;
    Filter filter;
    Final final;
    for (int i = 0; i < TAPS; i++) sum += weights[i] * filter.apply(x);
    return final.apply(sum);
}
