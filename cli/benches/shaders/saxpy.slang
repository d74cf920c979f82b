struct Params { float a; float3 bias; }

ConstantBuffer<Params> params;
StructuredBuffer<float> x;
RWStructuredBuffer<float> y;

[shader("compute")] [numthreads(64, 1, 1)]
void run(uint3 id : SV_DispatchThreadID) {
    if (id.x < y.getCount())
        y[id.x] += params.a * x[id.x] + params.bias.z;
}
