// The library's primitives trust their callers, so only the library may call them.
RWStructuredBuffer<uint> counts;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    __relaxed_add(counts[0], 1);      //~ E0204
    counts[1] = __count_bits(1u);     //~ E0204 internal to the standard library
}
