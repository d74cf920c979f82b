#include "put.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    int k = z;
    int2x3 whole = int2x3(1, 2, 3, 4, 5, k + 6);
    put(mul(whole, int3(1, 1, 1))); put(mul(int2(1, 2), whole));        //= 6 15 9 12 15
    put(transpose(whole)[k + 2]); put((whole * 2 - 1)[1]);              //= 3 6 7 9 11
    put(determinant(float1x1(k + 4)));                                  //= 4.0
    bool2x3 isBig = whole > 2;
    put(any(isBig)); put(all(isBig)); put(select(isBig, whole, -whole)[0]); //= true false -1 -2 3
    float3x1 column = float3x1(1, 2, k + 3);
    float1x3 row = transpose(column);
    put(mul(row, column)[0][0]); put(mul(column, row)[2]);              //= 14.0 3.0 6.0 9.0
    float1 one = float1(k - 3);
    put(length(one)); put(normalize(one)); put(one.xx); put(dot(one, one)); //= 3.0 -1.0 -3.0 -3.0 9.0
    put(dot(int3(1, 2, k), int3(3, 4, 5)));                             //= 11
    bool2 flags = bool2(k == 0, k != 0);
    put(flags & bool2(true)); put(flags | flags.yx); put(flags < flags.yx); //= true false true true false true
}
