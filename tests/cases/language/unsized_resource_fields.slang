// A struct can hold an array of resources that has no length.
#include "put.slangh"
SamplerState nearest;
[[vk::binding(0, 1)]] Texture2D pages[];

struct Book
{
    Texture2D leaves[];
    __init(Texture2D given[]) { leaves = given; }
    float read(int page) { return leaves[page].SampleLevel(nearest, float2(0), 0).w; }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Book book = Book(pages);
    put(book.read(1));      //= 10.0
}
