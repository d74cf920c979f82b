RWStructuredBuffer<float> x;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let a = x[0];
    x[0] = spirv_asm { result:$$float = OpNothing $a };         //~ E0901
    x[1] = spirv_asm { result:$$float = OpFNegate $a $a };      //~ E0901
    x[2] = spirv_asm { result:$$float = OpFNegate %unknown };   //~ E0901
    let items = Ptr<float[2]>(uint64_t(a));
    x[3] = spirv_asm { result:$$float = OpLoad $items };        //~ E0901 only a pointer to a number
}
