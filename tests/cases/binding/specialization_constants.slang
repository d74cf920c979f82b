//@ constant 0=-2
//@ constant 1=0
//@ constant 65533=5
#include "put.slangh"
[SpecializationConstant] const uint divisor = 4;    //# divisor: id=1
[vk::constant_id(0)] const int bias = 3;            //# bias: id=0 3
[SpecializationConstant] const float ratio = 1.5;   //# ratio: id=2 1.5
[SpecializationConstant] const bool isOn = true;
[SpecializationConstant] const uint lanes = 1;
static const int reach = bias * bias + 1;

[shader("compute")] [numthreads(lanes, 1, 1)]       //# main: 1x1x1
void main(uint3 group : SV_GroupID, int2 id : SV_DispatchThreadID)
{
    put(reach);                                 //= 5
    put(isOn ? ratio * 2 : ratio);              //= 3.0
    put(divisor == 0 ? 7 : 12 / divisor);       //= 7
    put(group); put(id); put(WorkgroupSize());  //= 5 0 0 5 0 1 1 1
}
//@ skip vulkan: no constant offsets the group id
