#include "put.slangh"

typedef int Pair[2], Single;
typedef struct { int x; } Wrapped;
enum Colour { Red, Green = 4, Blue, };
namespace outer.inner { int depth() { return 2; } }
;

func twice(x : int, scale : int = 2) -> int { return x * scale; }
__generic<T> T identity(T x) { return x; }
void swap(in out int a, inout int b) { int t = a; a = b; b = t; }
int nothing(void) { return 0; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int a = 1, grid[2][3] = {{1, 2, 3}, {4, 5, 6},}, b = 2;
    int[3][2] same = grid;
    swap(a, b);
    put(int4(a, b, grid[1][2], same[1][0]));              //= 2 1 6 4

    Pair pair = {7, 8};
    Single single = 9;
    Wrapped wrapped = {10};
    struct Local { int z; } local = {11};
    put(int4(pair[1], single, wrapped.x, local.z));       //= 8 9 10 11

    let fixed = twice(3);
    var changing : float = 1;
    changing /= 2;
    put(int4(fixed, int(Colour::Blue), outer::inner::depth(), ::identity(5) + nothing()));   //= 6 5 2 5
    put(changing);                                        //= 0.5

    $for (i in Range(1, 3)) put(i);                       //= 1 2
    __target_switch
    {
    case hlsl: __intrinsic_asm "unused";
    case glsl: case spirv: put(20); break;                //= 20
    default: put(21);
    }
}
