[shader("compute")] [numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchTreadID) {}     //~ E0606 did you mean `SV_DispatchThreadID`
