RWStructuredBuffer<uint> n;

uint twice(constexpr uint x) { return 2 * x; }
uint forwarded(uint x) { return twice(x + 1); }
void needsEven<let N : int>() { static_assert(N % 2 == 0, "N must be even"); } //~ E0315 N must be even

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    n[0] = forwarded(3);
    n[1] = twice(n[0]);               //~ E0305 needs a constant for `x`
    needsEven<2>();
    needsEven<3>();
}

[shader("compute")] [numthreads(1, 1, 1)]
void unknownCount()
{
    [ForceUnroll] for (uint i = 0; i < n[0]; i++) n[i] = 0; //~ E0500 not a constant
}

[shader("compute")] [numthreads(1, 1, 1)]
void tooMany()
{
    [ForceUnroll(2)] for (uint i = 0; i < 3; i++) n[i] = 0; //~ E0500 within 2 iterations
}

[shader("compute")] [numthreads(1, 1, 1)]
void billion()
{
    [ForceUnroll] for (uint i = 0; i < 1000000000; i++) n[i] = 0; //~ E0500 within 4096 iterations
}
