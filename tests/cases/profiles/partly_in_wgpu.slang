// What wgpu's ray-tracing pipelines and cooperative matrices lack.
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> numbers;
typealias Tile<let size : int> = linalg.CoopMat<float, MemoryScope.Subgroup, size, size, linalg.CoopMatMatrixUse.MatrixAccumulator>;
static const let ROWS = linalg.CoopMatMatrixLayout.RowMajor;

[shader("raygeneration")]
void second() { float t = 0; TraceRay(scene, 0, 1, 0, 0, 1, {}, t); }       //~ E0002 one miss shader

[shader("anyhit")]
void refuse(inout float t) { IgnoreHit(); }                                 //~ E0002 #[target(vulkan)]

[shader("compute")] [numthreads(8, 1, 1)]
void filled() { Tile<8>(1.0).Store<ROWS>(numbers, 0, 8); }                  //~ E0002 start as zero

[shader("compute")] [numthreads(8, 1, 1)]
void large() { Tile<32>.Load<ROWS>(numbers, 0, 32).Store<ROWS>(numbers, 1, 32); }    //~ E0002 16 by 16

[shader("compute")] [numthreads(8, 1, 1)]
void element() { numbers[0] = Tile<8>.Load<ROWS>(numbers, 0, 8)[0]; }       //~ E0002 #[target(vulkan)]
