#include "put.slangh"
struct Nothing {}
struct Data { float first; Nothing nothing; int none[0]; float1 second; float1x2 row; }
RWStructuredBuffer<Data> data;      //< data: 1.0 2.0 3.0 4.0
ConstantBuffer<Nothing> takesNoBinding;
StructuredBuffer<float> after;      //# after: 0.2

Nothing pass(Nothing it) { return it; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    Data it = data[z];
    Nothing all[2];
    all[z] = pass(takesNoBinding);
    it.nothing = all[z + 1];
    put(it.second[z]); put(it.row[z]);  //= 2.0 3.0 4.0
    it.row *= 2;
    data[z] = it;                       //= data: 1.0 2.0 6.0 8.0
}
