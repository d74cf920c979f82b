// A matrix order reaches a field through generic arguments and associated types. By rows, the word
// after the first is [0][1]; by columns that is the third.
#include "put.slangh"
import ordered;

struct Twice<T> { T m[2]; float after; }
struct Inner<T> { Holder<T> held; }
struct Buffers<T> { StructuredBuffer<T> all; }
struct Concrete { HasRows.M m; column_major Rows overridden; float after; }

StructuredBuffer<Holder<row_major float2x3>> direct;    //# direct: after@32 stride=48
StructuredBuffer<Holder<float2x3>> plain;               //# plain: after@24 stride=32
StructuredBuffer<Twice<Rows>> twice;                    //# twice: after@64 stride=80
StructuredBuffer<Holder<Rows[2]>> array;                //# array: after@64 stride=80
StructuredBuffer<Inner<Rows>> inner;                    //# inner: stride=48
StructuredBuffer<Member<HasRows>> member;               //# member: after@32 stride=48
StructuredBuffer<Concrete> concrete;                    //# concrete: overridden@32 after@56
StructuredBuffer<Tuple<Rows, float>> tuple;             //# tuple: _1@32 stride=48
StructuredBuffer<Optional<Rows>> optional;              //# optional: stride=48
Buffers<Rows> buffers;
ByteAddressBuffer bytes;
//< direct: 0.0 1.0 2.0 _ 3.0 4.0 5.0 _ 6.0 _ _ _
//< plain: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 _
//< twice: _ _ _ _ _ _ _ _ 0.0 1.0 2.0 _ 3.0 4.0 5.0 _ 6.0 _ _ _
//< array: _ _ _ _ _ _ _ _ 0.0 1.0 2.0 _ 3.0 4.0 5.0 _ 6.0 _ _ _
//< inner: 0.0 1.0 2.0 _ 3.0 4.0 5.0 _ 6.0 _ _ _
//< member: 0.0 1.0 2.0 _ 3.0 4.0 5.0 _ 6.0 _ _ _
//< concrete: 0.0 1.0 2.0 _ 3.0 4.0 5.0 _ 0.0 1.0 2.0 3.0 4.0 5.0 6.0 _
//< tuple: 0.0 1.0 2.0 _ 3.0 4.0 5.0 _ 6.0 _ _ _
//< optional: 0.0 1.0 2.0 _ 3.0 4.0 5.0 _ 1 _ _ _
//< buffers.all: 0.0 1.0 2.0 _ 3.0 4.0 5.0 _
//< bytes: 0.0 1.0 2.0 3.0 4.0 5.0 6.0

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(direct[0].m[1]); put(plain[0].m[1]);                    //= 3.0 4.0 5.0 1.0 3.0 5.0
    put(twice[0].m[1][1]); put(array[0].m[1][1]);               //= 3.0 4.0 5.0 3.0 4.0 5.0
    put(inner[0].held.m[1]); put(member[0].m[1]);               //= 3.0 4.0 5.0 3.0 4.0 5.0
    put(concrete[0].m[1]); put(concrete[0].overridden[1]);      //= 3.0 4.0 5.0 1.0 3.0 5.0
    put(tuple[0]._0[1]); put(optional[0].value[1]);             //= 3.0 4.0 5.0 3.0 4.0 5.0
    put(buffers.all[0][1]);                                     //= 3.0 4.0 5.0
    put(corner(direct[0])); put(loadByRows(bytes));             //= 1.0 1.0
    put(loadFirst<Rows>(bytes)[0][1]);                          //= 1.0
    put(loadFirst<float2x3>(bytes)[0][1]);                      //= 2.0
    put(bytes.Load<Member<HasRows>>(0).m[0][1]);                //= 1.0
}
