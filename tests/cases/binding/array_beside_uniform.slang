#include "put.slangh"
ConstantBuffer<uint> which;     //# which: 0.1  //< which: 2
Sampler2D all[];                //# all: 2.0 Unbounded  //# all.sampler: 2.1 Unbounded

struct Spare { Texture2D image; RWStructuredBuffer<int> counts; }
ParameterBlock<Spare> spare;    //# spare.image: 1.0 Vertex Fragment Compute filterable: true  //# spare.counts: Fragment Compute

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(all[which].SampleLevel(0.5, 0).w);      //= 20.0
}
