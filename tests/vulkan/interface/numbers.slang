// slangc's numbers, with nothing split or moved.
#include "put.slangh"

struct Material { float gain; Texture2D layers[2]; Sampler2D combined; }
ParameterBlock<Material> material;          //< material: 2.0
//# material: 1.0 Uniform
//# material.layers: 1.1 Fixed 2
//# material.combined: 1.2
RWStructuredBuffer<int> buffers[2];         //# buffers: 0.1 Fixed 2   //< buffers.1: 6
[[vk::binding(5)]] Texture2D texture;       //# texture: 0.5
RWTexture1DArray<int> rows;                 //# rows: 0.2
StructuredBuffer<int> index;                //< index: 1

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(material.gain * material.layers[index[0]].Load(0).w);       //= 20.0
    put(material.combined.SampleLevel(0.5, 1).w);                   //= 1.0
    put(buffers[index[0]][0]);                                      //= 6
    rows[uint2(3, 1)] = 7;
    put(rows[uint2(3, 1)] + rows[uint2(3, 0)]);                     //= 7
    uint width, layers;
    rows.GetDimensions(width, layers);
    put(uint2(width, layers));                                      //= 4 2
}
