struct Overlapping
{
    float4 first;
    [[vk::offset(8)]] float second;         //~ E0600 `second` overlaps `first`
}
struct Misaligned
{
    [[vk::offset(4)]] float2 pair;          //~ E0600 not a multiple of 8
}
struct Endless { float all[]; }

StructuredBuffer<Overlapping> a;
ConstantBuffer<Misaligned> b;
ConstantBuffer<Endless> d;                  //~ E0601 without a length
struct Huge { float all[2000][100000]; }
ConstantBuffer<Huge> e;                     //~ E0003 2 GiB

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID) {}
