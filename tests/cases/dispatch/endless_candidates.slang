RWStructuredBuffer<int> result;

interface IValue { int get(); }
struct One : IValue { int get() { return 1; } }
struct Doubled<T : IValue> : IValue { T inner; int get() { return 2 * inner.get(); } }
IValue doubled<T : IValue>(T inner) { return Doubled<T>(inner); } //~ E0003 ever more types

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    IValue value = One();
    for (int i = 0; i < result[1]; i++)
        value = doubled(value);
    result[0] = value.get();
}
