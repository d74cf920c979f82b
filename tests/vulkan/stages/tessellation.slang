// A patch of two points becomes one of four, which is cut into four columns.
//% patch 2
//% vertices 0 2

struct Point { float2 at : POSITION; }
struct Constants { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float2 sums : SUMS; }
struct Corner { float4 position : SV_Position; float square : SQUARE; float3 facts : FACTS; }

[shader("vertex")]
Point place(uint id : SV_VertexID) { return { 2.0 * id - 1 }; }

Constants measure(InputPatch<Point, 2> input, const OutputPatch<Point, 4> output, uint patch : SV_PrimitiveID)
{
    return { { 1, 4, 1, 4 }, { 4, 1 }, float2(input[1].at.x - input[0].at.x, output[1].at.x + 4 * output[3].at.y + patch) };
}

[shader("hull")] [domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(4)] [patchconstantfunc("measure")]
Point widen(InputPatch<Point, 2> input, uint id : SV_OutputControlPointID)
{
    return { float2(input[id % 2].at.x, input[id / 2].at.y) };
}

[shader("domain")] [domain("quad")]
Corner evaluate(Constants constants, float2 uv : SV_DomainLocation, const OutputPatch<Point, 4> patch)
{
    let at = lerp(lerp(patch[0].at, patch[1].at, uv.x), lerp(patch[2].at, patch[3].at, uv.x), uv.y);
    return { float4(at, 0.5, 1), 16 * uv.x * uv.x, float3(constants.sums, constants.edges[1]) };
}

// Between the columns' edges, the square is interpolated linearly.
[shader("fragment")]
float4 shade(Corner input) : SV_Target { return float4(input.square, input.facts); }
//= shade.0: _ 2.0 5.0 4.0   2.5 2.0 5.0 4.0   6.5 2.0 5.0 4.0   _ 2.0 5.0 4.0
