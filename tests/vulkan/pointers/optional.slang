#include "put.slangh"

// An `Optional` of a pointer is that pointer, and null is `none`.
struct Node { Optional<Node*> next; uint value; uint unused; }
struct Mixed { Optional<uint*> pointer; uint after; }
//< memory: &16 10 0  0 0 20 0

interface IChoice { Optional<This> keep(bool is_kept); }
extension Ptr<uint> : IChoice
{
    Optional<This> keep(bool is_kept) { if (is_kept) return this; return none; }
}

Optional<T> some<T>(T value) { return value; }
static const Optional<uint*> nothing = none;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Node* first, uniform Optional<uint*> words)    //< uniforms: &0 &0
{
    put(sizeof(Optional<uint*>));                   //= 8
    put(sizeof(Mixed));                             //= 12
    put(sizeof(Optional<Optional<uint*>>));         //= 8
    put(((Mixed*)first).after);                     //= 10
    put(first.next.hasValue);                       //= true
    put(first.next.value.value);                    //= 20
    put(first[1].next == none);                     //= true
    put(nothing.hasValue);                          //= false
    if (let found = words)
        put(found[6]);                              //= 20
    put(some(first).value.value);                   //= 10
    put(some(first[1].next.value).hasValue);        //= false
    IChoice choice = words.value;
    let opened = choice;
    put(opened.keep(true).hasValue);                //= true
    put(opened.keep(false).hasValue);               //= false
    first.next = none;
}
//= memory: 0 0 10 0 0 0 20 0
