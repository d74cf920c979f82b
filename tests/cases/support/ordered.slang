module ordered;

public typealias Rows = row_major float2x3;
public struct Holder<T> { public T m; public float after; }
public interface IHas { associatedtype M; }
public struct HasRows : IHas { public typealias M = Rows; }
public struct Member<T : IHas> { public T.M m; public float after; }

public float corner(Holder<Rows> holder) { return holder.m[0][1]; }
public T loadFirst<T>(ByteAddressBuffer bytes) { return bytes.Load<T>(0); }
public float loadByRows(ByteAddressBuffer bytes) { return bytes.Load<Holder<Rows>>(0).m[0][1]; }
