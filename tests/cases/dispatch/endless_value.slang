RWStructuredBuffer<int> result;

interface IValue { int get(); }
struct One : IValue { int get() { return 1; } }
struct Doubled : IValue { IValue inner; int get() { return 2; } }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    IValue value = Doubled(One());    //~ E0405 would have no end
    result[0] = value.get();
}
