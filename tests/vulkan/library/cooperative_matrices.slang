// lavapipe has matrices of 8 by 8, and waves of 8 threads.
using namespace linalg;
typealias Matrix<T : __BuiltinArithmeticType, let use : CoopMatMatrixUse> = CoopMat<T, MemoryScope.Subgroup, 8, 8, use>;
typealias Sum = Matrix<float, CoopMatMatrixUse.MatrixAccumulator>;
static const let ROWS = CoopMatMatrixLayout.RowMajor;

RWStructuredBuffer<half> numbers;
RWStructuredBuffer<float> result;
groupshared half diagonal[64];

[shader("compute")] [numthreads(64, 1, 1)]
void fill(uint id : SV_GroupIndex) { numbers[id] = half(id); }

[shader("compute")] [numthreads(8, 1, 1)]
void multiply(uint id : SV_GroupIndex, uniform float* transposed)       //< uniforms: &0
{
    for (uint column = 0; column < 8; column++)
        diagonal[8 * id + column] = column == id ? half(id) : 0.0h;
    GroupMemoryBarrierWithGroupSync();
    let a = Matrix<half, CoopMatMatrixUse.MatrixA>.Load<ROWS>(numbers, 0, 8);
    let b = Matrix<half, CoopMatMatrixUse.MatrixB>.Load<ROWS>(diagonal, 0, 8);
    var product = coopMatMulAdd<float, false>(a, b, Sum(0.5));
    product.Store<ROWS>(result, 0, 8);
    product = product * 2.0 - Sum(1.0);
    for (uint i = 0; i < Sum.GetLength(); i++)
        product[i] += 1;
    product.Store<CoopMatMatrixLayout.ColumnMajor>(transposed, 0, 8);
}
//= 0.5 1.5 4.5 9.5 16.5 25.5 36.5 49.5   0.5 9.5 20.5 33.5 48.5 65.5 84.5 105.5
//= memory: 8*1.0   3.0 19.0 35.0 51.0 67.0 83.0 99.0 115.0
