// `#version` brings GLSL's names, and with them its products of matrices and its `==`.
#version 450
#include "put.slangh"
StructuredBuffer<float> x;      //< x: 1.0 2.0 3.0 4.0

typedef int ivec2;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    mat2 m = mat2(x[0], x[1], x[2], x[3]);
    vec2 v = vec2(x[0], x[2]);
    put(m * v);                                 //= 10.0 14.0
    put(v * m);                                 //= 7.0 15.0
    put((m * mat2(0, 1, 2, 0))[0]);             //= 3.0 4.0
    put(matrixCompMult(m, m)[1]);               //= 9.0 16.0
    m *= m;
    put(m[0]);                                  //= 7.0 10.0
    put(v == vec2(1, 3));                       //= true
    put(v != vec2(1, 4));                       //= true
    put(lessThan(v, vec2(2)));                  //= true false
    put(mix(v, vec2(5), 0.5));                  //= 3.0 4.0
    put(mix(v, vec2(5), bvec2(true, false)));   //= 5.0 3.0
    put(mod(-x[0], x[2]));                      //= 2.0
    put(atan(x[0], x[0]));                      //= 0.785398
    put(floatBitsToUint(x[0]));                 //= 0x3f800000
    ivec2 own = 6;
    put(own);                                   //= 6
}
