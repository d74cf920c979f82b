// Types that depend on the contents of an interface value, alone and inside others.
#include "put.slangh"
StructuredBuffer<int> n;              //< n: 0 1

interface IState { int value(); }
interface IMachine
{
    associatedtype State : IState;
    static const int speed;
    State start();
    void advance(inout State state);
    This faster();
}

struct Small : IState { int x; int value() { return x; } }
struct Large : IState { int2 xy; int value() { return xy.x * xy.y; } }

struct Adder : IMachine
{
    typealias State = Small;
    static const int speed = 1;
    int step;
    Small start() { return { 1 }; }
    void advance(inout Small state) { state.x += step; }
    Adder faster() { return { step * 2 }; }
}
struct Grower : IMachine
{
    typealias State = Large;
    static const int speed = 2;
    Large start() { return { int2(2, 3) }; }
    void advance(inout Large state) { state.xy += 1; }
    Grower faster() { return this; }
}

struct Run<M : IMachine> { M machine; M.State states[2]; }
Run<M> begin<M : IMachine>(M machine) { return { machine.faster(), { machine.start(), machine.start() } }; }
int finish<M : IMachine>(Run<M> run) { run.machine.advance(run.states[1]); return run.states[1].value() * M.speed; }

IMachine make(int kind) { if (kind == 0) return Adder(5); return Grower(); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    for (int i = 0; i <= n[1]; i++)
    {
        let machine = make(i);
        var state = machine.start();
        machine.advance(state);
        put(state.value());
        put(finish(begin(machine)));
        put(machine is Adder);        //= 6 11 true 12 24 false
    }
}
