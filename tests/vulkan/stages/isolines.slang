// One patch becomes a line of four segments, and the geometry shader gives the middle of each.
//% patch 1
//% vertices 0 1

struct Point { float x : X; }
struct Factors { float edges[2] : SV_TessFactor; }
struct Dot { float4 position : SV_Position; float size : SV_PointSize; float length : LENGTH; }

[shader("vertex")]
Point start() { return { -1 }; }

Factors four() { return { { 1, 4 } }; }

[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(1)] [patchconstantfunc("four")]
Point keep(InputPatch<Point, 1> input) { return input[0]; }

[shader("domain")] [domain("isoline")]
Point walk(float2 uv : SV_DomainLocation, const OutputPatch<Point, 1> patch) { return { patch[0].x + 2 * uv.x }; }

[shader("geometry")] [maxvertexcount(1)]
void halve(line Point ends[2], inout PointStream<Dot> stream)
{
    stream.Append({ float4((ends[0].x + ends[1].x) / 2, 0, 0.5, 1), 1, abs(ends[1].x - ends[0].x) });
}

[shader("fragment")]
float4 shade(float length : LENGTH) : SV_Target { return length; }      //= shade.0: 16*0.5
