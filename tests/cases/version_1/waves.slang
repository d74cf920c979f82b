// Each wave operation, as the third of four lanes sees it.
#include "support/see.slangh"

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    isWriter = thread == 2;
    let x = (thread * 5 + 3 + zero[0]) % 7 + 1; let isOdd = x % 2 == 1;
    let lanes = uint4(7, 0, 0, 0); WaveMask mask = 7;

    see(WaveGetLaneIndex()); see(WaveGetLaneCount() >= 4); see(WaveGetWaveIndex());  //= 2.0 1.0 0.0
    see(WaveGetNumWaves()); see(WaveIsFirstLane()); see(WaveActiveBallot(isOdd).x & 15);  //= 1.0 0.0 12.0
    see(WaveGetActiveMulti().x & 15); see(WaveGetConvergedMulti().x & 15);  //= 15.0 15.0
    see(WaveGetLaneEqMask().x & 15); see(WaveGetLaneLtMask().x & 15);  //= 4.0 3.0
    see(WaveGetLaneLeMask().x & 15); see(WaveGetLaneGtMask().x & 15);  //= 7.0 8.0
    see(WaveGetLaneGeMask().x & 15); see(WaveActiveAnyTrue(isOdd));  //= 12.0 1.0
    see(WaveActiveAllTrue(isOdd)); see(WaveActiveAllEqual(x));  //= 0.0 0.0
    see(WaveActiveCountBits(isOdd)); see(WavePrefixCountBits(isOdd));  //= 2.0 0.0
    see(WaveReadLaneFirst(x)); see(WaveReadLaneAt(x, 1)); see(WaveBroadcastLaneAt(x, 1));  //= 4.0 2.0 2.0
    see(WaveShuffle(x, 1)); see(WaveRotate(x, 1)); see(WaveClusteredRotate(x, 1, 4));  //= 2.0 5.0 5.0
    see(WaveMatch(x).x & 15); see(WaveActiveSum(x)); see(WaveActiveProduct(x));  //= 4.0 18.0 280.0
    see(WaveActiveMin(x)); see(WaveActiveMax(x)); see(WaveActiveBitAnd(x));  //= 2.0 7.0 0.0
    see(WaveActiveBitOr(x)); see(WaveActiveBitXor(x)); see(WavePrefixSum(x));  //= 7.0 4.0 6.0
    see(WavePrefixProduct(x)); see(WavePrefixMin(x)); see(WavePrefixMax(x));  //= 8.0 2.0 4.0
    see(WavePrefixBitAnd(x)); see(WavePrefixBitOr(x)); see(WavePrefixBitXor(x));  //= 0.0 6.0 6.0
    see(QuadReadLaneAt(x, 1)); see(QuadReadAcrossX(x)); see(QuadReadAcrossY(x));  //= 2.0 5.0 4.0
    see(QuadReadAcrossDiagonal(x)); see(QuadAny(isOdd)); see(QuadAll(isOdd));  //= 2.0 1.0 0.0
    see(WaveMultiPrefixCountBits(isOdd, lanes)); see(WaveMultiSum(x, lanes));  //= 0.0 13.0
    see(WaveMultiPrefixExclusiveSum(x, lanes));  //= 6.0
    see(WaveMultiPrefixInclusiveSum(x, lanes)); see(WaveMultiPrefixSum(x, lanes));  //= 13.0 6.0
    see(WaveMultiProduct(x, lanes)); see(WaveMultiPrefixExclusiveProduct(x, lanes));  //= 56.0 8.0
    see(WaveMultiPrefixInclusiveProduct(x, lanes));  //= 56.0
    see(WaveMultiPrefixProduct(x, lanes)); see(WaveMultiMin(x, lanes));  //= 8.0 2.0
    see(WaveMultiPrefixExclusiveMin(x, lanes));  //= 2.0
    see(WaveMultiPrefixInclusiveMin(x, lanes)); see(WaveMultiMax(x, lanes));  //= 2.0 7.0
    see(WaveMultiPrefixExclusiveMax(x, lanes));  //= 4.0
    see(WaveMultiPrefixInclusiveMax(x, lanes)); see(WaveMultiBitAnd(x, lanes));  //= 7.0 0.0
    see(WaveMultiPrefixExclusiveBitAnd(x, lanes));  //= 0.0
    see(WaveMultiPrefixInclusiveBitAnd(x, lanes)); see(WaveMultiPrefixBitAnd(x, lanes));  //= 0.0 0.0
    see(WaveMultiBitOr(x, lanes)); see(WaveMultiPrefixExclusiveBitOr(x, lanes));  //= 7.0 6.0
    see(WaveMultiPrefixInclusiveBitOr(x, lanes)); see(WaveMultiPrefixBitOr(x, lanes));  //= 7.0 6.0
    see(WaveMultiBitXor(x, lanes)); see(WaveMultiPrefixExclusiveBitXor(x, lanes));  //= 1.0 6.0
    see(WaveMultiPrefixInclusiveBitXor(x, lanes)); see(WaveMultiPrefixBitXor(x, lanes));  //= 1.0 6.0
    see(WaveGetActiveMask()); see(WaveGetConvergedMask());  //= 15.0 15.0
    see(WaveMaskBallot(mask, isOdd)); see(WaveMaskCountBits(mask, isOdd));  //= 4.0 1.0
    see(WaveMaskPrefixCountBits(mask, isOdd)); see(WaveMaskIsFirstLane(mask));  //= 0.0 0.0
    see(WaveMaskAnyTrue(mask, isOdd)); see(WaveMaskAllTrue(mask, isOdd));  //= 1.0 0.0
    see(WaveMaskAllEqual(mask, x)); see(WaveMaskMatch(mask, x));  //= 0.0 4.0
    see(WaveMaskReadLaneFirst(mask, x)); see(WaveMaskReadLaneAt(mask, x, 1));  //= 4.0 2.0
    see(WaveMaskBroadcastLaneAt(mask, x, 1)); see(WaveMaskShuffle(mask, x, 1));  //= 2.0 2.0
    see(WaveMaskSum(mask, x)); see(WaveMaskPrefixSum(mask, x));  //= 13.0 6.0
    see(WaveMaskProduct(mask, x)); see(WaveMaskPrefixProduct(mask, x));  //= 56.0 8.0
    see(WaveMaskMin(mask, x)); see(WaveMaskPrefixMin(mask, x));  //= 2.0 2.0
    see(WaveMaskMax(mask, x)); see(WaveMaskPrefixMax(mask, x));  //= 7.0 4.0
    see(WaveMaskBitAnd(mask, x)); see(WaveMaskPrefixBitAnd(mask, x));  //= 0.0 0.0
    see(WaveMaskBitOr(mask, x)); see(WaveMaskPrefixBitOr(mask, x));  //= 7.0 6.0
    see(WaveMaskBitXor(mask, x)); see(WaveMaskPrefixBitXor(mask, x));  //= 1.0 6.0
}
