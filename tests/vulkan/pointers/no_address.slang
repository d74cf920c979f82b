RWStructuredBuffer<uint*> kept;
groupshared uint tile;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { kept[0] = &tile; }        //~ E0002 no device address
