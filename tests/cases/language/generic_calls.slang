#include "put.slangh"

interface IShape {}
struct Square : IShape { int side; }
int sideOf<T>(T shape) { if (let square = shape as Square) return square.side; return 0; }

enum Level { Low, High }
int rows<T, let R : int, let C : int, let Order : int>(matrix<T, R, C, Order> m) { return R; }
extension<T, let R : int, let C : int, let Order : int> matrix<T, R, C, Order> { int cells() { return R * C; } }
T larger<T : IFloat>(T a, T b) { return max(a, b); }

[__AttributeUsage(_AttributeTargets.Var)] [__AttributeUsage(_AttributeTargets.Struct)]
struct NoteAttribute { int weight = 1; }
[Note] struct Packed { int low : 3; uint high : 5; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    IShape shape = Square(3);
    put(sideOf(shape));                                 //= 3
    Level level = max(Level.Low, Level.High);
    put(int(level));                                    //= 1
    put(int2(rows(float2x3(0)), int2x3(0).cells()));    //= 2 6
    put(max<float, 2>(float2(1, 4), 2));                //= 2.0 4.0
    put(larger(float2(1, 5), float2(2, 3)));            //= 2.0 5.0
    Packed packed = { 0x1f };
    put(int2(packed.low, packed.high));                 //= -1 3

    var a = diffPair(2.0);
    var b = diffPair(3.0);
    bwd_diff(max)(a, b, 1.0);
    put(float2(a.d, b.d));                              //= 0.0 1.0
    put(fwd_diff(mul)(diffPair(float2x2(1), float2x2(1)), diffPair(float2(1, 2))).d);   //= 3.0 3.0
}
