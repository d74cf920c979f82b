module shapes;
__exported import geometry;
__include shapes_tools;

[__AttributeUsage(_AttributeTargets.Var)]
public struct UnitAttribute { string name; }

public static const float TAU = 6.25;
public static const int3 STEPS[2] = { int3(1, 2, 3), int3(4, 5, 6) };

public struct Square : IShape
{
    public static const int CORNERS = 4;
    public typealias Size = float;
    [Unit("m")] public float side;
    public __init(float side) { this.side = side; }
    public float area() { return side * side; }
    public float size() { return side; }
    public property float around { get { return 4 * side; } set { side = newValue / 4; } }
}

public struct Grid<T : IArithmetic, let N : int>
{
    T cells[N];
    public __init(T all) { for (int i = 0; i < N; i++) cells[i] = all; }
    public __subscript(int at) -> T { get { return cells[at]; } set { cells[at] = newValue; } }
    public T sum() { T all = T(0); for (int i = 0; i < N; i++) all = all + cells[i]; return all; }
}

public extension Point : IShape
{
    public static const int CORNERS = 0;
    public typealias Size = int;
    public float area() { return 0; }
    public int size() { return -1; }
}

public extension float { public float squared() { return this * this; } }

public Point operator+(Point a, Point b) { return { a.x + b.x, a.y + b.y }; }

public float measure<S : IShape>(S shape) { return shape.twice() + S.CORNERS + hidden(); }

public IShape choose(bool isSquare)
{
    if (isSquare) return Square(3);
    return Point(1, 2);
}

float hidden() { return 100; }
