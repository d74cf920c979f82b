#version 460
#extension GL_GOOGLE_include_directive : require
#include "../support/put.glsl"
//@ entry main
layout(binding = 1, r32f) uniform image2D canvas;               //# canvas: R32Float ReadWrite
layout(binding = 2, rgba8) uniform writeonly image2D picture;   //# picture: Rgba8Unorm Write
layout(binding = 3) uniform sampler2D images[2];
layout(binding = 4) uniform samplerCube sky;
layout(binding = 5) uniform usampler3D volume;

void main()
{
    imageStore(picture, ivec2(0), vec4(1));
    imageStore(canvas, ivec2(1, 2), vec4(5));
    put(imageLoad(canvas, ivec2(1, 2)).x); put(imageSize(picture));             //= 5.0 4 4
    put(textureLod(images[1], vec2(0.75), 1));                                  //= 1.0 1.0 0.0 11.0
    put(textureGrad(images[0], vec2(0.75), vec2(0.5, 0), vec2(0, 0.5)).w);      //= 1.0
    put(textureGather(images[0], vec2(0.5), 1));                                //= 2.0 2.0 1.0 1.0
    const ivec2 steps[] = { ivec2(-1, 0), ivec2(0), ivec2(1, 0), ivec2(2, 0) };
    put(textureGatherOffsets(images[0], vec2(0.5), steps));                     //= 0.0 1.0 2.0 3.0
    put(textureLod(sky, vec3(0, -1, 0), 0).z); put(textureQueryLevels(sky));    //= 3.0 2
    put(texelFetch(volume, ivec3(1, 2, 3), 0).yz);                              //= 2 3
}
