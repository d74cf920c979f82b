// What can be generic, over what, and with which defaults.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 2

T second<T>(T a, T b) { return b; }
__generic<typename T> T first(T a, T b) { return a; }

struct Stack<T = int, let N : int = 2>
{
    T items[N];
    int count;
    [mutating] void push(T item) { if (count < N) items[count++] = item; }
    Stack<T, 2 * N> grown()
    {
        Stack<T, 2 * N> larger = {};
        for (int i = 0; i < count; i++)
            larger.push(items[i]);
        return larger;
    }
    static int capacity() { return N; }
}
typealias Pairs<T> = Stack<vector<T, 2>, 3>;
extension<let N : int> Stack<int, N> { int sum() { int all = 0; for (int i = 0; i < count; i++) all += items[i]; return all; } }

interface IConvert<To> { To convert(); }
struct Cents : IConvert<float> { int count; float convert() { return count / 100.0; } }
To converted<To, From : IConvert<To>>(From value) { return value.convert(); }

struct Total
{
    int value;
    __init<T : IInteger>(T a, T b) { value = (a + b).toInt(); }
    __subscript<T : IInteger>(T by) -> int { get { return value * by.toInt(); } }
}

enum Rounding { Down, Up }
int halve<let ROUNDING : Rounding, let NEGATE : bool = false, uint BY = 2>(int n)
{
    let rounded = (ROUNDING == Rounding.Up ? n + int(BY) - 1 : n) / int(BY);
    return NEGATE ? -rounded : rounded;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let two = given[0];
    put(second(1, two)); put(first<float>(two, 1));                     //= 2 2.0

    Stack<> small = {};
    for (int i = 1; i <= 3; i++)
        small.push(i * two);
    var large = small.grown();
    large.push(10);
    put(int4(small.sum(), large.sum(), large.capacity(), Pairs<float>.capacity()));     //= 6 16 4 3

    put(converted<float>(Cents(25 * two)));                             //= 0.5
    let total = Total(uint(two), 3u);
    put(int2(total[two], total[3u]));                                   //= 10 15
    put(int3(halve<Rounding.Down>(5 * two + 1), halve<Rounding.Up, true>(5 * two + 1), halve<Rounding.Up, false, 4>(9)));   //= 5 -6 3
}
