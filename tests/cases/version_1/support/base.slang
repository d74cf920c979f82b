// The source of `base_v1.inslang-module`, which `names.slang` imports.
module base;

public interface IMeasure { associatedtype Unit; int measure(); Unit unit(); int doubled() { return 2 * measure(); } }
public interface IScaled<let BY : int> : IMeasure { int scaled(); }
public struct Box<T> { public T item; }
public int origin() { return 1000; }

public namespace units
{
    public struct Metre { public int count; }
    public enum Kind { Short = 3, Long = 5 }
    public int size(Metre length) { return length.count; }
    public int size(Kind kind) { return 10 * int(kind); }
}
