module geometry;

/// Anything with an area.
public interface IShape
{
    static const int CORNERS;
    associatedtype Size : IArithmetic;
    float area();
    Size size();
    float twice() { return 2 * area(); }
}

public struct Point { public float x; public float y; }
public enum Axis : uint { X = 1, Y = 4 }

public float along(Point point, Axis axis = Axis.Y) { return axis == Axis.X ? point.x : point.y; }
