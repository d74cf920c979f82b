#version 460
#extension GL_GOOGLE_include_directive : require
#include "../support/put.glsl"
//@ entry main
layout(binding = 1) readonly buffer inputs { int x[]; };    //< inputs: 0 1 2 3 4 5

int digits(int selector)
{
    int all = 0;
    switch (selector)
    {
    case 0: all = 1;
    default: all = all * 10 + 2;
    case 2: all = all * 10 + 3; break;
    case 3: return -1;
    }
    return all;
}

bool bump(inout int count, out int before) { before = count++; return count < 3; }

void main()
{
    for (int i = 0; i < 4; i++) put(digits(x[i]));          //= 123 23 3 -1
    int count = 0, before = 0, sum = 0;
    do
    {
        switch (x[count]) { case 1: continue; default: break; }
        sum += 10;
    } while (x[1] == 1 && bump(count, before));
    put(ivec2(sum, before));                                //= 20 2
    int a = x[1], b = x[2];
    while (true)
    {
        int kept = a; a = b; b = kept;
        if (++count > x[5]) break;
    }
    put(ivec2(a, b));                                       //= 2 1
}
