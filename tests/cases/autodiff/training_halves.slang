import inslang.training;

GradientBuffer<half2> halves;
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = halves.gradient(0).x; } //~? E0315 made of `float`s
