#include "put.slangh"
uniform float scale;                        //< globals: 2.0
static float doubled = later() * 2;
static float base = scale + 1;
static float table[3] = { 1, 2, 3 };
static float endless = 1.0 / 0.0;
static const int squares[4] = { 0, 1, 4, 9 };

float later() { return base; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    table[z] += doubled;
    put(table[z]); put(endless); put(squares[z + 3]);   //= 7.0 inf 9
}
