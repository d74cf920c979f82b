// The supplied `dzero` and `dadd` call those of the fields in a program that takes no derivative too.
#include "put.slangh"
struct Gain : IDifferentiable
{
    float factor;
    [Differentiable] static Gain dzero() { return { 1 }; }
    [Differentiable] static Gain dadd(Gain a, Gain b) { return { a.factor * b.factor }; }
}
struct Stage : IDifferentiable { Gain gains[2]; float offset; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(Stage.dzero().gains[1].factor);                 //= 1.0
    Stage stage = { { Gain(3), Gain(5) }, 3 };
    let sum = Stage.dadd(stage, stage);
    put(float2(sum.gains[1].factor, sum.offset));       //= 25.0 6.0
}
