#include "put.slangh"

int func2(int sample, int linear) { return sample * linear; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int sample = 1, centroid = 2, module = 3, set = 4, where = 5, optional = 6, indices[2] = {7, 8};
    sample += centroid;
    module = set * where;
    indices[0] = optional;
    put(int4(sample, module, indices[0], func2(2, 4)));   //= 3 20 6 8
    int matrix = 9;
    put(matrix < 10);                     //= true
}
