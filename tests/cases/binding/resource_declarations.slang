StructuredBuffer<float> readOnly : register(u0);        //~ E0602 needs a `t` register
AppendStructuredBuffer<float> appended : register(t1);  //~ E0602 needs a `u` register
RWTexture2D written[2] : register(t2);                  //~ E0602 needs a `u` register
SamplerComparisonState nearer : register(t3);           //~ E0602 needs a `s` register
Sampler2D combined : register(s4);
[[vk::location(0)]] Texture2D located;                  //~ E0602 vk::binding
Texture2D<float2x2> matrices;                           //~ E0307 one to four numbers
const float preset = 1;                                 //~ E0206 `static const`
[SpecializationConstant] static const int fixed = 1;    //~ E0207 cannot be `static`

float look(Optional<Texture2D> image) { return 0; }     //~ E0307 never absent
