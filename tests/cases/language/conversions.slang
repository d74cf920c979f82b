#include "put.slangh"

struct Cheap { int value; __implicit_conversion(100) __init(int x) { value = x; } }
struct Dear { int value; __implicit_conversion(200) __init(int x) { value = x; } }
int choose(Cheap x) { return 1; }
int choose(Dear x) { return 2; }

interface IShape {}
struct Square : IShape {}
int taken<T : IShape>(T shape) { return 1; }
int taken(IShape shape) { return 2; }

int apply(functype(int) -> int function) { return function(20); }
vector<T, 3> thrice<T>(T value) { return vector<T, 3>(value, value, value); }

enum Level : uint { Low, High = 5 }
int tagOf<T : __EnumType>(T value) { return __slang_noop_cast<T.__Tag>(value).toInt(); }
int kind<T>() { return __isInt<T>() ? 1 : __isFloat<T>() ? 2 : 0; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(choose(0));                                             //= 1
    IShape shape = Square();
    put(taken(shape));                                          //= 1
    put(apply((int x) => x + 1));                               //= 21
    put(thrice(1.5));                                           //= 1.5 1.5 1.5
    Optional<int> absent = none;
    Optional<Optional<int>> nested = absent;
    put(nested.hasValue);                                       //= false
    put(tagOf(Level.High));                                     //= 5
    put(int3(kind<uint2>(), kind<float>(), kind<Square>()));    //= 1 2 0
    put(__realCast<float>(2) + __default<float>());             //= 2.0
    put(bool2(__type_equals<int, int>(), __type_equals(1, 1u)));    //= true false
    put(1_000 + 0x1_0);                                         //= 1016
}
