struct Both
{
    float4 position : SV_Position;
    uint corner : SV_VertexID;                  //~ E0606 an input of a vertex shader, not an output
}

[shader("vertex")]
Both place(
    uint unknown : SV_Corner,                   //~ E0606 no system value `SV_Corner`
    float copy : SV_InstanceID,                 //~ E0606 is a `uint`, not a `float`
    float2 patch : SV_DomainLocation,           //~ E0606 the geometry or tessellation stages
    double wide : WIDE)                         //~ E0607 `double`
{
    return {};
}

[shader("fragment")]
void shade(
    out float first : SV_Depth,
    out float second : SV_DepthLessEqual,       //~ E0606 used twice
    out float4 color : SV_Target1,
    [[vk::location(1)]] out float4 again)       //~ E0607 location 1 is used twice
{
    first = 0; second = 0; color = 0; again = 0;
}

[shader("fragment")]
void blend([[vk::location(0), vk::index(1)]] out float4 alone) { alone = 0; }   //~ E0607 dual-source
