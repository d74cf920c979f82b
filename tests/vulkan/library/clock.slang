#include "put.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let start = clockARB();
    let device = bit_cast<uint64_t>(getRealtimeClock());
    put(start != 0 && clockARB() >= start);                                     //= true
    put(device != 0 && bit_cast<uint64_t>(getRealtimeClock()) >= device);       //= true
}
