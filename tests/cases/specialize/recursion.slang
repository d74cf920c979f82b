RWStructuredBuffer<int> result;

interface IStep { int run(int n); }
int through<T : IStep>(T step, int n) { return step.run(n); }
struct Again : IStep
{
    int run(int n) { return n == 0 ? 0 : through(this, n - 1); } //~ E0314 calls itself
}

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = through(Again(), result[1]); }
