// Each kind of differentiable type, in and out of a backward derivative.
#include "put.slangh"

struct Ray : IDifferentiable { float2 origin; int id; float weights[2]; }
[Differentiable] float weigh(Ray ray) { return ray.origin.y * ray.weights[ray.id]; }

struct Slope : IDifferentiable { float dx; }
struct Point { float x; }
extension Point : IDifferentiable
{
    typealias Differential = Slope;
    [DerivativeMember(Slope.dx)] extern float x;
}
[Differentiable] float square(Point point) { return point.x * point.x; }

[Differentiable] float product(Tuple<float, float2> t) { return t._0 * t._1.y; }
[Differentiable] float orOne(Optional<float> x) { if (x.hasValue) return x.value * x.value; return 1; }
[Differentiable] float trace(float2x2 m) { m._m00_m11 *= m._m01; return m[0][0] + m[1][1]; }

struct Row<T : IFloat, let N : int> : IDifferentiable { T items[N]; }
[Differentiable] T ends<T : IFloat, let N : int>(Row<T, N> row) { return row.items[0] * row.items[N - 1]; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var ray = diffPair(Ray(float2(2, 3), 1, { 5, 7 }));
    bwd_diff(weigh)(ray, 1.0);
    let twice = Ray.dadd(ray.d, Ray.dadd(ray.d, Ray.dzero()));
    put(float3(twice.origin, twice.weights[1]));  //= 0.0 14.0 6.0

    var point = diffPair(Point(3));
    square.bwd_diff(point, 1.0);
    put(point.d.dx);                              //= 6.0

    var tuple = diffPair(makeTuple(2.0, float2(3, 5)));
    bwd_diff(product)(tuple, 1.0);
    put(float3(tuple.d._0, tuple.d._1));          //= 5.0 0.0 2.0

    var optional = diffPair(Optional<float>(4.0));
    bwd_diff(orOne)(optional, 1.0);
    put(optional.d.value);                        //= 8.0

    var matrix = diffPair(float2x2(1, 2, 3, 4));
    bwd_diff(trace)(matrix, 1.0);
    put(float4(matrix.d[0], matrix.d[1]));        //= 2.0 5.0 0.0 2.0

    var row = diffPair(Row<float, 20>(makeArrayFromElement<float, 20>(3)));
    bwd_diff(ends<float, 20>)(row, 1.0);
    put(float2(row.d.items[1], row.d.items[19])); //= 0.0 3.0
}
