#include "put.slangh"
import support.shapes;

StructuredBuffer<float> input;                    //< input: 3.0 9.0

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var square = Square(input[0]);
    put(measure(square));                         //= 122.0
    square.around = 8;
    put(square.size());                           //= 2.0
    put(measure(Point(1, 2)));                    //= 100.0
    put(choose(input[0] > 1).area());             //= 9.0
    put(along(Point(1, 2) + Point(3, 4)));        //= 6.0
    put(along(Point(1, 2), Axis.X));              //= 1.0
    put(TAU.squared());                           //= 39.0625

    var grid = Grid<int, 3>(2);
    grid[1] = 7;
    put(grid.sum());                              //= 11

    put(tools.find(5).value);                     //= 4
    put(tools::find(9).hasValue);                 //= false
    put(tools.split(2.5)._1);                     //= 0.5
    put(tools.total(1, 2u, 3));                   //= 6
    put(tools.scaled(2, input[1]));               //= 18.0
    put(tools.classify(int(input[0]) - 3));       //= 11
    put(tools.turn(float3x3(2, 0, 0, 0, 2, 0, 0, 0, 2), float3(1, 0, 0))); //= 0.0 0.0 1.0
    put(fwd_diff(tools.cube)(diffPair(2.0, 1.0)).d); //= 12.0
    put(tools.fetch(input, 1));                   //= 5.0
}
