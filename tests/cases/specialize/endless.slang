RWStructuredBuffer<int> result;

struct Both<T> { T first; T second; }
int grow<T>(int depth) { return depth == 0 ? 0 : grow<Both<T>>(depth - 1); } //~ E0003 keep asking

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = grow<int>(result[1]); }
