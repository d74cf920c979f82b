RWStructuredBuffer<int> result;

[anyValueSize(8)] interface ISmall { int get(); }
struct Large : ISmall { int3 v; int get() { return v.z; } } //~ E0405 takes 12 bytes

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    ISmall value = Large(int3(result[0]));
    result[1] = value.get();
}
