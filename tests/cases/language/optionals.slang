// Tuples, `Optional` and `Conditional`.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 7 2

Tuple<int, float> divide(int a, int b) { return makeTuple(a % b, float(a) / b); }
Optional<int> above(int n, int floor) { if (n > floor) return n - floor; return none; }

struct Vertex<let HAS_SHADE : bool>
{
    int id;
    Conditional<int, HAS_SHADE> shade;
    int shadeOr(int otherwise) { if (let value = shade.get()) return value; return otherwise; }
}
int shaded<let HAS_SHADE : bool>(int value)
{
    Vertex<HAS_SHADE> vertex;
    vertex.id = 1;
    vertex.shade = value;
    let first = vertex.shadeOr(-1);
    vertex.shade.set(value + 1);
    return 100 * first + vertex.shadeOr(-2);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var pair = divide(given[0], given[1]);
    put(pair._0); put(pair._1);                                         //= 1 3.5
    pair._0 += 3;
    let swapped = pair._1_0;
    put(swapped._0); put(swapped._1);                                   //= 3.5 4
    put(concat(pair, makeTuple(9))._2);                                 //= 9
    put(bool2(makeTuple(1, given[0]) < makeTuple(1, 8), makeTuple(2, 0) == makeTuple(given[1], 1)));    //= true false

    var rest = above(given[0], given[1]);
    put(rest.hasValue); put(rest.value); put(rest != none);             //= true 5 true
    rest = above(given[1], given[0]);
    put(rest.hasValue); put(rest == none);                              //= false true

    put(int2(shaded<true>(given[0]), shaded<false>(given[0])));         //= 708 -102
    put(int2(sizeof(Vertex<true>), sizeof(Vertex<false>)));             //= 8 4
    Conditional<int, true> present = given[1];
    Conditional<int, false> absent = given[1];
    put(bool2(present.get().hasValue, absent.get().hasValue));          //= true false
}
