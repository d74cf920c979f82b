// Assembly sees a `T*` as a pointer of SPIR-V's.
#include "put.slangh"

typealias Words = uint*;
[[vk::spirv_instruction(232)]] uint increment(uint* word, uint scope, uint semantics);
//< memory: 10 11 12

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform uint* words)    //< uniforms: &0
{
    put(spirv_asm { result:$$uint = OpLoad $words Aligned 4 });                 //= 10
    let address = uint64_t(words) + 4;
    let second = spirv_asm { result:$$Words = OpConvertUToPtr $address };
    put(*second);                                                               //= 11
    put(increment(words + 2, 1, 0));                                            //= 12
}
//= memory: 10 11 13
