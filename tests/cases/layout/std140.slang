#include "put.slangh"
struct Pair { float low; float high; }
struct Data
{
    bool flag;              //< data: true _
    bool2 flags;            //< data: false 7
    float steps[2];         //< data: 1.0 _ _ _ 2.0 _ _ _
    Pair pair;              //< data: 3.0 4.0 _ _
    float2x2 shear;         //< data: 1.0 2.0 _ _ 3.0 4.0 _ _
    float3 along;           //< data: 5.0 6.0 7.0
    int last;               //< data: -8
    Pair pairs[2];          //< data: 9.0 10.0 _ _ 11.0 12.0 _ _
}
ConstantBuffer<Data> data;  //# data: Uniform size=144 flags@8 steps@16 pair@48 shear@64 last@108 pairs@112

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(data.flag); put(data.flags);            //= true false true
    put(data.steps[z + 1]);                     //= 2.0
    put(data.pair.high);                        //= 4.0
    put(data.shear[z]);                         //= 1.0 3.0
    put(mul(data.shear, float2(1, 10)));        //= 31.0 42.0
    put(mul(float2(1, 10), data.shear));        //= 21.0 43.0
    Data copy = data;
    copy.pairs[z].low = 0;
    put(copy.along); put(copy.last);            //= 5.0 6.0 7.0 -8
    put(copy.pairs[0].low + copy.pairs[1].low); //= 11.0
}
