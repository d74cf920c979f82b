// Forms that slangc accepts, and that get its meaning and a warning.
#include "put.slangh"
StructuredBuffer<float> x;      //< x: 1.0 2.0

enum Size { Small = 1.5 }                                       //~ W0001 so this is 1
struct Tools { [mutating] static void nothing() {} }            //~ W0010
int sign<let N : int>() { if (N < 0) return -1; else if (N > 0) return 1; }     //~ W0009 without returning
int unused(int n) { if (n > 0) return 1; }                      //~ W0009
float fourth(float3 v) { return v[3]; }                         //~ W0009 out of range
float4x4 grown(float3x4 m) { return float4x4(m, 1); }           //~ W0009 too few components

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float2 pair = float2(x[0], x[1]);
    put(float4(pair, 7));               //= 1.0 2.0 7.0 7.0
                                        //~^ W0005 used twice
    float4 listed = { 7, pair };        //~ W0005
    put(listed);                        //= 7.0 7.0 1.0 2.0
    float all[2.7] = {};                //~ W0001
    put(all.getCount() + int(Size.Small));      //= 3
    const int never;                    //~ W0010
    Tools.nothing;                      //~ W0010 does not call
    put(sign<-4>());                    //= -1
}
