[[vk::binding(1, 2)]] ParameterBlock<float4> block;     //~ E0602 must be 0
[vk::constant_id(1)] const int first = 0;
[vk::constant_id(1)] const int second = 0;              //~ E0610 used twice
[vk::constant_id(65533)] const int reserved = 0;        //~ E0610 below 65533
[SpecializationConstant] const float2 pair = 0;         //~ E0610 `float`

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID) {}
