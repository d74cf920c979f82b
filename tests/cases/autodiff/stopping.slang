// Each way of stopping a derivative stops just that one.
#include "put.slangh"

struct Scaled : IDifferentiable { float value; no_diff float scale; }
float plain(float x) { return x * x; }
[Differentiable] float times(float x, no_diff float y) { return x * y; }

[Differentiable] float f(float x)
{
    Scaled s = { x, detach(x) };
    return x * detach(x) + no_diff plain(x) + times(x, x) + s.value * s.scale;
}

[Differentiable] float cube(float x) { no_diff float unstopped = x; return x * x * unstopped; }
[Differentiable] float excused(float x) { float2 v = x; return no_diff cube(x) + no_diff v[1] + (no_diff float2(x, 1)).x; }
[Differentiable] float slope(float x) { return fwd_diff(cube)(diffPair(x, 1.0)).d; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(2.0, 1.0);
    put(fwd_diff(f)(x).d);            //= 6.0
    put(fwd_diff(slope)(x).d);        //= 12.0
    put(fwd_diff(excused)(x).d);      //= 13.0
    bwd_diff(f)(x, 1.0);
    put(x.d);                         //= 6.0
    bwd_diff(slope)(x, 1.0);
    put(x.d);                         //= 12.0
}
