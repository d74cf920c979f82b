// slangc's layout: 16 bytes whose third word is the type's id, then the fields, tightly packed.
//@ conformance Disc:IShape=5
//@ conformance Box:IShape=7
#include "put.slangh"

[anyValueSize(16)] interface IShape { float area(); }
struct Disc : IShape { float radius; float area() { return 3 * radius * radius; } }
struct Box : IShape { uint count; float3 size; float area() { return count * size.x * size.z; } }

StructuredBuffer<IShape> shapes;      //< shapes: 0 0 7 0  2 3.0 4.0 5.0   0 0 5 0  2.0 0 0 0
RWStructuredBuffer<IShape> made;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(shapes[0].area());            //= 30.0
    put(shapes[1].area());            //= 12.0
    put(createDynamicObject<IShape>(5, 3.0).area()); //= 27.0
    made[0] = Disc(1.5);              //= made: 0 0 5 0  1.5 0 0 0
}
