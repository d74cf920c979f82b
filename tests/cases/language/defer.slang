// `defer` runs its statement when the scope ends, however it ends, and the last one first.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 0 1 2

static int trace = 0;
void note(int digit) { trace = 10 * trace + digit; }
int taken() { let all = trace; trace = 0; return all; }

int leave(int how)
{
    defer note(1);
    if (how == 0)
        return 5;
    defer { note(2); note(3); }
    {
        defer note(4);
        if (how == 1)
            return 6;
    }
    note(5);
    return 7;
}

// The result is computed before the deferred statement changes the variable.
int resultFirst(inout int x) { defer x *= 10; return x + 1; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(leave(given[0])); put(taken());                 //= 5 1
    put(leave(given[1])); put(taken());                 //= 6 4231
    put(leave(given[2])); put(taken());                 //= 7 45231

    int x = given[2];
    put(resultFirst(x)); put(x);                        //= 3 20

    for (int i = 1; i < 9; i++)
    {
        defer note(i);
        if (i == given[1])
            continue;
        if (i == given[2] + 1)
            break;
        note(9);
    }
    put(taken());                                       //= 1923

    outer: for (int i = 0; i < 2; i++)
    {
        defer note(1);
        for (int j = 0; j < 2; j++)
        {
            defer note(2);
            if (j == given[1])
                break outer;
        }
    }
    put(taken());                                       //= 221

    {
        // It reads its variables when it runs, and may defer something itself.
        int late = 1;
        defer { defer note(8); note(late); }
        late = 7;
    }
    put(taken());                                       //= 78

    switch (given[1])
    {
    case 1: { defer note(1); note(2); }
    case 2: { defer note(3); break; }
    default: note(4);
    }
    put(taken());                                       //= 213
}
