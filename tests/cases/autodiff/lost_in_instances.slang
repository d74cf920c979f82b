// These losses only show once the types are known.
RWStructuredBuffer<float> result;

struct Two : IDifferentiable { float x, y; }
[Differentiable] float viaBytes(float x)
{
    return bit_cast<Two>(float2(x, 1)).x;         //~ E0701 bytes have no derivative
}

struct Fixed : IDifferentiable { int raw; typealias Differential = float; }
[ForwardDerivative(packForward)] Fixed pack(float x) { return { int(x * 4) }; } //~ E0002 belong to no field
DifferentialPair<Fixed> packForward(DifferentialPair<float> x) { return diffPair(pack(x.p), x.d); }
[ForwardDifferentiable] Fixed packed(float x) { return pack(x); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = fwd_diff(viaBytes)(diffPair(1.0, 1.0)).d + fwd_diff(packed)(diffPair(1.0, 1.0)).d;
}
