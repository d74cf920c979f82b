#include "put.slangh"
import support.configurable;

struct Double : IFilter { float apply(float x) { return 2 * x; } }

export static const int TAPS = 3;
export struct Filter : IFilter = Double;
export float weight(int tap) { return tap + 1; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(filtered(10));                            //= 120.5
    put(TAPS);                                    //= 3
}
