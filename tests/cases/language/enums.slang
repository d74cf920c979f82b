// Enums, flags and bit fields.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 5 -3

enum Level { Low, High = 5, Higher, Alias = High }
enum class Small : uint8_t { Last = 255 }
[UnscopedEnum] enum Side { Left = -1, Right }
[Flags] enum Access { Read, Write, Run }
extension Level { int doubled() { return 2 * int(this); } }

struct Packed { int low : 3; uint middle : 4; int high : 9; }

int nameOf(Level level)
{
    switch (level)
    {
    case Level.Low: return 1;
    case Level.High: return 2;
    default: return 3;
    }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(int4(int(Level.Higher), int(Level.Alias), int(Small.Last), int(Right)));    //= 6 5 255 0
    let level = Level(given[0]);
    put(int2(nameOf(level), level.doubled()));                          //= 2 10
    put(bool2(level == Level.Alias, level < Level.Higher));             //= true true
    put(sizeof(Small));                                                 //= 1

    var access = Access.Read | Access.Run;
    put(int3(int(access), int(access & Access(given[0] - 1)), int(Access.Write)));  //= 5 4 2

    // A bit field keeps its low bits, and leaves its neighbours alone.
    Packed packed = {};
    packed.middle = 31;
    packed.low = given[0];
    packed.high = given[1];
    packed.middle -= 2;
    put(int3(packed.low, packed.middle, packed.high));                  //= -3 13 -3
    put(sizeof(Packed));                                                //= 4
}
