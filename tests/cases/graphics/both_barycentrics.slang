[shader("fragment")]
float3 shade(float3 a : SV_Barycentrics, noperspective float3 b : SV_Barycentrics1) : SV_Target   //~ E0606 not both
{
    return a + b;
}
