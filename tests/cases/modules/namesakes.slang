#include "put.slangh"
import support.namesakes;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(tags());     //= 11 22
    put(picks());    //= 1 2 9
    put(ids());      //= 7 8
    put(deeps());    //= 3 4
    put(slope());    //= 2.0
}
