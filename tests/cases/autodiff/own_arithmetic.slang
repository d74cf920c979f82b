// Derivatives zero and add a type's differentials with its own `dzero` and `dadd`.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 3 1

// Its differentials combine by their maximum, so a plain sum or a plain zero would show.
struct Peak : IDifferentiable
{
    float height;
    float width;
    [Differentiable] static Peak dzero() { return { -100, -200 }; }
    [Differentiable] static Peak dadd(Peak a, Peak b) { return { max(a.height, b.height), max(a.width, b.width) }; }
}
void put(Peak peak) { put(float2(peak.height, peak.width)); }
struct Range : IDifferentiable { int id; Peak peak; float base; }

// Its `Differential` is another type, and only an extension with a condition makes it differentiable.
struct Gain<T> { T factor; int tag; }
struct Factor<T : __BuiltinFloatingPointType> : IDifferentiable { T factor; }
extension<T : __BuiltinFloatingPointType> Gain<T> : IDifferentiable
{
    typealias Differential = Factor<T>;
    [Differentiable] static Factor<T> dzero() { return { T(1) }; }
    [Differentiable] static Factor<T> dadd(Factor<T> a, Factor<T> b) { return { a.factor * b.factor }; }
}
struct Amplifier : IDifferentiable { Gain<float> gain; }

// `dadd` keeps a count beside the derivative.
struct Tally : IDifferentiable
{
    typealias Differential = Tally;
    float sum;
    int terms;
    [Differentiable] static Tally dadd(Tally a, Tally b) { return { a.sum + b.sum, a.terms + b.terms }; }
}

[Differentiable] float height(Peak peak) { return peak.height; }
[BackwardDerivative(readBack)] float read(Peak peak) { return peak.height; }
void readBack(inout DifferentialPair<Peak> peak, float d) { peak = diffPair(peak.p, Peak(d, -d)); }
[BackwardDerivative(countBack)] float count(Tally tally) { return tally.sum; }
void countBack(inout DifferentialPair<Tally> tally, float d) { tally = diffPair(tally.p, Tally(d, 1)); }
[BackwardDerivative(amplifyBack)] float amplify(Gain<float> gain) { return gain.factor; }
void amplifyBack(inout DifferentialPair<Gain<float>> gain, float d) { gain = diffPair(gain.p, Factor<float>(d)); }

[Differentiable] float unused(Peak peak) { return 1; }
[Differentiable] float oneField(Peak peak) { return peak.height * peak.height; }
[Differentiable] float twice(Peak peak) { return 2 * read(peak) + 5 * read(peak); }
[Differentiable] float inLoop(Peak peak, int n)
{
    Peak carried = { 0, 0 };
    float sum = 0;
    [MaxIters(4)] for (int i = 1; i <= n; i++)
    {
        if (i == 2)
            carried = peak;
        sum += i * read(carried);
    }
    return sum;
}
[Differentiable] float indexed(Peak peak, int at)
{
    Peak all[2];
    all[at] = peak;
    all[at].width = 0;
    return 3 * all[at].height + 2 * read(all[at]) + read(at > 0 ? peak : all[0]);
}
[Differentiable] float nested(Range range) { return 2 * read(range.peak) + 5 * read(range.peak) + 3 * range.base + range.base; }
[Differentiable] float chained(Amplifier amplifier) { return 2 * amplify(amplifier.gain) + 5 * amplify(amplifier.gain); }
[Differentiable] float counted(Tally tally) { return 2 * count(tally) + 5 * count(tally); }
[Differentiable] Peak stopped(Peak peak) { return detach(peak); }
[TreatAsDifferentiable] void overwrite(inout Peak peak) { peak.height = 7; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Peak peak = { 3, 4 };
    var pair = diffPair(peak);
    put(pair.d);                                                        //= -100.0 -200.0
    bwd_diff(unused)(pair, 1); put(pair.d);                             //= -100.0 -200.0
    bwd_diff(oneField)(pair, 1); put(pair.d);                           //= 6.0 -200.0
    bwd_diff(twice)(pair, 1); put(pair.d);                              //= 5.0 -2.0
    bwd_diff(inLoop)(pair, given[0], 1); put(pair.d);                   //= 3.0 -2.0
    bwd_diff(indexed)(pair, given[1], 1); put(pair.d);                  //= 3.0 -1.0

    pair = diffPair(peak, peak);
    put(fwd_diff(stopped)(pair).d);                                     //= -100.0 -200.0
    put(fwd_diff(height)(pair).d);                                      //= 3.0
    fwd_diff(overwrite)(pair); put(pair.d);                             //= -100.0 -200.0

    // What the compiler supplies for a struct or an array calls those of the parts.
    var range = diffPair(Range(1, peak, 2));
    put(range.d.peak);                                                  //= -100.0 -200.0
    bwd_diff(nested)(range, 1); put(range.d.peak); put(range.d.base);   //= 5.0 -2.0 4.0
    let sum = Range.dadd(range.d, range.d);
    put(sum.peak); put(sum.base);                                       //= 5.0 -2.0 8.0
    Peak both[2] = { peak, peak };
    put(diffPair(both).d[1]);                                           //= -100.0 -200.0

    var amplifier = diffPair(Amplifier(Gain<float>(3, 0)));
    put(amplifier.d.gain.factor);                                       //= 1.0
    bwd_diff(chained)(amplifier, 1); put(amplifier.d.gain.factor);      //= 10.0
    var tally = diffPair(Tally(3, 0));
    bwd_diff(counted)(tally, 1); put(tally.d.sum); put(tally.d.terms);  //= 7.0 2
}
