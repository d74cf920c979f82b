// `derivatives.rs` looks at what this stores for each `PREFERENCE`.
//@ define PREFERENCE=
RWStructuredBuffer<float> weights;    //< weights: 0.0 0.0
RWStructuredBuffer<float> gradients;

[BackwardDerivative(accumulate)] PREFERENCE float weight(uint i) { return weights[i]; }
void accumulate(uint i, float d) { gradients[i] += d; }
[Differentiable] PREFERENCE float activate(float x) { return exp(x) * x; }

[Differentiable] float sum()
{
    float total = 0;
    for (uint i = 0; i < 2; i++)
        total += activate(weight(i)) * 3;
    return total;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() { bwd_diff(sum)(1.0); }   //= gradients: 3.0 3.0
