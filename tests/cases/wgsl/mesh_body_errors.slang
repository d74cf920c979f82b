struct Vertex { float4 at : SV_Position; }

[shader("mesh")] [outputtopology("triangle")]
void reads(OutputVertices<Vertex, 3> v, OutputIndices<uint3, 1> t)
{
    SetMeshOutputCounts(3, 1);
    v[1].at = v[0].at;                                                      //~ E0607 cannot read its outputs
}

[shader("mesh")] [outputtopology("triangle")]
void silent(OutputVertices<Vertex, 3> v, OutputIndices<uint3, 1> t) {}      //~ E0213 must call `SetMeshOutputCounts`

[shader("amplification")]
void idle() {}                                                              //~ E0213 must call `DispatchMesh`

[shader("amplification")]
void undecided(uint group : SV_GroupID)
{
    if (group == 0)
        DispatchMesh(1, 1, 1, 1.0);
    else
        DispatchMesh(1, 1, 1, 1);                                           //~ E0607 the same type
}
