// A picture as layers of soft ellipses.
import inslang.training;
import landscape;

static const uint COUNT = 64;
static const uint PIXELS = SIDE * SIDE;

struct Gaussian : IDifferentiable
{
    float2 centre;
    /// The logarithm of one over the radius, along each axis.
    float2 sharpness;
    float3 color;
    float angle;
}

GradientBuffer<Gaussian> gaussians;
RWStructuredBuffer<Moments<Gaussian>> moments;
RWStructuredBuffer<Atomic<float>> loss;
/// The target, then what the Gaussians make of it.
RWStructuredBuffer<float4> pictures;

[Differentiable]
float3 paint(no_diff float2 at)
{
    var color = float3(0.5);
    [MaxIters(COUNT)] for (uint i = 0; i < COUNT; i++)
    {
        let gaussian = gaussians.load(i);
        let turn = float2x2(cos(gaussian.angle), sin(gaussian.angle), -sin(gaussian.angle), cos(gaussian.angle));
        let offset = mul(turn, at - gaussian.centre) * exp(gaussian.sharpness);
        let squared = dot(offset, offset);
        if (squared < 6)
            color = lerp(color, gaussian.color, exp(-squared));
    }
    return color;
}

[Differentiable]
float error(no_diff float2 at, no_diff float3 target)
{
    let difference = paint(at) - target;
    return dot(difference, difference) / (3 * PIXELS);
}

[shader("compute")] [numthreads(COUNT, 1, 1)]
void initialize(uint id : SV_DispatchThreadID)
{
    var state = id;
    let centre = float2(random(state), random(state));
    let color = float3(random(state), random(state), random(state));
    gaussians.values[id] = { centre, float2(1.8 + float(id) / COUNT), color, 3 * random(state) };
}

[shader("compute")] [numthreads(8, 8, 1)]
void backward(uint2 pixel : SV_DispatchThreadID)
{
    let at = centreOf(pixel);
    let target = landscape(at);
    loss[0].add(error(at, target));
    bwd_diff(error)(at, target, 1.0);
}

[shader("compute")] [numthreads(COUNT, 1, 1)]
void update(uint id : SV_DispatchThreadID)
{
    Adam adam = { 0.02 };
    adam.step(gaussians, moments, id);
}

[shader("compute")] [numthreads(8, 8, 1)]
void render(uint2 pixel : SV_DispatchThreadID)
{
    let index = pixel.y * SIDE + pixel.x;
    pictures[index] = float4(landscape(centreOf(pixel)), 1);
    pictures[PIXELS + index] = float4(paint(centreOf(pixel)), 1);
}
