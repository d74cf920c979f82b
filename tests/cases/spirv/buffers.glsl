#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#include "../support/put.glsl"
//@ entry main
//@ constant 4=2.5
struct Light { vec3 color; uint kind; };

layout(binding = 1, row_major) uniform Scene { mat3x2 rows; float spaced[2]; Light light; } scene;
//< scene: 1.0 2.0 3.0 0  4.0 5.0 6.0 0  7.0 0 0 0  8.0 0 0 0  0.1 0.2 0.3 1
//# scene: 0.1 Uniform rows@0 spaced@32 light@64
layout(binding = 2, scalar) buffer Points { vec3 points[]; };
//< Points: 1.0 2.0 3.0  4.0 5.0 6.0
//# Points: stride=12
layout(binding = 3) buffer Log { uint count; layout(row_major) mat2 last; Light lights[]; } history;
//< history: 1 0  4*0 2*0  8*0
layout(push_constant) uniform Push { layout(offset = 8) ivec2 step; } push;
//< push: 0 0 3 4
layout(constant_id = 4) const float gain = 1.0;     //# gain: id=4
layout(constant_id = 5) const int taps = 3;         //# taps: id=5 3
const int doubled = taps * 2;
shared uint tally;

void main()
{
    put(scene.rows * vec3(100, 10, 1)); put(scene.rows[2]);                     //= 123.0 456.0 3.0 6.0
    put(scene.spaced[push.step.x - 2]);                                         //= 8.0
    put(ivec2(points.length(), history.lights.length()));                       //= 2 2
    put(gain); put(doubled);                                                    //= 2.5 6
    tally = 2; barrier(); atomicMax(tally, 9); put(atomicCompSwap(tally, 9, 1));//= 9
    points[1] = points[0].zyx;                                                  //= Points: 1.0 2.0 3.0 3.0 2.0 1.0
    history.lights[atomicAdd(history.count, 1)] = scene.light;
    history.last = mat2(1, 2, 3, 4);
}
//= history: 2 _  1.0 3.0 2.0 4.0 _ _  4*0  0.1 0.2 0.3 1
