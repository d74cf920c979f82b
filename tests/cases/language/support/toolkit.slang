module toolkit;
__include toolkit_part;

[open] public interface IOpen { int value(); }
[sealed] public interface ISealed { int value(); }
public struct Inside : ISealed { public int value() { return fromPart() + hidden(); } }
public int sum<A : IOpen, B : ISealed>(A a, B b) { return a.value() + b.value(); }

internal int hidden() { return 20; }
