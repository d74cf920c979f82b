// Each result is what is left of a rounding, which a driver's algebra would make zero.
//@ skip naga-hlsl: it cannot take the bits of a `double`
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"
StructuredBuffer<float> x;    //< x: 16777216.0 1.0 1000000.0 0.1 2048.0

struct Carry { float other; precise float lost; };
static precise float global;

float lostIn(float big, float small) { return small - ((big + small) - big); }
precise float returned(float big, float small) { return small - ((big + small) - big); }
void output(float big, float small, precise out float lost) { lost = small - ((big + small) - big); }
void plainOutput(float big, float small, out float lost) { lost = small - ((big + small) - big); }

[Differentiable]
float cube(float v) { precise float square = v * v; return square * v; }

[shader("compute")] [numthreads(1, 1, 1)]
void kahanSum()
{
    precise float sum = 0, lost = 0;
    for (int i = 0; i < int(x[2]); i++) {
        precise float y = x[3] - lost;
        precise float t = sum + y;
        lost = (t - sum) - y;
        sum = t;
    }
    put(int(sum));                                //= 100000

    precise float local = lostIn(x[0], x[1]);
    put(local);                                   //= 1.0
    put(returned(x[0], x[1] * 0.5));                //= 0.5
    float written;
    output(x[0], x[1] * 0.25, written);
    put(written);                                 //= 0.25
    precise float lent;
    plainOutput(x[0], x[1] * 0.75, lent);
    put(lent);                                    //= 0.75
    Carry listed = { 0, lostIn(x[0], x[1] * 0.125) };
    put(listed.lost);                             //= 0.125
    listed.lost = lostIn(x[0], x[1] * 0.375);
    put(listed.lost);                             //= 0.375
    global = lostIn(x[0], x[1] * 0.625);
    put(global);                                  //= 0.625

    float2x2 big = x[0], small = x[1] * 0.875;
    precise float2x2 matrix = small - ((big + small) - big);
    put(matrix[1]);                               //= 0.875 0.875
    half2 bigHalf = half(x[4]), smallHalf = half(x[1]);
    precise half2 narrow = smallHalf - ((bigHalf + smallHalf) - bigHalf);
    put(float2(narrow));                          //= 1.0 1.0
    double bigDouble = double(x[0]) * 536870912.0l, smallDouble = x[1];
    precise double wide = smallDouble - ((bigDouble + smallDouble) - bigDouble);
    put(float(wide));                             //= 1.0

    var pair = diffPair(x[1] + 1);
    bwd_diff(cube)(pair, 1.0);
    put(pair.d);                                  //= 12.0
    put(fwd_diff(cube)(diffPair(x[1] + 2, 1.0)).d);    //= 27.0
}
