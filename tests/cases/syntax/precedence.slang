#include "put.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(2 + 3 * 4 - 6 / 2 % 2);           //= 13
    put(20 - 5 - 3);                      //= 12
    put(1 << 2 + 1);                      //= 8
    put(64 >> 2 >> 1);                    //= 8
    put(1 | 6 ^ 3 & 2);                   //= 5
    put(1 < 2 == 3 >= 4);                 //= false
    put(true || false && false);          //= true
    put(false ? 1 : true ? 2 : 3);        //= 2
    put(-2 * -3 + ~0);                    //= 5

    int a, b;
    a = b = 40;
    a >>= 2;
    b <<= 1;
    put(int2(a, b));                      //= 10 80
    put(a+++b);                           //= 90
    put(a - -b);                          //= 91
    put((a = 1, b = 2, a + b));           //= 3
}
