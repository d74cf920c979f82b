// Whatever would lose a derivative in silence is an error.
RWStructuredBuffer<float> buffer;
Texture2D<float> picture;
SamplerState smooth;

struct Plain { float x; }
struct Scaled : IDifferentiable { float value; no_diff float scale; }
float plain(float x) { return x * x; }
void plainOut(float x, out float y) { y = x; }
[ForwardDifferentiable] float forward(float x) { return x; }

[Differentiable] float calls(float x)
{
    float y;
    plainOut(x, y);                               //~ W0009 `plainOut` is not differentiable
    y += plain(x);                                //~ E0701 `plain` is not differentiable
    y += forward(x);                              //~ E0701 only differentiable forward
    y += WaveActiveSum(x);                        //~ E0701 `WaveActiveSum` is not differentiable
    y += picture.SampleLevel(smooth, x, 0);       //~ E0701 `SampleLevel` is not differentiable
    int exponent;
    y += frexp(x, exponent);                      //~ E0701 `frexp` is not differentiable
    if (plain(x) > 1)
        y += plain(2) + no_diff plain(x) + picture.SampleLevel(smooth, detach(x), 0);
    return y;
}

[Differentiable] float places(float x)
{
    Plain p;
    Scaled s;
    buffer[0] = x;                                //~ E0701 cannot hold a derivative
    p.x = x;                                      //~ E0701 cannot hold a derivative
    s.scale = x;                                  //~ E0701 cannot hold a derivative
    buffer[1] = detach(x);
    return x;
}

[Differentiable] bool halve(inout float x) { x /= 2; return x > 1; }

[Differentiable] float loops(float x, int n)
{
    bool goesOn;
    goesOn = halve(x);
    while (goesOn) goesOn = halve(x);             //~ E0702
    for (int i = 0; i < n; i++) x *= x;           //~ E0702
    for (int i = 0; i < 4; i++) x *= x;
    for (;;) { if (x > 1) break; x *= x; break; }
    return x;
}
