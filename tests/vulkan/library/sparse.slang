#include "put.slangh"

Texture2D sparse;
Texture2D sparseResident;
SamplerState sampler;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    uint status;
    put(sparseResident.Load(int3(1, 2, 0), int2(1, 0), status).x);      //= 1.0
    put(CheckAccessFullyMapped(status));                                //= true
    sparse.Load(0, 0, status);
    put(CheckAccessFullyMapped(status));                                //= false
    put(sparseResident.SampleLevel(sampler, 0.5, 0, 0, status).w);      //= 1.0
    sparse.SampleLevel(sampler, 0.5, 0, 0, status);
    put(CheckAccessFullyMapped(status));                                //= false
}
