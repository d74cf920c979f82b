// The differential of a pointer follows it through calls, variables, arrays, fields, loops and results.
#include "put.slangh"

RWStructuredBuffer<float> cells;          //< cells: 2.0 3.0 5.0 7.0 4*0.0

struct Cursor : IDifferentiablePtrType
{
    typealias Differential = Cursor;
    RWStructuredBuffer<float> buffer;
    uint at;

    [ForwardDerivative(readForward)] [BackwardDerivative(readBackward)]
    float read() { return buffer[at]; }
    static DifferentialPair<float> readForward(DifferentialPtrPair<Cursor> it) { return diffPair(it.p.read(), it.d.read()); }
    static void readBackward(DifferentialPtrPair<Cursor> it, float slope) { it.d.buffer[it.d.at] += slope; }
}

[ForwardDerivative(nextPair)]
Cursor next(Cursor it) { return { it.buffer, it.at + 1 }; }
DifferentialPtrPair<Cursor> nextPair(DifferentialPtrPair<Cursor> it) { return { next(it.p), next(it.d) }; }

[Differentiable] void advance(inout Cursor it) { it = next(it); }
[Differentiable] Cursor either(bool first, Cursor a, Cursor b) { return first ? a : b; }

[Differentiable]
float product(Cursor start, float scale)
{
    Cursor it = start;
    for (int i = 0; i < 3; i++)
    {
        scale *= it.read();
        advance(it);
    }
    return scale;
}

[Differentiable]
float picked(Cursor both[2], uint index)
{
    Cursor swapped[2] = { both[1], both[0] };
    return swapped[index].read() * either(index == 0, both[0], next(both[1])).read();
}

struct Range : IDifferentiablePtrType { typealias Differential = Range; Cursor first; Cursor last; }

[Differentiable]
float shortened(Range range)
{
    advance(range.first);
    range.last = range.first;
    return range.first.read() * range.last.read();
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    Cursor values = { cells, 0 }, slopes = { cells, 4 };
    let pair = DifferentialPtrPair<Cursor>(values, slopes);
    var scale = diffPair(2.0);
    bwd_diff(product)(pair, scale, 1.0);
    put(scale.d);                         //= 30.0
    put(float3(cells[4], cells[5], cells[6])); //= 30.0 20.0 12.0
    put(fwd_diff(product)(pair, diffPair(1.0)).d); //= 722.0

    let arrays = DifferentialPtrPair<Cursor[2]>({ values, next(next(values)) }, { slopes, next(next(slopes)) });
    bwd_diff(picked)(arrays, zero + 1, 1.0);
    put(float2(cells[4], cells[7]));      //= 37.0 2.0

    bwd_diff(shortened)(DifferentialPtrPair<Range>({ values, values }, { slopes, slopes }), 1.0);
    put(cells[5]);                        //= 26.0
}
