// An entry point may be a static method, and its name may have generic arguments.
//@ entry passes.Blur.run
//@ entry fill<uint,3>
RWStructuredBuffer<uint> result;    //= 5 3

namespace passes
{
    struct Blur
    {
        static const uint RADIUS = 5;
        [numthreads(1, 1, 1)] static void run() { result[0] = RADIUS; }
    }
}

[numthreads(1, 1, 1)] void fill<T : __BuiltinIntegerType, let N : int>() { result[1] = uint(T(N)); }
