// A large function with several callers gets one derivative.
#include "put.slangh"

StructuredBuffer<float> weights;                        //< weights: 1.0 2.0
RWStructuredBuffer<float> gradients;                    //= gradients: 0.0 768.0

struct Scene : IDifferentiable { no_diff StructuredBuffer<float> weights; float scale; }

[BackwardDerivative(addGradient)]
float weight(no_diff StructuredBuffer<float> all, int index) { return all[index]; }
void addGradient(StructuredBuffer<float> all, int index, float gradient) { gradients[index] += gradient; }

[Differentiable] float learned0(Scene scene, float x) { return weight(scene.weights, 1) * x; }
[Differentiable] float scaled0(Scene scene, float x) { return scene.weights[1] * scene.scale * x; }

#define LEVEL(name, n, m) \
    [Differentiable] float name##n(Scene scene, float x) { return name##m(scene, x * 0.5) + name##m(scene, x * 1.5); }
#define LEVELS(name) LEVEL(name, 1, 0) LEVEL(name, 2, 1) LEVEL(name, 3, 2) LEVEL(name, 4, 3) \
    LEVEL(name, 5, 4) LEVEL(name, 6, 5) LEVEL(name, 7, 6) LEVEL(name, 8, 7)
LEVELS(learned)
LEVELS(scaled)

#define FIVE(x) (sin(x) * x + sin(x) * x + sin(x) * x + sin(x) * x + sin(x) * x)
#define TWENTY(x) (FIVE((x)) + FIVE((x)) + FIVE((x)) + FIVE((x)))

// Only the callers know how often this loop runs, so it is flattened into them.
[Differentiable] float power(Scene scene, float x, int count)
{
    float product = scaled6(scene, 1.0) / 128;
    [ForceUnroll] for (int i = 0; i < count; i++)
        product *= x + TWENTY(x - x);
    return product;
}
[Differentiable] float powers(Scene scene, float x) { return power(scene, x, 2) + power(scene, x, 3) + power(scene, x, 1); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Scene scene = { weights, weights[0] };
    var both = diffPair(scene);
    var x = diffPair(weights[0] * 3);
    bwd_diff(scaled8)(both, x, 1);
    put(float2(both.d.scale, x.d));                     //= 1536.0 512.0
    put(fwd_diff(scaled8)(diffPair(scene, { 1 }), diffPair(x.p, 1.0)).d);   //= 2048.0
    bwd_diff(learned8)(both, x, 1);
    put(x.d);                                           //= 512.0
    bwd_diff(powers)(both, x, 1);
    put(x.d);                                           //= 34.0
}
