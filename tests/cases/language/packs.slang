#include "put.slangh"

int ends<each T : IInteger>(expand each T values) where nonempty(T)
{
    __first(T) first = __first(values);
    return 10 * first.toInt() + __last(values).toInt();
}

int count<each T>(expand each T values) { return countof(T); }
int rest<each T>(expand each T values) { return count(__trimFirst(values)); }
int extents<let each N : int>() where nonempty(N) { return 100 * countof(__trimLast(N)) + 10 * __first(N) + __last(N); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(ends(1, 2u, 3));                        //= 13
    put(rest(1, 2.0, true));                    //= 2
    put(rest());                                //= 0
    put(extents<4, 5, 6>());                    //= 246
    let mixed = makeTuple(7, 2.5, 9u);
    put(__last(mixed));                         //= 9
    put(__trimFirst(mixed)._0);                 //= 2.5
}
