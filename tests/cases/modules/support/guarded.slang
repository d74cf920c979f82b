module guarded;

[sealed] public interface IClosed {}
public struct Closed {}
[open] public struct Base {}
public int version() { return 1; }
