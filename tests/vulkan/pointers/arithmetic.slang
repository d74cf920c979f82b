#include "put.slangh"

struct Pair { uint16_t low; uint16_t high; }
//< memory: 0 1 2 3 4 5 6 0x00090008

void bump(inout uint value) { value += 100; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform uint* words, uniform void* anything)    //< uniforms: &0 &28
{
    put(words[3]);                                  //= 3
    put(sizeof(Pair*) + alignof(void*));            //= 16
    uint* cursor = words + 5;
    put(cursor[-1]);                                //= 4
    put(*cursor--);                                 //= 5
    put(*--cursor);                                 //= 3
    put(cursor > words);                            //= true
    put(uint(uint64_t(cursor) - uint64_t(words)));  //= 12
    put(((uint3*)words)[1]);                        //= 3 4 5
    put(uint(((Pair*)anything).high));              //= 9
    put(*(uint*)(uint64_t(words) + 8));             //= 2
    put(uint(((uint8_t*)anything)[2]));             //= 9
    uint* sixth = &words[6];
    put(*sixth);                                    //= 6
    let fixed = ImmutablePtr<uint>(words);
    put(fixed[5]);                                  //= 5
    Ptr<uint, Access.Read> readable = Ptr<uint, Access.Read>(words);
    put(readable[4]);                               //= 4
    put(loadAligned<16>((uint4*)words));            //= 0 1 2 3
    put(ConstBufferPointer<uint, 4>.fromUInt(uint64_t(cursor)).get());    //= 3
    put(ConstBufferPointer<uint, 4>(cursor)[1]);                          //= 4
    put(vk::RawBufferLoad<uint>(uint64_t(words) + 4));                    //= 1
    storeAligned<8>((uint2*)words, uint2(20, 21));
    bump(words[2]);
    (words[0] == 20 ? words + 3 : words)[0] = 30;
}
//= memory: 20 21 102 30 4
