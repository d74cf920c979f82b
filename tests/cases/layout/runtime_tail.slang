#include "put.slangh"
struct List { uint count; float2 items[]; }
struct Nested { float scale; List list; }
GLSLShaderStorageBuffer<List> list;         //< list: 2 _ 1.0 2.0 3.0 4.0 0.0 0.0
GLSLShaderStorageBuffer<Nested> nested;     //< nested: 10.0 _ 1 _ 5.0 6.0 7.0 8.0

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(list.items.getCount()); put(nested.list.items.getCount());  //= 3 2
    list.items[list.count++] = nested.list.items[z + 1] * nested.scale;
    //= list: 3 _ 1.0 2.0 3.0 4.0 70.0 80.0
}
