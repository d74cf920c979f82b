#version 460
//@ skip interpreter: it draws
//@ entry place vertex
//@ entry shade fragment
#ifdef VERTEX
#define PASSED out
#else
#define PASSED in
#endif
layout(location = 0) PASSED Passed { vec2 uv; flat int kind; flat mat2 turn; } passed;
layout(binding = 1) uniform Camera { mat4 view; } camera;
//< camera: 2.0 0 0 0  0 2.0 0 0  0 0 1.0 0  -1.0 -1.0 0 1.0

#ifdef VERTEX
layout(location = 0) in vec2 at;            //# place.in.at: @0 float2
layout(location = 1) in mat2 turn;          //# place.in.turn: @2 float2
//< vertices: 0.0 0.0  1.0 2.0 3.0 4.0   2.0 0.0  1.0 2.0 3.0 4.0   0.0 2.0  1.0 2.0 3.0 4.0
layout(binding = 2) uniform sampler2D heights;

void main()
{
    gl_Position = camera.view * vec4(at, textureLod(heights, vec2(0.375), 0).x / 4, 1);
    passed.uv = at;
    passed.kind = 7 + gl_VertexIndex - gl_BaseVertex + gl_InstanceIndex - gl_BaseInstance;
    passed.turn = turn;
}
#else
layout(binding = 0) uniform sampler2D image;    //# image.sampler: 0.512
layout(binding = 3) uniform sampler2DShadow shadow;
layout(binding = 4) uniform texture2DArray layers;
layout(binding = 5) uniform sampler plain;
layout(location = 0) out vec4 sampled;
layout(location = 1) out vec4 computed;
layout(location = 2) out ivec4 counted;

vec4 lookUp(sampler2D from, vec2 uv) { return texture(from, uv); }

void main()
{
    vec2 uv = vec2(passed.uv.x, 0.5);
    sampled.x = lookUp(image, uv).x;
    sampled.y = textureProj(image, vec3(uv, 1) * 2).y;
    sampled.z = texture(sampler2DArray(layers, plain), vec3(uv, 1)).z;
    sampled.w = texture(shadow, vec3(passed.uv.x, 0.125, 0.1));
    computed = vec4(passed.turn * vec2(10, 1), fwidth(passed.uv.x), camera.view[3].x);
    counted = ivec4(passed.kind, textureSize(image, 1).x, texelFetchOffset(image, ivec2(gl_FragCoord.xy) / 2, 0, ivec2(1, 2)).xy);
    gl_FragDepth = gl_FragCoord.z * 2;
    if (gl_FragCoord.x > 3) discard;
}
//= shade.0: 0.0 1.5 1.0 0.0  1.0 1.5 1.0 0.0  2.0 1.5 1.0 1.0  4*0
//= shade.1: 13.0 24.0 0.25 -1.0  13.0 24.0 0.25 -1.0  13.0 24.0 0.25 -1.0  4*0
//= shade.2: 7 2 1 2  7 2 1 2  7 2 2 2  4*0
//= shade.depth: 0.5 0.5 0.5 0.0
#endif
