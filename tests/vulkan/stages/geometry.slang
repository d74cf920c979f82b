// Each of two points becomes two rectangles, one for each instance of the geometry shader.
//% topology 0
//% vertices 0 2

struct Seed { float left : LEFT; float weights[2] : WEIGHT; }
struct Corner { float4 position : SV_Position; float3 tint : COLOR; uint primitive : SV_PrimitiveID; }

[shader("vertex")]
Seed plant(uint id : SV_VertexID) { return { float(id) - 1, { 1, 10 + id } }; }

void emit(inout TriangleStream<Corner> stream, float2 at, float3 tint, uint primitive)
{
    stream.Append({ float4(at, 0.5, 1), tint, primitive });
}

[shader("geometry")] [maxvertexcount(4)] [instance(2)]
void grow(point Seed seed[1], uint primitive : SV_PrimitiveID, uint instance : SV_GSInstanceID, inout TriangleStream<Corner> stream)
{
    for (int corner = 0; corner < 4; corner++)
    {
        let x = seed[0].left + 0.5 * (instance + corner / 2);
        emit(stream, float2(x, corner % 2 * 2 - 1), float3(x, seed[0].weights[instance], instance), 5 + primitive);
    }
    stream.RestartStrip();
}

[shader("fragment")]
float4 shade(Corner input) : SV_Target { return float4(input.tint, input.primitive); }
//= shade.0: -0.75 1.0 0.0 5.0   -0.25 10.0 1.0 5.0   0.25 1.0 0.0 6.0   0.75 11.0 1.0 6.0
