// `reinterpret` and interface values take a matrix in its order. `bit_cast` always goes by rows.
//@ row-major
#include "put.slangh"
//@ conformance Three:IThree=0

typedef row_major float2x2 Rows;
typedef column_major float2x2 Columns;
[anyValueSize(48)] interface IThree { float3 corners(); }
struct Three : IThree
{
    Rows rows;
    Columns columns;
    float2x2 plain;
    float3 corners() { return float3(rows[0][1], columns[0][1], plain[0][1]); }
}
StructuredBuffer<float4> data;  //< data: 0.0 1.0 2.0 3.0

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float4 v = data[0];
    float4 all[3] = { v, v, v };
    float2x2 plain = float2x2(v.xy, v.zw);
    Rows rows = plain;
    Columns columns = plain;
    put(reinterpret<Rows>(v)[0][1]); put(reinterpret<float4>(rows).y);          //= 1.0 1.0
    put(reinterpret<Columns>(v)[0][1]); put(reinterpret<float4>(columns).y);    //= 2.0 2.0
    put(reinterpret<float2x2>(v)[0][1]); put(reinterpret<float4>(plain).y);     //= 1.0 1.0
    put(reinterpret<Columns>(rows)[0][1]);                                      //= 2.0
    put(reinterpret<float2x3>(all)[0][1]);                                      //= 1.0
    put(reinterpret<Three>(all).corners());                                     //= 1.0 2.0 1.0
    put(createDynamicObject<IThree>(0, all).corners());                         //= 1.0 2.0 1.0
    put(bit_cast<Columns>(v)[0][1]); put(bit_cast<float4>(plain).y);            //= 1.0 1.0
    put(bit_cast<Three>(all).corners());                                        //= 1.0 1.0 1.0
}
