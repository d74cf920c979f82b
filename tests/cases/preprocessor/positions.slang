#include "put.slangh"
#define HERE __LINE__
[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(__LINE__);                        //= 6
    put(HERE);                            //= 7
#line 100 "other.slang"
    put(__LINE__);                        //= 100
    put(getStringHash(__FILE__) == getStringHash("other.slang"));   //= true
#line default
    put(__LINE__);                        //= 12
}
