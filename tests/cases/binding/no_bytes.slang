RWByteAddressBuffer bytes;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { bytes.Store(0, bytes.Load<void>(4)); } //~ E0601 `void` is not //~ E0601 `void` is not
