// `throws`, `try` and `do … catch`.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 0 1 2 -1

enum Fault { Negative = 1, Zero = 2 }
struct Detail { int code; float weight; }

static int trace = 0;
void note(int digit) { trace = 10 * trace + digit; }
int taken() { let all = trace; trace = 0; return all; }

int share(int n) throws Fault
{
    if (n < 0)
        throw Fault.Negative;
    if (n == 0)
        throw Fault.Zero;
    return 12 / n;
}

// An error passes through a caller, and runs what that has deferred.
int shareTwice(int n) throws Fault
{
    defer note(1);
    let first = try share(n);
    note(2);
    return first + (try share(n - 1));
}

int outcome(int n)
{
    do { return try shareTwice(n); }
    catch (fault : Fault) { return -int(fault); }
}

void translate(int n) throws Detail
{
    do { try share(n); }
    catch (fault : Fault) { throw Detail(100 + int(fault), 0.5); }
}

// Each handler takes the errors of its type.
int sorted(int a, int b)
{
    do
    {
        try translate(a);
        return try share(b);
    }
    catch (detail : Detail) { return detail.code; }
    catch (fault : Fault) { return -int(fault); }
}

interface IParser { int parse(int n) throws Fault; }
struct Halver : IParser { int by; int parse(int n) throws Fault { return (try share(n)) / by; } }
int parsed<P : IParser>(P parser, int n)
{
    do { return try parser.parse(n); }
    catch { return 99; }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(outcome(given[2])); put(taken());               //= 18 21
    put(outcome(given[1])); put(taken());               //= -2 21
    put(outcome(given[3])); put(taken());               //= -1 1
    put(sorted(given[1], given[2]));                    //= 6
    put(sorted(given[0], given[2]));                    //= 102
    put(sorted(given[1], given[3]));                    //= -1
    put(int2(parsed(Halver(2), given[2]), parsed(Halver(2), given[0])));    //= 3 99

    // An error ends the loop, and what was assigned before it stays.
    int sum = 0;
    do
    {
        for (int n = 3; n > -3; n--)
            sum += try share(n + given[0]);
        sum = -1;
    }
    catch { sum += 1000; }
    put(sum);                                           //= 1022
}
