// The type that names a layout is an empty struct anywhere else.
#include "put.slangh"
struct Box<T> { T held; int count; }
struct Data { float first; ScalarDataLayout nothing; float3 second; }
RWStructuredBuffer<Data, ScalarDataLayout> data;    //< data: 1.0 2.0 3.0 4.0 4*0.0
static Std430DataLayout global;

int take<L : IBufferDataLayout>(L layout) { return 3; }
bool isStd140(IBufferDataLayout layout) { return layout is Std140DataLayout; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    Box<CDataLayout> box = { {}, 4 };
    Std140DataLayout all[2] = {};
    put(box.count + take(box.held) + take(global));     //= 10
    IBufferDataLayout chosen = data[z].nothing;
    put(isStd140(chosen));                              //= false
    if (z == 0) chosen = all[z];
    put(isStd140(chosen));                              //= true
    data[z + 1] = data[z];                              //= data: 1.0 2.0 3.0 4.0 1.0 2.0 3.0 4.0
}
