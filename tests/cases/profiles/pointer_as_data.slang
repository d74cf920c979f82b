// A pointer has the size and alignment of a `uint64_t`, and can be held without a capability.
#include "put.slangh"
struct Node { int before; Node* next; int after; }
StructuredBuffer<Node> nodes;                           //< nodes: 1 0 0x10l 2 0   3 0 0l 4 0

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(nodes[0].after);                                //= 2
    put(nodes[1].after);                                //= 4
    put(uint(nodes[0].next));                           //= 16
    put(nodes[0].next ? 1 : 0);                         //= 1
    put(nodes[1].next == nullptr);                      //= true
}
