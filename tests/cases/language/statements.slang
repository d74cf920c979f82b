// Loops, jumps, `let` and `var`, and the statements that run while compiling.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 0 1 2 3

int fallThrough(int n)
{
    int sum = 0;
    switch (n)
    {
    case 0: sum += 1;
    case 1: case 5: sum += 10; break;
    default: sum += 100;
    case 3: sum += 1000;
    }
    return sum;
}

Optional<int> evenHalf(int n) { if (n % 2 == 0) return n / 2; return none; }
int halfOr(int n, int otherwise) { if (let found = evenHalf(n)) return found; else return otherwise; }
int square<let N : int>() { return N * N; }

int target()
{
    __target_switch
    {
    case hlsl: return 1;
    case spirv: return 2;
    default: return 3;
    }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    for (int i = 0; i < 4; i++)
        put(fallThrough(given[i]));                     //= 11 10 1100 1000

    let limit = given[3];
    var count = 0;
    var scale : float = 2;
    while (count < limit)
        count++;
    do count += 10; while (count < limit);
    put(count * scale);                                 //= 26.0

    // `continue` goes to the test of a `do`, and to the step of a `for`.
    count = 0;
    do { count++; if (count < 9) continue; count = 100; } while (count < limit);
    for (int i = 0, j = 5; i < j; i++, j--) { if (i == given[1]) continue; count += 10; }
    put(count);                                         //= 23

    int found = -1;
    rows: for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
        {
            found = 10 * row + column;
            if (row * column == given[2] * 2)
                break rows;
        }
    put(found);                                         //= 22

    put(int2(halfOr(given[2], -1), halfOr(given[3], -1)));      //= 1 -1

    int sum = 0;
    [ForceUnroll] for (int i = 0; i < 4; i++)
        sum = 10 * sum + given[3 - i];
    put(sum);                                           //= 3210
    $for(i in Range(1, 4)) { sum += i * given[i]; }
    put(sum);                                           //= 3224
    put(target());                                      //= 2

    // Only the side that is needed runs.
    int calls = 0;
    put(given[0] != 0 && ++calls > 0); put(given[1] != 0 || ++calls > 0);   //= false true
    put(given[1] != 0 ? calls += 10 : calls += 100); put(calls);            //= 10 10
}
