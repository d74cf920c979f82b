// An alias keeps its matrix order, however it is named.
#include "put.slangh"

typedef row_major float2x3 Rows;
namespace shapes { typedef Rows Matrix; }
struct Traits { typedef row_major float2x3 Matrix; }
typealias Generic<T> = Rows;
struct Data
{
    shapes::Matrix inNamespace;     //< data: 1.0 2.0 3.0 _ 4.0 5.0 6.0 _
    Traits.Matrix inStruct;         //< data: 2.0 3.0 4.0 _ 5.0 6.0 7.0 _
    ::Rows global;                  //< data: 3.0 4.0 5.0 _ 6.0 7.0 8.0 _
    Generic<int> generic;           //< data: 4.0 5.0 6.0 _ 7.0 8.0 9.0 _
}
StructuredBuffer<Data> data;        //# data: inStruct@32 global@64 generic@96 stride=128

struct Pair<A, B> { A first; B second; }
StructuredBuffer<Pair<int, Rows>> pairs;    //# pairs: second@16 stride=48

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(data[0].inNamespace[1]);    //= 4.0 5.0 6.0
    put(data[0].inStruct[1]);       //= 5.0 6.0 7.0
    put(data[0].global[1]);         //= 6.0 7.0 8.0
    put(data[0].generic[1]);        //= 7.0 8.0 9.0
}
