#include "put.slangh"
typedef row_major float2x3 Rows;
struct Data
{
    float2x3 columns;       //< data: 1.0 4.0 2.0 5.0 3.0 6.0 _ _
    Rows rows[1];           //< data: 1.0 2.0 3.0 _ 4.0 5.0 6.0 _
    int2x2 whole;           //< data: 1 3 2 4
    bool2x2 flags;          //< data: 1 0 1 0
    row_major float2x3 ignored[1]; //~ W0602
}
StructuredBuffer<Data> data;            //# data: rows@32 whole@64 flags@80 ignored@96 stride=128
RWStructuredBuffer<float3x2> written;   //= written: 1.0 2.0 9.0 _ 4.0 5.0 8.0 _  7.0 0.0 0.0 _ 0.0 0.0 0.0 _

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(data[z].columns[1]); put(data[z].rows[z][1]);                   //= 4.0 5.0 6.0 4.0 5.0 6.0
    put(data[z].columns[z][z + 2]);                                     //= 3.0
    put(mul(data[0].columns, transpose(data[0].rows[0]))[1]);           //= 32.0 77.0
    put(mul(data[0].whole, data[0].whole)[0]);                          //= 7 10
    put(data[0].flags[z]);                                              //= true true
    written[0] = transpose(data[0].columns);
    written[0][z + 2] = float2(9, 8);
    written[1][z][z] = 7;
}
