// Four threads, which share a wave on every device. Each line of values is a row of four.
RWStructuredBuffer<int> result;
static uint row = 0;
void put(int x) { result[4 * row++ + WaveGetLaneIndex()] = x; }

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex)
{
    int x = int4(3, -1, 4, 2)[lane];
    put(int(WaveIsFirstLane()));                          //= 1 0 0 0
    put(WaveGetWaveIndex() + WaveGetNumWaves());          //= 1 1 1 1
    put(WaveActiveBallot(x > 2).x);                       //= 5 5 5 5
    put(WaveGetLaneEqMask().x);                           //= 1 2 4 8
    put(WaveActiveCountBits(x > 0));                      //= 3 3 3 3
    put(WavePrefixCountBits(x > 0));                      //= 0 1 1 2
    put(int(WaveActiveAnyTrue(x < 0)) + 2 * int(WaveActiveAllTrue(x < 0)));       //= 1 1 1 1
    put(int(WaveActiveAllEqual(x)) + 2 * int(WaveActiveAllEqual(int2(x * 0))));   //= 2 2 2 2

    put(WaveActiveSum(x));                                //= 8 8 8 8
    put(WaveActiveProduct(x));                            //= -24 -24 -24 -24
    put(10 * WaveActiveMax(x) + WaveActiveMin(x));        //= 39 39 39 39
    put(WaveActiveBitXor(uint(x) & 7));                   //= 2 2 2 2
    put(WavePrefixSum(x));                                //= 0 3 2 6
    put(WavePrefixProduct(x));                            //= 1 3 -3 -12
    put(WavePrefixMin(x));                                //= 0x7fffffff 3 -1 -1
    put(WavePrefixMax(x));                                //= 0x80000000 3 3 4
    put(WavePrefixMin(uint(x)));                          //= 0xffffffff 3 3 3
    put(asint(WavePrefixMax(float(x))));                  //= -inf 3.0 3.0 4.0
    put(WavePrefixBitOr(x & 6));                          //= 0 2 6 6

    put(WaveReadLaneFirst(x));                            //= 3 3 3 3
    put(WaveReadLaneAt(x, 3 - lane));                     //= 2 4 -1 3
    put(WaveClusteredRotate(x, 1, 4));                    //= -1 4 2 3
    put(QuadReadAcrossX(x));                              //= -1 3 2 4
    put(QuadReadAcrossY(x));                              //= 4 2 3 -1
    put(QuadReadAcrossDiagonal(x));                       //= 2 4 -1 3
    put(QuadReadLaneAt(x, 2));                            //= 4 4 4 4
    put(int(QuadAny(x < 0)) + 2 * int(QuadAll(x < 0)));   //= 1 1 1 1

    uint4 alike = WaveMatch(x & 1);
    put(alike.x);                                         //= 3 3 12 12
    put(WaveMultiSum(x, alike));                          //= 2 2 6 6
    put(WaveMultiPrefixSum(x, alike));                    //= 0 3 0 4
    put(WaveMultiPrefixInclusiveMin(x, alike));           //= 3 -1 4 2
    put(WaveMaskProduct(alike.x, x));                     //= -3 -3 8 8
    put(WaveMaskReadLaneFirst(alike.x, x));               //= 3 3 4 4
    put(int(WaveMaskIsFirstLane(alike.x)));               //= 1 0 1 0

    if (x > 0)
        put(WaveActiveSum(x) + 100 * WaveGetActiveMask());    //= 1309 0 1309 1309
}
