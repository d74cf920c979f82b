// A pointer has scalar layout unless it names another.
#include "put.slangh"

struct Item { float a; float3 b; float c[2]; }
struct Matrices { row_major float2x3 rows; column_major float2x3 columns; bool flag; }
//< memory: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Item* items, uniform Matrices* copy)    //< uniforms: &0 &72
{
    put(items[1].b);                                                //= 7.0 8.0 9.0
    put(items[1].c[1]);                                             //= 11.0
    put(LayoutPtr<Item, Std430DataLayout>(items)[1].a);             //= 12.0
    put(LayoutPtr<Item, Std430DataLayout>(items).c[1]);             //= 8.0
    put(LayoutPtr<Item, Std140DataLayout>(items).c[1]);             //= 12.0
    let padded = LayoutPtr<Item, Std140DataLayout>(items);
    let second = &LayoutPtr<Item, Std430DataLayout>(items)[1];
    put(second.b.x);                                                //= 16.0
    put((*__getAddress(padded.c))[1]);                              //= 12.0
    put((&padded.b)[1].x);                                          //= 8.0
    let matrices = (Matrices*)items;
    put((*&matrices.rows)[1]);                                      //= 3.0 4.0 5.0
    put((*&matrices.columns)[1]);                                   //= 7.0 9.0 11.0
    put(matrices.rows[1]);                                          //= 3.0 4.0 5.0
    put(matrices.columns[1]);                                       //= 7.0 9.0 11.0
    put(matrices.columns[uint(items.b.x)][2]);                      //= 11.0
    put(Ptr<row_major float2x2>(items)[1][1]);                      //= 6.0 7.0
    Matrices swapped = { matrices.columns, matrices.rows, matrices.flag };
    *copy = swapped;
}
//= memory: 18*_   6.0 8.0 10.0 7.0 9.0 11.0   0.0 3.0 1.0 4.0 2.0 5.0   1
