// Interface values as variables, fields, elements and results, whose types only the device knows.
//@ conformance Square:IShape=1
//@ conformance Strip:IShape=2
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 0 1 2

[anyValueSize(8)] interface IShape { int area(); [mutating] void grow(); }
struct Square : IShape { int side; int area() { return side * side; } [mutating] void grow() { side++; } }
struct Strip : IShape { int2 size; int area() { return size.x * size.y; } [mutating] void grow() { size.x++; } }
struct Framed { int margin; IShape inner; }

IShape make(int kind) { if (kind == 0) return Square(3); return Strip(int2(2, 5)); }
int twice<T : IShape>(T shape) { return 2 * shape.area(); }
int sideOf(IShape shape) { if (let square = shape as Square) return square.side; return -1; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    IShape shape = make(given[0]);
    let before = shape;
    shape.grow();
    put(int3(shape.area(), before.area(), twice(shape)));               //= 16 9 32
    put(bool2(shape is Square, shape is Strip));                        //= true false
    put(int2(sideOf(shape), sideOf(make(given[1]))));                   //= 4 -1

    IShape all[2] = { shape, make(given[1]) };
    all[given[1]].grow();
    Framed framed = { 1, all[given[1]] };
    put(int2(all[given[0]].area(), framed.inner.area() + framed.margin));   //= 16 16

    put(createDynamicObject<IShape>(given[1], int2(6, 7)).area());      //= 36
    put(createDynamicObject<IShape>(given[2], int2(6, 7)).area());      //= 42
}
