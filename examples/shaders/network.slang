// A neural network from a point to its colour.
import inslang.training;
import landscape;

static const int WIDTH = 16;
/// Each of the three layers has its biases after its weights.
static const uint WEIGHTS = (WIDTH + 1) * (WIDTH + WIDTH + 3);
static const uint BATCH = 512;
static const uint PIXELS = SIDE * SIDE;

GradientBuffer<float> weights;
RWStructuredBuffer<Moments<float>> moments;
RWStructuredBuffer<Atomic<float>> loss;
/// The target, then what the network makes of it.
RWStructuredBuffer<float4> pictures;
/// The random state of each thread of a batch.
RWStructuredBuffer<uint> states;

[Differentiable]
Array<float, N> layer<let N : int>(uint first, float inputs[WIDTH])
{
    float outputs[N];
    [MaxIters(N)] for (int row = 0; row < N; row++)
    {
        let start = first + row * (WIDTH + 1);
        var sum = weights.load(start + WIDTH);
        [ForceUnroll] for (int i = 0; i < WIDTH; i++)
            sum += weights.load(start + i) * inputs[i];
        outputs[row] = max(sum, 0.1 * sum);
    }
    return outputs;
}

/// Waves of several lengths let a small network learn edges.
Array<float, WIDTH> encode(float2 at)
{
    float features[WIDTH];
    [ForceUnroll] for (int i = 0; i < WIDTH; i++)
        features[i] = sin(at[i % 2] * 2.5 * (1 + i / 4) + 1.57 * (i / 2 % 2));
    return features;
}

[Differentiable]
float3 predict(no_diff float2 at)
{
    let size = WIDTH * (WIDTH + 1);
    let color = layer<3>(2 * size, layer<WIDTH>(size, layer<WIDTH>(0, no_diff encode(at))));
    return float3(color[0], color[1], color[2]);
}

[Differentiable]
float error(no_diff float2 at, no_diff float3 target)
{
    let difference = predict(at) - target;
    return dot(difference, difference) / (3 * BATCH);
}

[shader("compute")] [numthreads(64, 1, 1)]
void initialize(uint id : SV_DispatchThreadID)
{
    var state = id;
    if (id < WEIGHTS)
        weights.values[id] = 0.8 * random(state) - 0.4;
    if (id < BATCH)
        states[id] = state;
}

[shader("compute")] [numthreads(64, 1, 1)]
void backward(uint id : SV_DispatchThreadID)
{
    let at = float2(random(states[id]), random(states[id]));
    let target = landscape(at);
    loss[0].add(error(at, target));
    bwd_diff(error)(at, target, 1.0);
}

[shader("compute")] [numthreads(64, 1, 1)]
void update(uint id : SV_DispatchThreadID)
{
    Adam adam = { 0.01 };
    if (id < WEIGHTS)
        adam.step(weights, moments, id);
}

[shader("compute")] [numthreads(8, 8, 1)]
void render(uint2 pixel : SV_DispatchThreadID)
{
    let index = pixel.y * SIDE + pixel.x;
    pictures[index] = float4(landscape(centreOf(pixel)), 1);
    pictures[PIXELS + index] = float4(predict(centreOf(pixel)), 1);
}
