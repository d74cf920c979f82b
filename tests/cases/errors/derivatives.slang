float plain(float x) { return x; }
float caller(float x) { return no_diff plain(x); }                  //~ E0700 not `[Differentiable]`
[Differentiable] float value(float x) { return no_diff x; }         //~ E0700 detach
[Differentiable] float borrowed(__constref float x) { return x; }   //~ E0700 `__constref`
[Differentiable] void sink(float x, no_diff out float y) { y = x; } //~ E0701

[BackwardDerivative(byValue)] float custom(float x) { return x; }   //~ E0703 must be `inout`
void byValue(DifferentialPair<float> x, float adjoint) {}

[Differentiable]
float power(float x, int from)
{
    for (int i = from; i < 3; i++) x *= x;                          //~ E0702
    for (int i = 1; i < 8; i *= 2) x *= x;                          //~ E0702
    for (int i = 0; i < 3; from++) x *= x;                          //~ E0702
    return x;
}

[Differentiable] flaot misspelled(float x) { return x; }            //~ E0200 `flaot`
void user(inout DifferentialPair<float> x) { bwd_diff(misspelled)(x, 1.0); }
