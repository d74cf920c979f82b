// `gl::binding` is another name, and the names of attributes ignore case.
[[gl::binding(5, 1)]] RWStructuredBuffer<uint> first;    //# first: 1.5
[[VK::Binding(7)]] RWStructuredBuffer<uint> second;      //# second: 0.7

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    first[0] = 1;     //= first: 1
    second[0] = 2;    //= second: 2
}
