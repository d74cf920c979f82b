/// A type that can carry a derivative. For a struct the compiler supplies what is left out:
/// `Differential` has the differential of each field that has one and is not `no_diff`.
interface IDifferentiable
{
    associatedtype Differential : IDifferentiable where Differential.Differential == Differential;

    /// The differential that is zero.
    [Differentiable] [__supplied] static Differential dzero() { return __zero<Differential>(); }
    /// The sum of two differentials.
    [Differentiable] [__supplied] static Differential dadd(Differential a, Differential b) { return __sum(a, b); }
}

[__intrinsic("zero")] T __zero<T>();
[__intrinsic("sum")] T __sum<T>(T a, T b);
[__intrinsic("holds_only_floats")] bool __holds_only_floats<T>(T value);

extension<T : __Floats> T : IDifferentiable { typealias Differential = T; }
extension<T : IDifferentiable, let N : int> T[N] : IDifferentiable { typealias Differential = T.Differential[N]; }
extension<T : IDifferentiable> Optional<T> : IDifferentiable { typealias Differential = Optional<T.Differential>; }
extension<each T : IDifferentiable> Tuple<T> : IDifferentiable { typealias Differential = Tuple<expand (each T).Differential>; }

/// A value with its derivative: what `fwd_diff` and `bwd_diff` take for a differentiable parameter.
struct DifferentialPair<T : IDifferentiable> : IDifferentiable
{
    typealias Differential = DifferentialPair<T.Differential>;
    typealias DifferentialElementType = T.Differential;

    T primal;
    T.Differential differential;

    __init(T p, T.Differential d) { primal = p; differential = d; }
    __init() {}

    /// The value.
    property T p { get { return primal; } }
    /// The same as `p`.
    property T v { get { return primal; } }
    /// The derivative.
    property T.Differential d { get { return differential; } }

    T getPrimal() { return primal; }
    T.Differential getDifferential() { return differential; }
}

/// A value with its derivative.
DifferentialPair<T> diffPair<T : IDifferentiable>(T primal, T.Differential differential) { return { primal, differential }; }

/// A value whose derivative is zero.
DifferentialPair<T> diffPair<T : IDifferentiable>(T primal) { return { primal, T.dzero() }; }

/// Replaces the value of a pair.
void updatePrimal<T : IDifferentiable>(inout DifferentialPair<T> pair, T primal) { pair.primal = primal; }

/// Replaces the derivative of a pair.
void updateDiff<T : IDifferentiable>(inout DifferentialPair<T> pair, T.Differential differential) { pair.differential = differential; }

/// Replaces both parts of a pair.
void updatePair<T : IDifferentiable>(inout DifferentialPair<T> pair, T primal, T.Differential differential) { pair = { primal, differential }; }

/// The same value, without its derivative.
[__intrinsic("detach")] T detach<T>(T value);

/// A value that can be called, may change when it is, and can be differentiated.
interface IDifferentiableMutatingFunc<TResult : IDifferentiable, each TParams : IDifferentiable> : IMutatingFunc<TResult, TParams>
{
    [Differentiable] [mutating] TResult operator()(expand each TParams arguments);
}

/// A value that can be called and differentiated.
interface IDifferentiableFunc<TResult : IDifferentiable, each TParams : IDifferentiable>
    : IFunc<TResult, TParams>, IDifferentiableMutatingFunc<TResult, TParams>
{
    [Differentiable] TResult operator()(expand each TParams arguments);
}

/// A handle, such as a buffer with an offset, whose differential is a second handle.
interface IDifferentiablePtrType
{
    associatedtype Differential : IDifferentiablePtrType;
}

extension<T : IDifferentiablePtrType, let N : int> T[N] : IDifferentiablePtrType { typealias Differential = T.Differential[N]; }

/// A handle with its differential: what `fwd_diff` and `bwd_diff` take for a differentiable pointer.
struct DifferentialPtrPair<T : IDifferentiablePtrType>
{
    typealias DifferentialElementType = T.Differential;

    T primal;
    T.Differential differential;

    __init(T p, T.Differential d) { primal = p; differential = d; }
    __init() {}

    /// The handle of the values.
    property T p { get { return primal; } }
    /// The same as `p`.
    property T v { get { return primal; } }
    /// The handle of the derivatives.
    property T.Differential d { get { return differential; } }
}
