// Namespaces, `using`, visibility, and a module of several files.
#include "put.slangh"
import support.toolkit;

int level() { return 1; }
namespace outer
{
    int level() { return 2; }
    namespace inner { int level() { return 3; } int around() { return 10 * outer::level() + ::level(); } }
    int inside() { return 10 * level() + inner::level(); }
}
namespace outer::inner { static const int DEPTH = 2; }
namespace tools { struct Ruler { int marks; } int measure(Ruler ruler) { return ruler.marks; } }
using namespace tools;

// The module has an internal function of this name.
int hidden() { return 3; }
struct Outside : IOpen { private int secret() { return hidden(); } int value() { return secret(); } }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(int4(level(), outer::inside(), outer.inner.around(), outer::inner::DEPTH));     //= 1 23 21 2
    put(measure(Ruler(4)));                                             //= 4
    put(int2(fromPart(), sum(Outside(), Inside())));                    //= 100 123
}
