RWByteAddressBuffer bytes;
RayQuery<0> query;                        //~ E0002 ray tracing

void f()
{
    printf("%d", 1);                      //~ E0002 write the values to a buffer
    bytes.InterlockedAdd64(0, 1ll);       //~ E0002 Atomic<uint64_t>
}
