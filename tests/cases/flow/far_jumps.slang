#include "put.slangh"

int find(int wanted)
{
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            switch (row * 4 + column)
            {
            case 3: continue;
            default:
                if (row * 4 + column >= wanted)
                    return row * 10 + column;
            }
    return -1;
}

int grade(int x)
{
    if (x > 5)
    {
        if (x > 8)
            return 3;
        x -= 5;
    }
    for (int i = 0; i < x; i++)
        x -= i;
    return x;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    put(find(z + 3)); put(find(z + 9)); put(find(z + 99));  //= 10 21 -1
    put(grade(z + 9)); put(grade(z + 7)); put(grade(z));    //= 3 1 0
    uint sum = 0;
    outer: for (uint i = z; i < 9; i++)
    {
        if (i % 2 == 1)
        {
            if (i != 5)
                continue;
            sum += 100;
        }
        for (uint j = 0; j < 3; j++)
        {
            if (i + j == 8)
                break outer;
            sum += 1;
        }
    }
    put(sum);                                               //= 114
    int a = 1, b = 2;
    for (uint i = z; i < 3; i++)
    {
        int fresh[2];
        fresh[z] = a; fresh[z + 1] = b;
        a = fresh[1]; b = fresh[0];
    }
    put(int2(a, b));                                        //= 2 1
    switch (int64_t(z + 1) << 32)
    {
    case 0: put(0); break;
    case 1ll << 32: put(1); break;                          //= 1
    }
}
