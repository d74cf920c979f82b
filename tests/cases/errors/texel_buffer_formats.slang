[format("rgba8")] RWBuffer<float4> colours;             //~ E0002 converts a format
Buffer<unorm float> levels;                             //~ E0002 converts a format

[shader("compute")] [numthreads(1, 1, 1)]
void main() { colours[0] = levels[0]; }
