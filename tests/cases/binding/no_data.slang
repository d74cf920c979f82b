StructuredBuffer<String[2]> texts; //~ E0601 `String[2]` is none

[shader("compute")] [numthreads(1, 1, 1)]
void main() {}
