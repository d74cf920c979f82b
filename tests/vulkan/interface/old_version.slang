//% spirv 3
#include "put.slangh"

[[vk::binding(1)]] Texture2D textures[];
struct Pair { int a; int b[2]; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Pair* pairs)                                      //< uniforms: &0   //< memory: 1 2 3
{
    pairs[1] = pairs[0];                                            //= memory: 1 2 3 1 2 3
    put(textures[NonUniformResourceIndex(pairs.a)].Load(0).w);      //= 10.0
}
