// Operations across the lanes of a wave, which wgpu calls a subgroup. They need its `SUBGROUP` feature.
// A set of lanes is a `uint4` with a bit for each.

/// This lane's index in its wave.
[__intrinsic("wave_lane_index")] uint WaveGetLaneIndex();

/// The number of lanes in a wave.
[__intrinsic("wave_lane_count")] uint WaveGetLaneCount();

/// This wave's index in its group.
[__intrinsic("wave_index")] uint WaveGetWaveIndex();

/// The number of waves in a group.
[__intrinsic("wave_count")] uint WaveGetNumWaves();

/// Whether this is the lowest active lane.
bool WaveIsFirstLane() { return WaveReadLaneFirst(WaveGetLaneIndex()) == WaveGetLaneIndex(); }

/// The active lanes for which the condition holds.
[__intrinsic("wave_ballot")] uint4 WaveActiveBallot(bool condition);

/// The active lanes.
uint4 WaveGetActiveMulti() { return WaveActiveBallot(true); }

/// The active lanes.
uint4 WaveGetConvergedMulti() { return WaveActiveBallot(true); }

// The lanes with an index below `end`.
uint4 __lanes_below(uint end)
{
    uint4 word = uint4(0, 1, 2, 3);
    return select(word < end / 32, uint4(~0u), select(word == end / 32, uint4((1u << (end % 32)) - 1), uint4(0)));
}
uint __count_lanes(uint4 lanes) { return dot(countbits(lanes), uint4(1)); }

/// The set of this lane alone.
uint4 WaveGetLaneEqMask() { return __lanes_below(WaveGetLaneIndex() + 1) ^ __lanes_below(WaveGetLaneIndex()); }

/// The set of the lanes below this one.
uint4 WaveGetLaneLtMask() { return __lanes_below(WaveGetLaneIndex()); }

/// The set of the lanes up to this one.
uint4 WaveGetLaneLeMask() { return __lanes_below(WaveGetLaneIndex() + 1); }

/// The set of the lanes above this one.
uint4 WaveGetLaneGtMask() { return __lanes_below(WaveGetLaneCount()) ^ WaveGetLaneLeMask(); }

/// The set of the lanes from this one on.
uint4 WaveGetLaneGeMask() { return __lanes_below(WaveGetLaneCount()) ^ WaveGetLaneLtMask(); }

/// Whether the condition holds in some active lane.
[__intrinsic("wave_any")] bool WaveActiveAnyTrue(bool condition);

/// Whether the condition holds in every active lane.
[__intrinsic("wave_all")] bool WaveActiveAllTrue(bool condition);

/// Whether all active lanes have the same value.
bool WaveActiveAllEqual<T : __Shapes>(T value) { return WaveActiveAllTrue(all(WaveReadLaneFirst(value) == value)); }

/// The number of active lanes for which the condition holds.
uint WaveActiveCountBits(bool condition) { return __count_lanes(WaveActiveBallot(condition)); }

/// The number of active lanes below this one for which the condition holds.
uint WavePrefixCountBits(bool condition) { return __count_lanes(WaveActiveBallot(condition) & __lanes_below(WaveGetLaneIndex())); }

/// The value in the lowest active lane.
[__intrinsic("wave_read_first")] T WaveReadLaneFirst<T : __Shapes>(T value);

/// The value in an active lane.
[__intrinsic("wave_read_lane")] T WaveReadLaneAt<T : __Shapes>(T value, uint lane);

/// The same as `WaveReadLaneAt`.
[__intrinsic("wave_read_lane")] T WaveBroadcastLaneAt<T : __Shapes>(T value, uint lane);

/// The same as `WaveReadLaneAt`.
[__intrinsic("wave_read_lane")] T WaveShuffle<T : __Shapes>(T value, uint lane);

/// The value in the lane that is `distance` above this one, wrapping around.
T WaveRotate<T : __Shapes>(T value, uint distance) { return WaveClusteredRotate(value, distance, WaveGetLaneCount()); }

