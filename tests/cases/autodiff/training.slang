// Threads add to one gradient, and Adam's first step is its rate against the gradient's sign.
import inslang.training;

struct Line : IDifferentiable { float2 slope; float offset; }
GradientBuffer<Line> lines;           //< lines.values: 0 0 0 0  1.0 2.0 3.0 0
RWStructuredBuffer<Moments<Line>> moments; //< moments: 16*0
RWStructuredBuffer<float> sums;

[Differentiable] float height(no_diff float2 at) { let line = lines.load(1); return dot(line.slope, at) + line.offset; }

[shader("compute")] [numthreads(64, 1, 1)]
void backward(uint id : SV_DispatchThreadID) { bwd_diff(height)(float2(id, -0.5), 1.0); }

[shader("compute")] [numthreads(1, 1, 1)]
void update()
{
    let gradient = lines.gradient(1);
    sums[0] = gradient.slope.x;
    sums[1] = gradient.slope.y;
    sums[2] = gradient.offset;        //= sums: 2016.0 -32.0 64.0
    Adam adam = { 0.25 };
    adam.step(lines, moments, 1);     //= lines.values: 0 0 0 _  0.75 2.25 2.75 _
}                                     //= lines.gradients: 6*0
