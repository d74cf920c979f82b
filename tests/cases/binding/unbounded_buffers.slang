//@ skip naga: it takes an array of buffers for one buffer
//@ skip interpreter: it has no arrays of buffers without a length
#include "put.slangh"
StructuredBuffer<float> meshes[];       //# meshes: Unbounded
//< meshes.0: 1.0 2.0
//< meshes.1: 3.0 4.0 5.0

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID) //# main: BufferBindingArray
{
    put(meshes[z][1]);                                  //= 2.0
    put(meshes[NonUniformResourceIndex(z + 1)][2]);     //= 5.0
    put(meshes[z + 1].getCount() >= 3);                 //= true
}
