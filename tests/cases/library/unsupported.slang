RWByteAddressBuffer bytes;

void f()
{
    abort("%d", 1);                       //~ E0002 write a flag to a buffer
    bytes.InterlockedAdd64(0, 1ll);       //~ E0002 Atomic<uint64_t>
}
