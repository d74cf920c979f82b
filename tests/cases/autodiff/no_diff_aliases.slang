// An alias keeps its `no_diff`, for parameters, results and fields.
#include "put.slangh"

typedef no_diff float Fixed;
namespace also { typealias Alias = ::Fixed; }
struct Weighted : IDifferentiable { float value; Fixed weight; }

[Differentiable] also::Alias square(float x) { return x * x; }
[Differentiable] float f(Weighted it, Fixed factors[1]) { return it.value * it.weight * factors[0] + square(it.value); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var pair = diffPair(Weighted(2, 3));
    bwd_diff(f)(pair, { 5 }, 1.0);
    put(pair.d.value);                    //= 15.0
    put(sizeof(Weighted.Differential));   //= 4
}