/// `WaveRotate` within each run of `size` lanes, which is a power of two.
T WaveClusteredRotate<T : __Shapes>(T value, uint distance, uint size)
{
    uint lane = WaveGetLaneIndex();
    return WaveReadLaneAt(value, (lane & ~(size - 1)) | ((lane + distance) & (size - 1)));
}

/// The active lanes that have the same value as this one.
uint4 WaveMatch<T : __Shapes>(T value)
{
    uint4 same = WaveGetLaneEqMask();
    for (uint lane = 0; lane < WaveGetLaneCount(); lane++)
        same[lane / 32] |= uint(all(WaveReadLaneAt(value, lane) == value)) << (lane % 32);
    return same & WaveActiveBallot(true);
}

/// The sum over the active lanes.
[__intrinsic("wave_sum")] T WaveActiveSum<T : __Numbers>(T value);

/// The product over the active lanes.
[__intrinsic("wave_product")] T WaveActiveProduct<T : __Numbers>(T value);

/// The least over the active lanes.
[__intrinsic("wave_min")] T WaveActiveMin<T : __Numbers>(T value);

/// The greatest over the active lanes.
[__intrinsic("wave_max")] T WaveActiveMax<T : __Numbers>(T value);

/// The `&` over the active lanes.
[__intrinsic("wave_and")] T WaveActiveBitAnd<T : __Bits>(T value);

/// The `|` over the active lanes.
[__intrinsic("wave_or")] T WaveActiveBitOr<T : __Bits>(T value);

/// The `^` over the active lanes.
[__intrinsic("wave_xor")] T WaveActiveBitXor<T : __Bits>(T value);

/// The sum over the active lanes below this one.
[__intrinsic("wave_prefix_sum")] T WavePrefixSum<T : __Numbers>(T value);

/// The product over the active lanes below this one.
[__intrinsic("wave_prefix_product")] T WavePrefixProduct<T : __Numbers>(T value);

/// The least over the active lanes below this one.
T WavePrefixMin<T : __Numbers>(T value) { return WaveMultiPrefixExclusiveMin(value, uint4(~0u)); }

/// The greatest over the active lanes below this one.
T WavePrefixMax<T : __Numbers>(T value) { return WaveMultiPrefixExclusiveMax(value, uint4(~0u)); }

/// The `&` over the active lanes below this one.
T WavePrefixBitAnd<T : __Bits>(T value) { return WaveMultiPrefixExclusiveBitAnd(value, uint4(~0u)); }

/// The `|` over the active lanes below this one.
T WavePrefixBitOr<T : __Bits>(T value) { return WaveMultiPrefixExclusiveBitOr(value, uint4(~0u)); }

/// The `^` over the active lanes below this one.
T WavePrefixBitXor<T : __Bits>(T value) { return WaveMultiPrefixExclusiveBitXor(value, uint4(~0u)); }

/// The value in a lane of this one's quad, which is a run of four lanes.
T QuadReadLaneAt<T : __Shapes>(T value, uint lane) { return WaveReadLaneAt(value, (WaveGetLaneIndex() & ~3u) | lane); }

/// The value in the lane of the quad that is beside this one.
T QuadReadAcrossX<T : __Shapes>(T value) { return WaveReadLaneAt(value, WaveGetLaneIndex() ^ 1u); }

/// The value in the lane of the quad that is above or below this one.
T QuadReadAcrossY<T : __Shapes>(T value) { return WaveReadLaneAt(value, WaveGetLaneIndex() ^ 2u); }

/// The value in the lane of the quad that is opposite this one.
T QuadReadAcrossDiagonal<T : __Shapes>(T value) { return WaveReadLaneAt(value, WaveGetLaneIndex() ^ 3u); }

/// Whether the condition holds in some active lane of the quad.
bool QuadAny(bool condition)
{
    uint lane = WaveGetLaneIndex();
    return ((WaveActiveBallot(condition)[lane / 32] >> (lane & 28)) & 15) != 0;
}

/// Whether the condition holds in every active lane of the quad.
bool QuadAll(bool condition) { return !QuadAny(!condition); }
