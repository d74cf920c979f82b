// A declaration may have the name of its type, and some conversions that are easy to miss.
#include "put.slangh"
StructuredBuffer<int> x;        //< x: 0 5

struct Light { float power; };
enum Mode : uint { Off, On };
struct Lamp { Light Light; Mode Mode; };
struct Sun { Light Light() { return { 3 }; } };
namespace lit { typealias Light = Light; }

namespace borrowed { int pick() { return 1; } }
using namespace borrowed;
int pick() { return 2; }

int width(int16_t) { return 1; }
int width(uint16_t) { return 2; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Lamp lamp = { { 2 }, Mode.On };
    put(lamp.Light.power);              //= 2.0
    lit.Light light = Sun().Light();
    put(light.power);                   //= 3.0
    put(pick());                        //= 2
    uint2 modes = lamp.Mode;
    put(modes);                         //= 1 1
    var count = !x[0];
    count += 2;
    put(int2(count, ~!x[1]));           //= 3 -1
    put(int2(width(1), width(1u)));     //= 1 2
    put((float2x2(2) * float1(x[1]))[1]);       //= 10.0 10.0
    put(and(int2(x[0], x[1]), int2(1)));        //= false true
    put(float2.dadd(float2.dzero(), 4));        //= 4.0 4.0
    put(bool2(__isVector<float3>(), __isVector<float>()));      //= true false
}
