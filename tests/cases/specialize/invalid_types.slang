RWStructuredBuffer<int> result;

int widened<let N : int>()
{
    vector<int, N + 1> v = 1;         //~ E0307 `widened<4>` is asked for here
    return v[0];
}

struct Shortened<let N : int>
{
    int items[N - 2];                 //~ E0307 cannot have -1 elements
}

StructuredBuffer<Shortened<1>> shortened;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = widened<2>() + widened<4>() + widened<5>() + shortened[0].items[0];
}
