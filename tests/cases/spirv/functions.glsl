#version 460
#extension GL_GOOGLE_include_directive : require
#include "../support/put.glsl"
//@ entry main
layout(set = 0, binding = 1) readonly buffer inputs { float one; uint big; float nan; };
//< inputs: 1.0 0xfffffffe nan

void main()
{
    put(vec2(mod(-7 * one, 3), sign(-2 * one)));                                //= 2.0 -1.0
    put(vec3(step(1, one), smoothstep(0, 4, one), mix(2, 6, one / 4)));         //= 1.0 0.15625 3.0
    put(vec2(radians(180 * one), degrees(one)));                                //= 3.14159265 57.2957795
    put(vec2(roundEven(2.5 * one), fract(-1.25 * one)));                        //= 2.0 0.75
    float whole; put(modf(-2.75 * one, whole)); put(whole);                     //= -0.75 -2.0
    int power; put(frexp(48 * one, power)); put(power);                         //= 0.75 6
    put(ldexp(vec2(0.75 * one), ivec2(6, -1)));                                 //= 48.0 0.375
    put(isnan(nan)); put(isinf(one / (one - 1))); put(nan != nan);              //= 1 1 1
    put(reflect(vec2(one, -1), vec2(0, 1)));                                    //= 1.0 1.0
    put(refract(vec2(0.6 * one, -0.8), vec2(0, 1), 0.5));                       //= 0.3 -0.9539392
    put(refract(vec2(0.6 * one, -0.8), vec2(0, 1), 2.0));                       //= 0.0 0.0
    put(faceforward(vec2(one, 2), vec2(1, 0), vec2(1, 0)));                     //= -1.0 -2.0
    put(vec2(distance(vec2(one), vec2(4, 5)), normalize(-3 * one)));            //= 5.0 -1.0
    put(cross(vec3(one, 0, 0), vec3(0, 1, 0)));                                 //= 0.0 0.0 1.0

    mat2x3 m = mat2x3(one, 2, 3, 4, 5, 6);
    put(m * vec2(10, 1));                                                       //= 14.0 25.0 36.0
    put(vec3(100, 10, 1) * m);                                                  //= 123.0 456.0
    put((transpose(m) * m)[1]);                                                 //= 32.0 77.0
    put(outerProduct(vec3(one, 2, 3), vec2(10, 20))[1]);                        //= 20.0 40.0 60.0
    put(inverse(mat2(one, 2, 3, 4))[0]);                                        //= -2.0 1.0
    mat4 moved = mat4(2 * one); moved[3] = vec4(2, 4, 6, 1);
    put(inverse(moved)[3]); put(determinant(moved));                            //= -1.0 -2.0 -3.0 1.0 8.0

    put(packUnorm4x8(vec4(one, 0, 0.2, 2)));                                    //= 0xff3300ff
    put(packSnorm2x16(vec2(-one, one)));                                        //= 0x7fff8001
    put(unpackSnorm4x8(big).xy * 127);                                          //= -2.0 -1.0
    put(unpackHalf2x16(packHalf2x16(vec2(one, -0.5))));                         //= 1.0 -0.5
    uint high, low; put(uaddCarry(big, 5, high)); put(high);                    //= 3 1
    put(usubBorrow(1, big, high)); put(high);                                   //= 3 1
    umulExtended(big, big, high, low); put(uvec2(high, low));                   //= 0xfffffffc 4
    int upper, lower; imulExtended(int(big), 3, upper, lower);
    put(ivec2(upper, lower));                                                   //= -1 -6
    put(ivec2(findLSB(big), findMSB(int(big)))); put(bitCount(big));            //= 1 0 31
    put(bitfieldExtract(int(big), 0, 4)); put(bitfieldInsert(big, 5, 4, 4));    //= -2 0xffffff5e
}
