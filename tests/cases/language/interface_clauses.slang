// `__constraint` narrows an associated type, in its own interface or in one that inherits it.
#include "put.slangh"

interface ISource { associatedtype Item; Item get(); }
interface ISummable : ISource { __constraint Item : IArithmetic; }
interface IReal : ISource { __constraint Item == float; }
interface IOwn { associatedtype Item; __constraint Item : IComparable; Item get(); }

struct Counter : ISummable, IOwn { typealias Item = int; int get() { return 4; } }
struct Half : IReal { typealias Item = float; float get() { return 0.5; } }

S.Item doubled<S : ISummable>(S source) { return source.get() + source.get(); }
float root<S : IReal>(S source) { return sqrt(source.get() / 2); }
bool isItself<S : IOwn>(S source) { return source.get() == source.get(); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(doubled(Counter()));        //= 8
    put(root(Half()));              //= 0.5
    put(isItself(Counter()));       //= true
}
