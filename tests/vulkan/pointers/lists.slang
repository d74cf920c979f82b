// Structs that point to themselves, reached from push constants and from a buffer.
#include "put.slangh"

struct Node { int value; float3 weight; Node* next; }
struct Root { uint count; Node* first; Node** indirect; }
ConstantBuffer<Root> root;                  //< root: 3 0 &0 &72
//< memory: 1 0.5 1.5 2.5 &48   3 0.0 0.0 0.25 0l   2 0.0 0.0 4.0 &24   &24

int sum(Node* node)
{
    int total = 0;
    for (; node != nullptr; node = node->next)
        total += node.value;
    return total;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex, uniform Node* second, uniform Node** found)    //< uniforms: &48 &80
{
    // Where all threads have one pointer, lavapipe follows it even after they have left the loop.
    put(sum(root.first + zero));            //= 6
    put(sum(second + zero));                //= 5
    put(root.first.next.weight.z);          //= 4.0
    put((*root.indirect)->weight.z);        //= 0.25
    put(root.first->next == second);        //= true
    put(!second.next.next);                 //= true
    Node copy = *root.first;
    copy.weight.yx = float2(7, 8);
    copy.next = root.first + 1;
    *second = copy;
    *found = second;
}
//= memory: 1 0.5 1.5 2.5 &48   3 0.0 0.0 0.25 0l   1 8.0 7.0 2.5 &24   &24 &48
