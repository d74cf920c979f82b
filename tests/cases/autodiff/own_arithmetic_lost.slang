// A derivative cannot keep `terms` from one call of `dadd` to the next.
struct Sums : IDifferentiable { typealias Differential = Sums; float value; int terms; }
struct Sample : IDifferentiable     //~ E0002 has its own `dadd`
{
    typealias Differential = Sums;
    float value;
    [Differentiable] static Sums dadd(Sums a, Sums b) { return { a.value + b.value, a.terms + b.terms + 1 }; }
}
[Differentiable] float square(Sample sample) { return sample.value * sample.value; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var pair = diffPair(Sample(2));
    bwd_diff(square)(pair, 1);
}
