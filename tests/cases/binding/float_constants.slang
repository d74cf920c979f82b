//@ skip naga-msl: Metal has no `double`
//@ constant 1=2.5
//@ constant 2=0.1
#include "put.slangh"
[[vk::constant_id(1)]] const half gain = 1;
[[vk::constant_id(2)]] const double step = 3;
[[vk::constant_id(3)]] const double kept = 1e100l;
[[vk::constant_id(4)]] const int64_t unused = 1;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(float(gain * 2));                       //= 5.0
    put(step == 0.1l); put(kept > 1e99l);       //= true true
}
