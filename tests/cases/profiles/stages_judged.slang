// Without a choice, every entry point is compiled.
[shader("callable")] void call(inout float t) { t = 0; }//~ E0002 `#[entry_points]`
[shader("hull")] void control() {}                      //~ E0002 `control` needs the tessellation stages

[shader("vertex")]
float4 place(uint base : SV_StartVertexLocation) : SV_Position { return base; }     //~ E0002 in a uniform

[shader("compute")] [numthreads(1, 1, 1)]
void main() {}
