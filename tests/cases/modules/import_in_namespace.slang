// An import may stand in a namespace, and the module's own names hide those that it imports.
#include "put.slangh"

namespace outer.inner
{
    import support.seven;
    int get() { return seven(); }
}

struct Shadowed { int ours; }
static const int LIMIT = 2;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(outer::inner::get());       //= 7
    Shadowed value = { 3 };
    put(value.ours + LIMIT);        //= 5
}
