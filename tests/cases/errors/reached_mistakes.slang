// These are only warnings where no entry point reaches them.
RWStructuredBuffer<float> x;

float positive(float n) { if (n > 0) return 1; }            //~ E0313 without returning a `float`
float fourth(float3 v) { return v[3]; }                     //~ E0308 out of range
float3x3 rowOf(float3 v) { return float3x3(v); }            //~ E0301 too few components

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    x[0] = positive(x[1]) + fourth(x[2]) + rowOf(x[3])[0][0];
}
