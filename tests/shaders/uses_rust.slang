import lights;
RWStructuredBuffer<Light> all;

[shader("compute")] [numthreads(1, 1, 1)]
void dim() { all[0].power = falloff(all[0], 2); }
