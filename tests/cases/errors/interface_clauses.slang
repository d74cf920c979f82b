interface ISource { associatedtype Item; }
interface IReal : ISource { __constraint Item == float; }
interface IOrdered : ISource { __constraint Item : IComparable; }

struct Blank {}
struct Whole : IReal { typealias Item = int; }          //~ E0402 `int` is not `float`
struct Unordered : IOrdered { typealias Item = Blank; } //~ E0402 does not conform to `IComparable`
