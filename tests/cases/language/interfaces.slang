// The requirements of interfaces, as generic code uses them.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 3

interface IArea
{
    int area();
    int volume(int height) { return height * area(); }
}
interface IShape : IArea
{
    associatedtype Corner : IArea;
    static const int SIDES;
    __init(int size);
    This grown();
    Corner corner();
    property int size { get; set; }
}
interface ITagged { static int tag(); }

struct Dot : IArea { int area() { return 1; } override int volume(int height) { return -1; } }
struct Square : IShape
{
    typealias Corner = Dot;
    static const int SIDES = 4;
    int size;
    __init(int size) { this.size = size; }
    int area() { return size * size; }
    Square grown() { return Square(size + 1); }
    Dot corner() { return Dot(); }
}

extension Square : ITagged { static int tag() { return 9; } }
extension int : IArea { int area() { return this; } }
extension<let N : int> vector<int, N> : IArea { int area() { return this[0] * this[N - 1]; } }
extension<T : IArea, let N : int> T[N] : IArea { int area() { return N * this[0].area(); } }
extension<T : IShape> T { int perimeter() { return T.SIDES * size; } }

int volumeOf<T : IArea>(T base) { return base.volume(2); }
int4 survey<T : IShape & ITagged>(int size)
{
    var shape = T(size).grown();
    shape.size += 1;
    T.Corner corner = shape.corner();
    return { volumeOf(shape), corner.volume(2), shape.perimeter(), T.tag() };
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let three = given[0];
    put(survey<Square>(three));                                         //= 50 -1 20 9
    int pair[2] = { three, 0 };
    put(int3(volumeOf(three), volumeOf(int3(three, 0, 5)), volumeOf(pair)));    //= 6 30 12
}
