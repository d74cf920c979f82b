// `volatile` reaches memory from a variable, a field and the struct around a buffer.
#include "put.slangh"
struct Mailbox { float2 payload; volatile uint isFull; half small; };
struct Channel { RWStructuredBuffer<int> items; };

RWStructuredBuffer<Mailbox> mailboxes;    //< mailboxes: 1.5 2.5 7 0
volatile Channel channel;                 //< channel.items: -3
volatile RWByteAddressBuffer bytes;       //< bytes: 5 6
volatile groupshared float3 tile[2];

[shader("compute")] [numthreads(1, 1, 1)]
void field()                              //# field: VolatileMemory
{
    mailboxes[0].small = 0.5h;
    Mailbox copy = mailboxes[0];
    put(copy.payload);                    //= 1.5 2.5
    put(copy.isFull);                     //= 7
    put(float(copy.small));               //= 0.5
}

[shader("compute")] [numthreads(1, 1, 1)]
void outer()                              //# outer: VolatileMemory
{
    channel.items[0] *= 2;                //= channel.items: -6
}

[shader("compute")] [numthreads(1, 1, 1)]
void variables()                          //# variables: VolatileMemory
{
    tile[1] = float3(1, 2, bytes.Load(4));
    bytes.Store(0, uint(tile[1].z + tile[1].y));    //= bytes: 8 6
}

struct Flag { volatile uint isSet; };
struct Total { globallycoherent uint sum; };
RWByteAddressBuffer flags;                //< flags: 9
RWByteAddressBuffer totals;

[shader("compute")] [numthreads(1, 1, 1)]
void loaded()                             //# loaded: VolatileMemory
{
    flags.Store(4, flags.Load<Flag>(0).isSet);    //= flags: 9 9
}

[shader("compute")] [numthreads(1, 1, 1)]
void stored()                             //# stored: CoherentMemory
{
    totals.Store(0, Total(4));            //= totals: 4
}
