// The members of structs.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 1 2

struct Account
{
    int balance = 10;
    int limit = 50;
    static const int FEE = 1;
    static int opened;

    int headroom() { return limit - balance; }
    [mutating] void pay(int amount) { balance -= amount + FEE; }
    static Account open() { opened++; return {}; }

    property int cents { get { return 100 * balance; } set { balance = newValue / 100; } }
    property doubled : int { get { return 2 * balance; } set(value) { balance = value / 2; } }

    struct Entry { int amount; enum Kind { Credit = 3 } }
    typealias Entries = Entry[2];
}

struct Span
{
    int first;
    int count = 1;
    __init(int only) { first = only; }
    __init(int first, int last) { this.first = first; count = last - first + 1; }
}

struct Grid
{
    int cells[4];
    __subscript(int row, int column) -> int { get { return cells[2 * row + column]; } set { cells[2 * row + column] = newValue; } }
    __subscript(int at) -> int { ref { return cells[at]; } }
    int operator()(int by) { return by * cells[0]; }
}
void bump(inout int n) { n += 5; }

struct Complex { float re; float im; }
Complex operator*(Complex a, Complex b) { return { a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re }; }
Complex operator-(Complex a) { return { -a.re, -a.im }; }
bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
void operator+=(inout Complex a, float b) { a.re += b; }

struct Nested { int2 pair; Complex inner; int rest[2]; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Account.opened = 0;
    var account = Account.open();
    let before = account;
    account.pay(given[1]);
    put(int3(account.headroom(), before.balance, Account.opened));      //= 43 10 1
    account.cents += 300;
    account.doubled -= 4;
    put(account.cents);                                                 //= 800
    Account partial = { given[0] };
    put(int2(partial.balance, partial.limit));                          //= 1 50
    Account.Entries entries = { { 4 }, { 5 } };
    put(entries[given[0]].amount + int(Account.Entry.Kind.Credit));     //= 8

    Span single = Span(given[1]), range = { 3, 7 };
    put(int4(single.first, single.count, range.first, range.count));    //= 2 1 3 5

    Grid grid = { { 1, 2, 3, 4 } };
    grid[given[0], 0] *= 10;
    bump(grid[0, given[0]]);
    grid[0]++;
    put(int3(grid[2], grid[0, 1], grid(3)));                            //= 30 7 6

    Complex z = { 1, float(given[1]) };
    z += 2;
    z = -(z * z);
    put(float2(z.re, z.im)); put(z == Complex(-5, -12));                //= -5.0 -12.0 true

    Nested nested = { { 1, 2 }, { 3, 4 }, { given[1] } };
    put(nested.pair); put(nested.inner.im); put(int2(nested.rest[0], nested.rest[1]));  //= 1 2 4.0 2 0
}
