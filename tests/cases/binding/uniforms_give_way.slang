#include "put.slangh"
[[vk::push_constant]] float pushed;         //< pushed: 2.0

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform float own)                //< uniforms: 3.0  //# uniforms: 0.1 Uniform
{
    put(pushed * own);                      //= 6.0
}
//@ skip vulkan: the uniforms stay a push constant
