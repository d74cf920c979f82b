#include "put.slangh"
struct Spread
{
    [[vk::offset(16)]] float second;
    [[vk::offset(4)]] float first;
    float third;
    [[vk::offset(1024)]] float2 far;
}
StructuredBuffer<Spread> spread;    //< spread: _ 1.0 _ _ 2.0 3.0 250*0 4.0 5.0
cbuffer Packed                      //< Packed: 6.0 7.0 8.0 9.0 _ _ 10.0
{
    float late : packoffset(c1.z);
    float3 along : packoffset(c0.y);
    float early : packoffset(c0);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(float3(spread[z].first, spread[z].second, spread[z].third));    //= 1.0 2.0 3.0
    put(spread[z].far);                                                 //= 4.0 5.0
    put(early); put(along); put(late);                                  //= 6.0 7.0 8.0 9.0 10.0
}
