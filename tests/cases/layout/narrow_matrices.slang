// An array of matrices with two columns, as a field. naga's HLSL has it right only in a variable.
struct Pair { float2x2 m[2]; };
RWStructuredBuffer<Pair> pairs;     //< pairs: 8*0.0  1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0  8*0.0

[noinline] Pair swapped(Pair pair) { return { { pair.m[1], pair.m[0] } }; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    pairs[0] = pairs[1];            //= pairs: 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0
    pairs[2] = swapped(pairs[1]);   //= pairs: 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0  5.0 6.0 7.0 8.0 1.0 2.0 3.0 4.0
}
