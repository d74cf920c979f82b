// Each form of `where`.
#include "put.slangh"
StructuredBuffer<int> given;                            //< given: 2

interface ISized { int size(); }
interface INamed { static int name(); }
interface IStore { associatedtype Item; Item item(); }
struct Box : ISized, INamed, IStore
{
    typealias Item = int;
    int side;
    int size() { return side * side; }
    static int name() { return 7; }
    int item() { return side + 1; }
}
struct Plain { int side; }
struct Metres { float value; __init(int count) { value = count; } }

int both<T>(T x) where T : ISized where T : INamed { return x.size() + T.name(); }
int itemPlusOne<T : IStore>(T store) where T.Item == int { return store.item() + 1; }
To made<To, From>(From value) where To(From) { return To(value); }
To widened<To, From>(From value) where To(From) implicit { return value; }

int sizeOr<T>(T x, int otherwise) where optional T : ISized
{
    if (T is ISized)
        return x.size();
    return otherwise;
}
struct Holder<T> where optional T : INamed
{
    int name() { if (T is INamed) return T.name(); else return -1; }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Box box = { given[0] };
    put(int2(both(box), itemPlusOne(box)));                             //= 11 4
    put(made<Metres>(given[0]).value); put(widened<float>(half(given[0])));     //= 2.0 2.0
    put(int3(sizeOr(box, -1), sizeOr(Plain(3), -2), sizeOr(given[0], -3)));     //= 4 -2 -3
    put(int2(Holder<Box>().name(), Holder<Plain>().name()));            //= 7 -1
}
