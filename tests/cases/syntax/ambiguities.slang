#include "put.slangh"

typedef float Real;
namespace units { typedef float Length; static const int scale = 5; }
struct Box<T> { T value; int pick<let N : int>() { return N; } }
int add<let A : int, let B : int>(int x) { return A + B + x; }
int both(bool x, bool y) { return (x ? 10 : 0) + (y ? 1 : 0); }

static const int seven = 7;
static const float cast = (Real)-1 / 2;
static const int difference = (seven)-1;
static const int compared = seven < 8 ? 1 : 0;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int a = 1, b = 2, c = 3, d = 4;

    // Generic arguments or comparisons.
    put(add<1, 2>(3));                    //= 6
    put(both(a < b, c > (d)));            //= 10
    put(add<(8 >> 1), (2 > 1) ? 1 : 0>(0));   //= 5
    Box<Box<int>> nested = {{9}};
    put(nested.value.pick<4>());          //= 4
    put(both(nested.value.value < b, c > (a)));   //= 1

    // A cast or a subtraction.
    put((Real)-a / 2);                    //= -0.5
    put((c)-a);                           //= 2
    put((units::Length)-a);               //= -1.0
    put((units.scale)-a);                 //= 4
    put((vector<int, 2>)(b));             //= 2 2
    put(cast);                            //= -0.5
    put(int2(difference, compared));      //= 6 1

    // A local name hides a type or a generic until its block ends.
    {
        int Real = 8, add = 0;
        put((Real)-a);                    //= 7
        put(both(add < 1, 2 > (3)));      //= 10
    }
    put((Real)-a);                        //= -1.0
}
