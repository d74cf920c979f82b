// Commas that may be there or not, and names that may be missing or in parentheses.
#include "put.slangh"

struct Couple<A, B,> { A a; B b; }
struct Proof {}

float total(float a, float b,) { return a + b; }
int five(Proof, int, float[2], uint = 3) { return 5; }
int (twice)(int (x)) { return 2 * x; }

[ForceInline noinline] highp int one(mediump int x) { return 1; }
__glsl_extension(GL_EXT_control_flow_attributes) __glsl_version(450) __spirv_version(1.3)
int two() { return 2; }

__specialized_for_target(hlsl) int three() { return -1; }
int three() { return 3; }
int four() { return -1; }
__specialized_for_target(spirv) int four() { return 4; }

[[vk::binding(3) vk::image_format("r32f")]] RWTexture2D<float> unused : register(u3) <string name = "x"; float2 at = { 1, 2 };>;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(max(float2(1, 2,).x, 3,));              //= 3.0
    Couple<float, int,> couple = { 1, 2, };
    put(couple.b);                              //= 2
    put(total(1, 2,));                          //= 3.0
    Proof proof;
    put(five(proof, 0, { 1, 2 }));              //= 5
    put(twice(4));                              //= 8
    put(int4(one(0), two(), three(), four()));  //= 1 2 3 4
}
