#include "put.slangh"

struct Flags { bool a; bool b; float3 c; }
struct Tail { float3 a; float b; float c; }
struct Outer { Tail tail; float d; }
int size<T>() { return sizeof(T); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(int3(sizeof(bool), alignof(bool), sizeof(Flags)));                          //= 1 1 16
    put(int2(size<bool>(), sizeof(bool, DefaultDataLayout)));                       //= 4 4
    put(int2(sizeof(Tail, Std430DataLayout), sizeof(Tail, Std140DataLayout)));      //= 20 32
    put(int2(sizeof(Outer, Std430DataLayout), sizeof(Tail[2], Std430DataLayout)));  //= 36 52
    put(sizeof(float2x3, Std430DataLayout));                                        //= 28
}
