// The derivatives of two calls that read one field meet in the struct's own `dadd`, here the maximum.
// Those of two reads within one call are summed, as in slangc.
#include "put.slangh"
StructuredBuffer<int> given;    //< given: 1 2

struct Peak : IDifferentiable
{
    float height;
    float2 place;
    [Differentiable] static Peak dadd(Peak a, Peak b) { return { max(a.height, b.height), max(a.place, b.place) }; }
}
struct Range : IDifferentiable { int id; Peak peak; }
struct Later { float value; }
extension Later : IDifferentiable
{
    typealias Differential = Later;
    [Differentiable] float get() { return value; }
    [Differentiable] static Later dzero() { return { 0 }; }
    [Differentiable] static Later dadd(Later a, Later b) { return { max(a.value, b.value) }; }
}

[Differentiable] float two(Peak peak) { return 2 * peak.height; }
[Differentiable] float three(Peak peak) { return 3 * peak.height; }
[Differentiable] float calls(Peak peak) { return two(peak) + three(peak); }
[Differentiable] float direct(Peak peak) { return 2 * peak.height + 3 * peak.height; }
[Differentiable] float copied(Peak peak) { float height = peak.height; return 2 * height + 3 * height; }
[Differentiable] float depth(Peak peak) { return peak.place.y; }
[Differentiable] float lanes(Peak peak) { return 2 * depth(peak) + 3 * depth(peak); }
[Differentiable] float looped(Peak peak)
{
    float sum = 0;
    for (int i = 0; i < 2; i++) sum += i == 0 ? two(peak) : three(peak);
    return sum;
}
[Differentiable] float stored(Peak peak, int at)
{
    Peak all[2] = {};
    all[at] = peak;
    return 2 * all[at].height + 3 * all[at].height + two(all[at]);
}
[Differentiable] float elements(Peak all[2], int at) { return two(all[at]) + three(all[at]) + two(all[1]); }
[Differentiable] float nested(Range range) { return two(range.peak) + three(range.peak); }
[Differentiable] float extended(Later later) { return 2 * later.get() + 3 * later.get(); }
struct Row : IDifferentiable
{
    float all[2];
    [Differentiable] static Row dadd(Row a, Row b) { return { { max(a.all[0], b.all[0]), max(a.all[1], b.all[1]) } }; }
}
[Differentiable] float pick(Row row, int at) { return row.all[at]; }
[Differentiable] float picked(Row row, int at) { return 2 * pick(row, at) + 3 * pick(row, at); }
[Differentiable] float built(float height)
{
    Peak peak = { height, float2(0) };
    float first = two(peak);
    peak.place.x = 1;
    return first + three(peak);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Peak peak = { given[1], float2(1) };
    var pair = diffPair(peak);
    bwd_diff(calls)(pair, 1); put(pair.d.height);                     //= 3.0
    bwd_diff(direct)(pair, 1); put(pair.d.height);                    //= 5.0
    bwd_diff(copied)(pair, 1); put(pair.d.height);                    //= 5.0
    bwd_diff(lanes)(pair, 1); put(pair.d.place);                      //= 0.0 3.0
    bwd_diff(looped)(pair, 1); put(pair.d.height);                    //= 3.0
    bwd_diff(stored)(pair, given[0], 1); put(pair.d.height);          //= 5.0
    Peak both[2] = { peak, peak };
    var array = diffPair(both);
    bwd_diff(elements)(array, given[0], 1); put(array.d[1].height);   //= 3.0
    var range = diffPair(Range(0, peak));
    bwd_diff(nested)(range, 1); put(range.d.peak.height);             //= 3.0
    var later = diffPair(Later(given[1]));
    bwd_diff(extended)(later, 1); put(later.d.value);                 //= 3.0
    Row row = { { 1, 2 } };
    var rows = diffPair(row);
    bwd_diff(picked)(rows, given[0], 1); put(rows.d.all[1]);          //= 3.0
    var height = diffPair(float(given[1]));
    bwd_diff(built)(height, 1); put(height.d);                        //= 3.0
}
