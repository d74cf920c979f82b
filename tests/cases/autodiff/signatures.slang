// A custom derivative, a `Differential` and a witness must each fit what they stand for.
typealias Pair = DifferentialPair<float>;

float plain(float x) { return x; }
[ForwardDifferentiable] float forward(float x) { return x; }
[BackwardDerivative(back)] float backward(float x) { return x; }
void back(inout Pair x, float d) {}

[ForwardDerivative(back)] float wrongForward(float x) { return x; }     //~ E0703 cannot be the forward derivative
[BackwardDerivative(plain)] float wrongBackward(float x) { return x; }  //~ E0703 cannot be the backward derivative
[BackwardDerivativeOf(backward)] void second(inout Pair x, float d) {}  //~ E0703 already has one
[PrimalSubstitute(plain)] [Differentiable] float stood(float x) { return x; } //~ E0703 needs `[Differentiable]`

struct Slope : IDifferentiable { float dx; }
struct Point : IDifferentiable
{
    typealias Differential = Slope;
    [DerivativeMember(Slope.dx)] float x;
    float y;                                      //~ E0700 has no field `float y`
    [DerivativeMember(Slope.dx)] int id;          //~ E0700 `int` is not differentiable
}

interface ICurve { [Differentiable] float at(float t); }
struct Line : ICurve { float at(float t) { return t; } } //~ E0700 meets a differentiable requirement

void use(Pair x)
{
    fwd_diff(plain)(x);                           //~ E0700 is not differentiable
    bwd_diff(forward)(x, 1.0);                    //~ E0700 only differentiable forward
    fwd_diff(backward)(x);                        //~ E0700 only differentiable in reverse
}

float late(float a = 1, float b) { return a; }    //~ E0206 needs a default value
