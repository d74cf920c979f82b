[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform ImmutablePtr<uint> fixed)
{
    *fixed = 1;                 //~ E0304
    let next = &fixed[1];
    *next = 1;                  //~ E0304
}
