// A derivative that an `out` parameter would lose matters only where one is taken.
#include "put.slangh"

void halve(float x, out float result) { result = x / 2; }
[Differentiable] float shifted(float x, out float extra) { halve(x, extra); return x + 1; }     //~ W0009

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float extra;
    put(shifted(2, extra));     //= 3.0
    put(extra);                 //= 1.0
}
