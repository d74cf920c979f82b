RWStructuredBuffer<float> sink;

void halve(float x, out float result) { result = x / 2; }
void grow(inout float x) { x *= 2; }
[Differentiable] float halved(float x) { float y; halve(x, y); return y; }      //~ E0701 `halve` is not differentiable
[Differentiable] float grown(float x) { grow(x); return x; }                    //~ E0701 `grow` is not differentiable

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    sink[0] = fwd_diff(halved)(diffPair(sink[1], 1.0)).d;
    var pair = diffPair(sink[1]);
    bwd_diff(grown)(pair, 1.0);
    sink[2] = pair.d;
}
