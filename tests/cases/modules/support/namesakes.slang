// Declarations that differ only in their namespaces, or deep inside a type.
module namesakes;
__include "namesakes-part";

namespace Sun  { public struct Params : IDifferentiable { public float v; public int n; }; }
namespace Lamp { public struct Params : IDifferentiable { public int n; public float v; }; }
public extension Sun::Params { public static int tag() { return 11; } }
public extension Lamp::Params { public static int tag() { return 22; } }

public int pick(Sun::Params p) { return 1; }
public int pick(Lamp::Params p) { return 2; }

public interface IKnows<T> { static int id(); }
public struct Both {}
public extension Both : IKnows<Sun::Params> { public static int id() { return 7; } }
public struct Other : IKnows<Sun::Params>, IKnows<Lamp::Params> { public static int id() { return 8; } }
int idOf<T, K : IKnows<T>>() { return K.id(); }

public struct Box<T> { T item; }
typealias Deep<T> = Box<Box<Box<Box<Box<Box<Box<Box<T>>>>>>>>;
int deep(Deep<int> d) { return 3; }
int deep(Deep<float> d) { return 4; }

[Differentiable] float twice(Lamp::Params p) { return 2 * p.v; }

public int2 tags() { return int2(Sun.Params.tag(), Lamp.Params.tag()); }
public int3 picks() { Sun::Params s = {}; Lamp::Params l = {}; return int3(pick(s), pick(l), pick(1.5)); }
public int2 ids() { return int2(idOf<Sun::Params, Both>(), idOf<Lamp::Params, Other>()); }
public int2 deeps() { Deep<int> i = {}; Deep<float> f = {}; return int2(deep(i), deep(f)); }
public float slope()
{
    Lamp::Params l = { 1, 3.0 };
    var pair = diffPair(l);
    bwd_diff(twice)(pair, 1.0);
    return pair.d.v;
}
