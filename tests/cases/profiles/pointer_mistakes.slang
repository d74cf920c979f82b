struct Node { float weight; }

void f(Node* node, float x)
{
    float a = *x;                                       //~ E0303 is no pointer
    float b = node->height;                             //~ E0201 `height`
    float* c = &(x + 1);                                //~ E0303 has no address
    float* d = node;                                    //~ E0300
    uint64_t e = node;                                  //~ E0300
}
