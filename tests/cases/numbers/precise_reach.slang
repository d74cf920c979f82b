// `precise` reaches through halves, the thread's own stores, and derivatives.
#include "put.slangh"
StructuredBuffer<float> x;    //< x: 16777216.0 1.0 2049.0 0.5 0.25
RWStructuredBuffer<float2> scratch;
RWByteAddressBuffer bytes;

[Differentiable] float absorbed(float big, float small) { precise float lost = (big + small) - big; return lost; }
// The derivative by `v` is summed from the last term to the first.
[Differentiable] float weighted(float v, no_diff float big, no_diff float small)
{
    precise float sum = v * -big + v * small + v * big;
    return sum;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    precise float rounded = float(half(x[2]));
    put(int(rounded));                                //= 2048
    precise float2 both = float2(half2(float2(x[2], x[2] + 2)));
    put(int2(both));                                  //= 2048 2052

    scratch[0].y = (x[0] + x[3]) - x[0];
    precise float loaded = scratch[0].y;
    put(loaded);                                      //= 0.0
    bytes.Store<float>(0, (x[0] + x[4]) - x[0]);
    precise float fromBytes = bytes.Load<float>(0);
    put(fromBytes);                                   //= 0.0

    put(fwd_diff(absorbed)(diffPair(x[1], x[0]), diffPair(x[1], x[1])).d);    //= 0.0
    var pair = diffPair(x[1]);
    bwd_diff(weighted)(pair, x[0] * 2, x[1], 1);
    put(pair.d);                                      //= 0.0
}
