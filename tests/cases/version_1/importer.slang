// Namespaces, overloads, extensions, nested generics and an import, all from stored modules.
#include "put.slangh"
import support.names_v1;
StructuredBuffer<int> given;                            //< given: 1

struct Step : IMeasure { typealias Unit = bool; int measure() { return 8; } bool unit() { return true; } }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(namespaces());                                  //= 7 70 2 23
    put(members());                                     //= 12 12 7 2
    put(scalars());                                     //= 1 2 3 4
    put(aggregates());                                  //= 5 6 7 8
    put(generics());                                    //= 9 10 11 15
    put(imported());                                    //= 12 1000 4 50
    put(accessors());                                   //= 3 11 17 21
    put(nested());                                      //= 5 214 16 7
    put(extensions());                                  //= 31 32 33 8
    put(dynamic(given[0] == 1)); put(dynamic(given[0] == 0));   //= 18 8
    put(slope(3));                                      //= 12.0

    // Stored generic code, with a type that it has never seen.
    Outer<bool, 3> outer = {};
    put(outer.with(1).total(Box<Step>(Step())));        //= 219
    put(pick(Step())); put(sun::core::shine());         //= 11 70
}
