// Lines with adjacency become points, and the positions pass through the geometry shader.
//% topology 6
//% vertices 0 4

struct Vertex { float4 position : SV_Position; int number : NUMBER; }

[shader("vertex")]
Vertex place(uint id : SV_VertexID) { return { float4(0.5 * id - 0.75, 0, 0.5, 1), id * id }; }

struct Dot : Vertex { float size : SV_PointSize; }

[shader("geometry")] [maxvertexcount(4)]
void reverse(lineadj Vertex vertices[4], inout PointStream<Dot> stream)
{
    for (int i = 0; i < 4; i++)
    {
        Dot dot;
        dot.position = vertices[i].position;
        dot.number = vertices[3 - i].number;
        dot.size = 1;
        stream.Append(dot);
    }
}

[shader("fragment")]
int4 shade(int number : NUMBER) : SV_Target { return number; }      //= shade.0: 4*9 4*4 4*1 4*0
