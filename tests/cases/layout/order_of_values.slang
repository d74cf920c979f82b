// A value keeps the order that it was declared with, for a generic that takes its bytes.
#include "put.slangh"

typedef row_major float2x2 Rows;
struct Holder<T> { T m; }
struct Fields { row_major float2x2 m; }
StructuredBuffer<Rows> rows;    //< rows: 0.0 1.0 2.0 3.0
RWByteAddressBuffer bytes;      //< bytes: _ _ _ _ _ _ _ _

/// 1 if the matrix is stored by rows, and 2 if by columns.
float second<T>(T value) { bytes.Store(0, value); return bytes.Load<float>(4); }
float secondOfFirst<T>(StructuredBuffer<T> all) { return second(all[0]); }
float ofParameter(row_major float2x2 m) { return second(m); }
Rows byRows(float2x2 m) { return m; }
Holder<T> hold<T>(T m) { return { m }; }

float corner(StructuredBuffer<float2x2> all) { return all[0][0][1]; }
float corner(Holder<float2x2> holder) { return holder.m[0][1]; }
void scale(inout Holder<float2x2> holder) { holder.m *= 3; }
T twice<T : IArithmetic>(T x) { return x + x; }
[Differentiable] T square<T : IFloat>(T x) { return x * x; }
[Differentiable] float total(Rows m) { return square(m)[0][1]; }
int count<each T>(expand each T all) { return countof(T); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float2x2 plain = rows[0];
    Rows local = plain;
    let inferred = local;
    Fields fields = { plain };
    Rows array[1] = { plain };
    put(second(plain)); put(second(local)); put(second(inferred));          //= 2.0 1.0 1.0
    put(second(fields.m)); put(second(array)); put(second(array[0]));       //= 1.0 1.0 1.0
    put(second(rows[0])); put(secondOfFirst(rows));                         //= 1.0 1.0
    put(ofParameter(plain)); put(second(byRows(plain)));                    //= 1.0 1.0
    put(second((Rows)plain)); put(second(Rows(0, 1, 2, 3)));                //= 1.0 1.0
    put(second(local * 1)); put(second(abs(local)));                        //= 1.0 2.0
    put(second(hold(local))); put(second(hold(local).m));                   //= 1.0 1.0
    put(second(makeTuple(local, 1))); put(second(makeTuple(plain, 1)));     //= 1.0 2.0
    bytes.Store(0, local);
    put(bytes.Load<float>(4));                                              //= 1.0

    // The order changes no value, so types that differ in nothing else convert.
    Holder<Rows> held = hold(plain);
    put(corner(rows)); put(corner(held));                                   //= 1.0 1.0
    scale(held);
    put(held.m[0][1]); put(twice(local)[0][1]);                             //= 3.0 2.0
    Optional<Rows> maybe = plain;
    Tuple<Rows, int> pair = { plain, 1 };
    put(maybe.value[0][1]); put(pair._0[0][1]); put(count(local, plain));   //= 1.0 1.0 2
    DifferentialPair<Rows> input = diffPair(local, Rows(1));
    put(fwd_diff(total)(input).d);                                          //= 2.0
    bwd_diff(total)(input, 4);
    put(input.d[0][1]);                                                     //= 8.0
}
