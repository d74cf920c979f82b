#include "put.slangh"
StructuredBuffer<float> x;                      //< x: 1.5 -2.25
[vk::constant_id(3)] const int onlyPrinted = 1; //@ constant 3=7
enum Shade { Dark = 4 }

void show<T : __BuiltinFloatingPointType>(String pattern, T value) { printf(pattern, value); }

[shader("compute")] [numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    printf("thread %u has %.2f\n", thread, x[thread]);          //> thread 0 has 1.50
                                                                //> thread 1 has -2.25
    if (thread == 1)
        return;
    printf("100%%\n");                                          //> 100%
    printf("%d %d %d\n", onlyPrinted, Shade.Dark, x[0] > 0);    //> 7 4 1
    printf("[%5d|%-5d|%05d|%+d]\n", 42, 42, -42, 42);           //> [   42|42   |-0042|+42]
    printf("%x %#X %o %c\n", -1, 255u, 8, 65);                  //> ffffffff 0XFF 10 A
    printf("%lld %llu\n", int64_t(-5000000000), uint64_t(-1));  //> -5000000000 18446744073709551615
    printf("%f %e %g %g\n", half(x[0]), double(x[1]), 1e-5, 1e3); //> 1.500000 -2.250000e+00 1e-05 1000
    printf("(%g) (%d)\n", float3(x[0], 2, 3), int2x2(1, 2, 3, 4)); //> (1.5, 2, 3) (1, 2, 3, 4)
    printf("%d %u\n", int8_t(-3), uint16_t(70000 + thread));    //> -3 4464
    show("%.1f\n", x[0]);                                       //> 1.5
    assert(x[0] == 1.5);
    put(1);                                                     //= 1
}
//@ skip vulkan: the validation layer has fewer formats
