RWByteAddressBuffer bytes;
RWStructuredBuffer<float> sink;
RasterizerOrderedBuffer<float> texels;
uniform float* weights;
[[vk::shader_record]] ConstantBuffer<float4> record;
static uint2 started = getRealtimeClock();              //~ E0002 timestamp queries

[ForceInline] void stop() { abort("%d", 1); }           //~ E0002 `check` is called here
[ForceInline] void check(float x) { if (x < 0) stop(); }

int negated(int x) { return spirv_asm { result:$$int = OpSNegate $x }; }    //~ E0002 inline assembly
int portable() { __target_switch { case hlsl: return 1; } }                 //~ E0002 `case spirv:`
__intrinsic_op(isNan) bool below(float left, float right);                  //~ E0002 a body in Slang
[[vk::spirv_instruction(1, "GLSL.std.450")]] float rounded(float x) { return x; }   //~ E0002 `rounded` needs

[Differentiable]
float weighted(float x) { return x * no_diff(*weights); }                   //~ E0002 `weighted` is called here
[Differentiable]
float twice(float x) { return 2 * weighted(x); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    check(sink[0]);
    bytes.InterlockedAdd64(0, 1ll);                     //~ E0002 Atomic<uint64_t>
    sink[1] = texels[0];                                //~ E0002 `RasterizerOrderedBuffer` needs ordered fragments
    sink[2] = record.x;                                 //~ E0002 shader records
    sink[3] = float(started.x) + float(negated(1) + portable()) + rounded(sink[3]);
    sink[4] = below(sink[0], sink[1]) ? 1 : 0;
    var x = diffPair(sink[5], 0.0);
    bwd_diff(twice)(x, 1);
    sink[5] = x.d;
}

[shader("fragment")] [QuadDerivatives]
float4 shade() : SV_Target { return 1; }                //~ E0002 control over quads
