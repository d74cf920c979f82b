// Mesh and task shaders. A parameter of a type marked `[__mesh_output]` is passed by reference.

/// The vertices that a mesh shader writes, at most `N`. The same as `out vertices T name[N]`.
[__mesh_output("vertices")] struct OutputVertices<T, let N : uint>
{
    T __items[N];
    __subscript(uint index) -> T { ref { return __items[index]; } }
}

/// The corners of each primitive, as indices of vertices. The same as `out indices T name[N]`.
[__mesh_output("indices")] struct OutputIndices<T, let N : uint>
{
    T __items[N];
    __subscript(uint index) -> T { ref { return __items[index]; } }
}

/// Values for each whole primitive. The same as `out primitives T name[N]`.
[__mesh_output("primitives")] struct OutputPrimitives<T, let N : uint>
{
    T __items[N];
    __subscript(uint index) -> T { ref { return __items[index]; } }
}

/// Says how many vertices and primitives this group of a mesh shader gives. All threads call it once, before they write any.
[__intrinsic("set_mesh_counts")] void SetMeshOutputCounts(uint vertexCount, uint primitiveCount);

[__intrinsic("thread_index")] internal uint __thread_index();
[__intrinsic("set_mesh_payload")] internal void __set_mesh_payload<P>(P value);
[__intrinsic("set_mesh_grid")] internal void __set_mesh_grid(uint3 groups);

/// Starts groups of the mesh shader, which each read `data`. All threads of a task shader's group call it once, together.
void DispatchMesh<P>(uint x, uint y, uint z, __constref P data)
{
    GroupMemoryBarrierWithGroupSync();
    if (__thread_index() == 0)
        __set_mesh_payload(data);
    __set_mesh_grid(uint3(x, y, z));
}
