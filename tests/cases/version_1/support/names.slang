// The source of `names_v1.inslang-module`: each way in which code can name a declaration.
module names;
__exported import base_v1;

public namespace sun
{
    public static const int POWER = 7;
    public static int calls = 0;
    public struct Disc { public int radius = 2; public int area() { return 3 * radius * radius; } }
    public int shine() { calls++; return POWER; }
    public namespace core { public int shine() { return 70; } }
}
public namespace lamp
{
    public static const int POWER = 2;
    public struct Bulb { public int radius = 1; public int area() { return 12 * radius * radius; } }
    public int shine() { return POWER; }
}
public namespace sun { public int shine(int times) { return times * shine(); } }

public int pick(int x) { return 1; }
public int pick(uint x) { return 2; }
public int pick(float x) { return 3; }
public int pick(float2 x) { return 4; }
public int pick(int x[2]) { return 5; }
public int pick(int x[3]) { return 6; }
public int pick(sun::Disc x) { return 7; }
public int pick(lamp::Bulb x) { return 8; }
public int pick(Box<int> x) { return 9; }
public int pick(Box<Box<int>> x) { return 10; }
public int pick<T : IMeasure>(T x) { return 11; }
public int pick(int x, out int y, int z = origin()) { y = z; return 12; }
public int pick<each T>(bool first, bool second, expand each T rest) { return 13 + countof(T); }

public struct Rod : IScaled<3>
{
    public typealias Unit = units::Metre;
    public int length;
    public __init(int length) { this.length = length; }
    public __init(float2 ends) { length = int(ends.y - ends.x); }
    public int measure() { return length; }
    public Unit unit() { return { length + 1 }; }
    public int scaled() { return 3 * length; }
    public property int half_ { get { return length / 2; } set { length = 2 * newValue; } }
    public __subscript(int at) -> int { get { return length + at; } set { length = newValue - at; } }
    public __subscript(int a, int b) -> int { get { return length + a * b; } }
    public static int count() { return 21; }
}
public Rod operator+(Rod a, Rod b) { return Rod(a.length + b.length); }
public Rod operator-(Rod a) { return Rod(-a.length); }
public Rod operator-(Rod a, Rod b) { return a + -b; }

public struct Outer<T, let N : int>
{
    public T items[N];
    public struct Inner<U>
    {
        public T first;
        public U second;
        public int total<V : IMeasure>(V more) { return N + more.doubled(); }
    }
    public Inner<U> with<U>(U second) { return { items[N - 1], second }; }
}

public extension int : IMeasure { public typealias Unit = int; public int measure() { return this; } public int unit() { return 1; } }
public extension<T : IMeasure> Box<T> : IMeasure
{
    public typealias Unit = T.Unit;
    public int measure() { return 100 + item.measure(); }
    public T.Unit unit() { return item.unit(); }
}
public extension Box<int> { public int tag() { return 31; } }
public extension Box<float> { public int tag() { return 32; } }
public extension units::Metre { public int tag() { return 33; } }
public extension<T : IScaled<3>> T { public int tag() { return scaled() + measure(); } }

public struct Spring : IDifferentiable { public int turns; public float length; }
[Differentiable] public float energy(Spring spring) { return spring.turns * spring.length * spring.length; }

// Its derivatives are factors, which add by multiplying.
public struct Gain : IDifferentiable
{
    public typealias Differential = Gain;
    public float factor;
    [Differentiable] public static Gain dzero() { return { 1 }; }
    [Differentiable] public static Gain dadd(Gain a, Gain b) { return { a.factor * b.factor }; }
}

// The importer calls these, so that the links which it follows are stored ones.
public int4 namespaces() { return { sun::shine(), sun::core::shine(), lamp::shine(), sun::shine(3) + sun::calls }; }
public int4 members() { sun::Disc disc = {}; lamp::Bulb bulb = {}; return { disc.area(), bulb.area(), sun::POWER, lamp::POWER }; }
public int4 scalars() { return { pick(1), pick(1u), pick(1.0), pick(float2(1)) }; }
public int4 aggregates() { int two[2] = {}, three[3] = {}; return { pick(two), pick(three), pick(sun::Disc()), pick(lamp::Bulb()) }; }
public int4 generics() { return { pick(Box<int>(1)), pick(Box<Box<int>>(Box<int>(1))), pick(Rod(1)), pick(true, true, 1, 2.0) }; }
public int4 imported() { int y; return { pick(1, y), y, units::size(units::Metre(4)), units::size(units::Kind.Long) }; }
public int4 accessors()
{
    Rod rod = Rod(float2(1, 9)) - Rod(2);
    let before = rod.half_;
    rod.half_ = 5;
    rod[1] = rod[2];
    return { before, rod.length, rod[2, 3], Rod.count() };
}
public int4 nested()
{
    Outer<int, 2> outer = { { 4, 5 } };
    let inner = outer.with(Box<Rod>(Rod(6)));
    return { inner.first, inner.total(inner.second), inner.total(7), inner.second.unit().count };
}
public int4 extensions() { return { Box<int>(1).tag(), Box<float>(1).tag(), units::Metre(1).tag(), Rod(2).tag() }; }
public int dynamic(bool isRod) { IMeasure value = 4; if (isRod) value = Rod(9); return value.doubled(); }
public float slope(float length)
{
    var pair = diffPair(Spring(2, length));
    bwd_diff(energy)(pair, 1);
    Spring.Differential d = pair.d;
    return d.length;
}
