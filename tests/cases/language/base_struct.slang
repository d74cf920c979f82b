// Before Slang 2026, a struct can have one base struct.
#language slang 2025
module base_struct;
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 3

struct Point { int x; int twice() { return 2 * x; } [mutating] void move(int by) { x += by; } }
struct Pixel : Point { int shade; int sum() { return twice() + shade; } }
int place(Point point) { return point.x; }
void reset(inout Point point) { point.x = 1; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Pixel pixel = { given[0], 10 };
    pixel.move(2);
    put(int2(pixel.sum(), place(pixel)));               //= 20 5
    reset(pixel);
    put(int2(pixel.x, pixel.shade));                    //= 1 10
    // A comma in parentheses is an operator here.
    put((pixel.x++, pixel.x + 5));                      //= 7
}
