struct Vertex { float4 at : SV_Position; }
struct Culled { float4 at : SV_Position; bool no : SV_CullPrimitive; }      //~ E0607 `OutputPrimitives`
struct Bare { float value; }

[shader("mesh")] [outputtopology("triangle")]
void lacksIndices(OutputVertices<Vertex, 3> v) {}                           //~ E0607 needs an `OutputVertices`

[shader("mesh")] [outputtopology("line")]
void wrongCorners(OutputVertices<Vertex, 3> v, OutputIndices<uint3, 1> t) {}    //~ E0607 are a `uint2`

[shader("mesh")] [outputtopology("triangle")]
void lacksPosition(OutputVertices<Bare, 3> v, OutputIndices<uint3, 1> t) {}     //~ E0607 no `SV_Position`

[shader("mesh")] [outputtopology("triangle")]
void misplaced(OutputVertices<Culled, 3> v, OutputIndices<uint3, 1> t) {}

[shader("mesh")] [outputtopology("triangle")]
void counts(OutputVertices<Vertex, 3> v, OutputIndices<uint3, 1> t, OutputPrimitives<Bare, 2> p) {} //~ E0607 indices for 1

[shader("mesh")] [outputtopology("triangle")]
void empty(OutputVertices<Vertex, 0> v, OutputIndices<uint3, 1> t) {}       //~ E0607 1 to 1024 elements

[shader("compute")] [numthreads(1, 1, 1)]
void computes(in payload Bare given) {}                                     //~ E0607 only a mesh shader
