// Whatever is only mentioned, or folds away, is no error of the profile.
#include "put.slangh"

struct Node { float weight; Node* next; Ptr<float, Access.Read, AddressSpace.Device> extra; }
typealias Address<T> = ImmutablePtr<T>;
struct Material { DescriptorHandle<Texture2D> albedo; ConstBufferPointer<Node> first; }

float total(Node* node)
{
    float sum = 0;
    for (Node* at = node; at != nullptr; at = at->next)
        sum += (*at).weight + at.weight + at[1].extra[0] + *at->extra;
    return sum;
}

void scribble(void* raw, uint64_t bits, Ptr<Atomic<uint>> counter, RWStructuredBuffer<float> all)
{
    float* first = (float*)raw;
    float* second = &all[1];
    if (first && !second)
        first = Ptr<float>(bits + uint64_t(second)) + 2;
    first += 1;
    first++;
    *first = loadAligned<4>(second);
    first[3] *= 2;
    counter->add(1);
}

float4 look(Material material, SamplerState smooth)
{
    return material.albedo.SampleLevel(smooth, 0, material.first.weight) + (*material.albedo)[uint2(0)];
}

float special(Buffer<float2> texels, Texture2DMSArray<float4> layers, TextureBuffer<Node> node, TensorView<float> tensor)
{
    linalg.CoopMat<float, MemoryScope.Subgroup, 16, 16, linalg.CoopMatMatrixUse.MatrixA> tile = { 1.0 };
    CoopVec<float, 4> row = { 2.0 };
    return texels[0].y + layers.Load(int3(0), 1).x + node.weight + tensor[1, 2] + (tile * 2.0)[0] + (row + row)[1];
}

#include "assembly.slangh"
void third() { spirv_asm { OpNop }; }
int fourth() { __intrinsic_asm "f($0)", 1; }
int fifth() { __target_switch { case hlsl: return 1; } }
__intrinsic_op(cmpLT) bool2 below(float2 left, float2 right);
__target_intrinsic(spirv, "OpNot resultType resultId _0") uint inverted(uint x);
[[vk::spirv_instruction(1, "GLSL.std.450")]] float rounded(float x);
[[vk::shader_record]] ConstantBuffer<float4> record;
static uint2 started = getRealtimeClock();
static const uint LATER = getRealtimeClockLow();

// The intrinsic is for another target, so the body runs.
__target_intrinsic(hlsl, "abs") int magnitude(int x) { return x < 0 ? -x : x; }

int checked<let isStrict : bool>(int x, bool isLoud)
{
    if (isStrict || isLoud)
        abort("%d", x);
    return x;
}

StructuredBuffer<int> input;                            //< input: -3

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(checked<false>(input[0], false));               //= -3
    if (sizeof(int) == 2)
        linalg.CoopMat<float, MemoryScope.Subgroup, 8, 8, linalg.CoopMatMatrixUse.MatrixB> tile = { 0.0 };
    put(magnitude(input[0]));                           //= 3
}
