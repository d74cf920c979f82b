#include "put.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    uint8_t byte = uint8_t(z + 200);
    int8_t signedByte = int8_t(z + 100);
    int16_t2 pair = int16_t2(int16_t(z + 32767), -5);
    put(uint(uint8_t(byte + byte))); put(uint(uint8_t(~byte)));         //= 144 55
    put(int(int8_t(signedByte + signedByte))); put(int(int8_t(byte)));  //= -56 -56
    put(int2(pair + int16_t(1)));                                       //= -32768 -4
    put(uint(uint16_t(pair.y))); put(float(pair.y >> int16_t(1)));      //= 65531 -3.0
    put(uint(int64_t(pair.y) >> 32)); put(uint(uint64_t(byte) >> 32));  //= 0xffffffff 0
}
