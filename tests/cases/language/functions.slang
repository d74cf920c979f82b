// Overloads, default arguments and the ways to pass a parameter.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 1 2
groupshared int tally;

int kind(int x) { return 1; }
int kind(uint x) { return 2; }
int kind(float x) { return 3; }
int kind(float2 x) { return 4; }
int kind(int x, int y) { return 5; }

[OverloadRank(1)] int ranked(int a, float b) { return 1; }
[OverloadRank(2)] int ranked(float a, int b) { return 2; }

static int calls = 0;
int next() { return ++calls; }
int digits(int a, int b = 5, int c = next()) { return 100 * a + 10 * b + c; }

void split(int n, out int tens, out int ones) { tens = n / 10; ones = n % 10; }
void swap(inout int a, inout int b) { let old = a; a = b; b = old; }
int byValue(int n) { n *= 2; return n; }
// A reference is the variable itself, so a write through it shows at once.
int throughReference(__ref int place) { place = 8; return tally; }
struct Table { int rows[3]; }
int lookUp(__constref Table table, int at) { return table.rows[at]; }
int shifted(constexpr int by, int n) { return n << by; }

func area(width : int, height : int = 3) -> int { return width * height; }
func clear(n : out int) { n = 0; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let one = given[0];
    put(int4(kind(one), kind(1u), kind(1.5), kind(float2(1))));         //= 1 2 3 4
    put(int3(kind(one, one), kind(int16_t(one)), kind(1.5h)));          //= 5 1 3
    put(ranked(one, one));                                              //= 2
    put(digits(one)); put(digits(one, 2)); put(digits(one, 2, 9)); put(calls);  //= 151 122 129 2

    int2 v;
    split(40 + given[1], v.y, v.x);
    put(v);                                                             //= 2 4
    int items[2] = { 5, 6 };
    swap(items[one], v.x);
    put(int3(items[1], v.x, byValue(v.y) + v.y));                       //= 2 6 12
    tally = 0;
    put(throughReference(tally));                                       //= 8
    Table table = { { 7, 8, 9 } };
    put(int2(lookUp(table, given[1]), shifted(1 + 2, one)));            //= 9 8
    clear(v.x);
    put(int3(area(given[1]), area(2, 5), v.x));                         //= 6 10 0
}
