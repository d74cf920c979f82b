// Derivatives call the `dzero` and `dadd` of stored types, which the first release did not.
#include "put.slangh"
import support.names_v1;
import support.local_gain_v1;

[Differentiable] void split(Gain gain, out Gain first, out Gain second) { first = gain; second = gain; }
[Differentiable] Gain stop(Gain gain) { return detach(gain); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var pair = diffPair(Gain(2));
    bwd_diff(split)(pair, Gain(3), Gain(5));
    put(pair.d.factor);                     //= 15.0
    put(fwd_diff(stop)(pair).d.factor);     //= 1.0
    put(combined(3, 5));                    //= 15.0
}
