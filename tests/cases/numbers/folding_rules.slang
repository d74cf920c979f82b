// A constant has the value that the same expression has in code.
#include "put.slangh"
static const uint64_t Huge = uint64_t(1e19L);
static const int Scaled = int(double(0xFFFFFFFFFFFFFFFFull) / 1e18L);
// As a double, this would first lose its last bit, and then round to even.
static const int64_t Odd = 0x4000004000000001ll;
static const int Rounded = int(int64_t(float(Odd)) >> 39);
static const int Rest = int(7.5 % 2.0 * 2.0);

int count<let N : int>() { return N; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(count<int(Huge / 1000000000000000000ull)>());    //= 10
    put(count<Scaled>());                                //= 18
    put(count<Rounded>());                               //= 8388609
    put(int(int64_t(float(0x4000004000000001ll)) >> 39));    //= 8388609
    put(count<Rest>());                                  //= 3
}
