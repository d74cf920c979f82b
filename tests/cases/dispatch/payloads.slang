// Every kind of member survives the trip through an interface value.
//@ skip naga-hlsl: it has no bit cast of a `double`
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"
StructuredBuffer<int> n;              //< n: 0 1 2 3
StructuredBuffer<float> table;        //< table: 0.5 1.5

interface IValue { float get(); [mutating] void scale(float by); }
interface IInner { float weight(); }
struct Heavy : IInner { float w; float weight() { return w; } }
struct Light : IInner { float weight() { return 1; } }

struct Mixed : IValue
{
    bool flag; half h; double d; float2x3 m; int16_t s[3];
    float get() { return flag ? float(h) + float(d) + m[1][2] + s[2] : 0; }
    [mutating] void scale(float by) { d *= by; }
}
struct Lookup : IValue
{
    StructuredBuffer<float> source; float factor;
    float get() { return source[1] * factor; }
    [mutating] void scale(float by) { factor *= by; }
}
struct Nested : IValue
{
    IInner inner;
    float get() { return inner.weight(); }
    [mutating] void scale(float by) { inner = Heavy(inner.weight() * by); }
}

IValue make(int kind)
{
    if (kind == 0) return Mixed(true, 0.5h, 2.0l, float2x3(1, 2, 3, 4, 5, 6), { 1, 2, -3 });
    if (kind == 1) return Lookup(table, 2);
    return Nested(Light());
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    for (int i = 0; i < n[3]; i++)
    {
        IValue value = make(n[i]);
        put(value.get());
        value.scale(10);
        put(value.get());             //= 5.5 23.5 3.0 30.0 1.0 10.0
    }
}
