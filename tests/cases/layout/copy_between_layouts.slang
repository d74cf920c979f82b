struct Limits { float low; bool isOpen; }
struct Band { uint id; Limits limits; float3 tint; float weights[10]; }
ConstantBuffer<Band> current;
//< current: 1 _ _ _  2.0 true _ _  3.0 4.0 5.0 _  32*0 6.0 _ _ _ 7.0
RWStructuredBuffer<Band> natural;
//= natural: 1 2.0 true _  3.0 4.0 5.0  8*0 6.0 7.0
RWStructuredBuffer<Band, ScalarDataLayout> packed;
//= packed: 16*0  1 2.0 true 3.0 4.0 5.0  8*0 6.0 7.0

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    natural[z] = current;
    packed[z + 1] = natural[z];
}
