#include <put.slangh>
#include "support/once.slangh"
#include "support/nested/../once.slangh"
#define ITEMS "support/items.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(once());                          //= 42
#define ITEM(x) put(x);
#include ITEMS                            //= 1 2
#undef ITEM
#define ITEM(x) put(10 * x);
#include ITEMS                            //= 10 20
#if __has_include("support/items.slangh") && !__has_include(<missing.slangh>)
    put(1);                               //= 1
#endif
}
