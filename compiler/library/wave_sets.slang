// Operations across a chosen set of lanes, which may differ from lane to lane. wgpu has no instructions
// for these, so each visits every lane of the wave.

interface __IFold<T>
{
    static T identity();
    static T apply(T a, T b);
}

// Infinity, or the greatest integer.
T __greatest<T : __Numbers>()
{
    if (__ScalarOf<T>(0.5) != __ScalarOf<T>(0))
        return T(1#INF);
    return T(~0ull >> (64 - 8 * sizeof(__ScalarOf<T>) + int(__ScalarOf<T>(-1) < __ScalarOf<T>(0))));
}
T __least<T : __Numbers>() { return __ScalarOf<T>(0.5) != __ScalarOf<T>(0) ? -__greatest<T>() : T(-1) - __greatest<T>(); }

struct __Sum<T : __Numbers> : __IFold<T> { static T identity() { return T(0); } static T apply(T a, T b) { return a + b; } }
struct __Product<T : __Numbers> : __IFold<T> { static T identity() { return T(1); } static T apply(T a, T b) { return a * b; } }
struct __Min<T : __Numbers> : __IFold<T> { static T identity() { return __greatest<T>(); } static T apply(T a, T b) { return min(a, b); } }
struct __Max<T : __Numbers> : __IFold<T> { static T identity() { return __least<T>(); } static T apply(T a, T b) { return max(a, b); } }
struct __BitAnd<T : __Bits> : __IFold<T> { static T identity() { return T(-1); } static T apply(T a, T b) { return a & b; } }
struct __BitOr<T : __Bits> : __IFold<T> { static T identity() { return T(0); } static T apply(T a, T b) { return a | b; } }
struct __BitXor<T : __Bits> : __IFold<T> { static T identity() { return T(0); } static T apply(T a, T b) { return a ^ b; } }

// Every lane runs every iteration, so that each can be read from.
T __fold_lanes<T : __Shapes, F : __IFold<T>>(T value, uint4 lanes)
{
    lanes &= WaveActiveBallot(true);
    T total = F.identity();
    for (uint lane = 0; lane < WaveGetLaneCount(); lane++)
    {
        T other = WaveReadLaneAt(value, lane);
        total = select(((lanes[lane / 32] >> (lane % 32)) & 1) != 0, F.apply(total, other), total);
    }
    return total;
}

/// The number of `lanes` below this one for which the condition holds.
uint WaveMultiPrefixCountBits(bool condition, uint4 lanes)
{
    return __count_lanes(WaveActiveBallot(condition) & lanes & __lanes_below(WaveGetLaneIndex()));
}

/// The sum over `lanes`.
T WaveMultiSum<T : __Numbers>(T value, uint4 lanes) { return __fold_lanes<T, __Sum<T>>(value, lanes); }

/// The sum over those of `lanes` that are below this one.
T WaveMultiPrefixExclusiveSum<T : __Numbers>(T value, uint4 lanes) { return WaveMultiSum(value, lanes & __lanes_below(WaveGetLaneIndex())); }

/// The sum over those of `lanes` that are not above this one.
T WaveMultiPrefixInclusiveSum<T : __Numbers>(T value, uint4 lanes) { return WaveMultiSum(value, lanes & __lanes_below(WaveGetLaneIndex() + 1)); }

/// The same as `WaveMultiPrefixExclusiveSum`.
T WaveMultiPrefixSum<T : __Numbers>(T value, uint4 lanes) { return WaveMultiPrefixExclusiveSum(value, lanes); }

/// The product over `lanes`.
T WaveMultiProduct<T : __Numbers>(T value, uint4 lanes) { return __fold_lanes<T, __Product<T>>(value, lanes); }

/// The product over those of `lanes` that are below this one.
T WaveMultiPrefixExclusiveProduct<T : __Numbers>(T value, uint4 lanes) { return WaveMultiProduct(value, lanes & __lanes_below(WaveGetLaneIndex())); }

/// The product over those of `lanes` that are not above this one.
T WaveMultiPrefixInclusiveProduct<T : __Numbers>(T value, uint4 lanes) { return WaveMultiProduct(value, lanes & __lanes_below(WaveGetLaneIndex() + 1)); }

/// The same as `WaveMultiPrefixExclusiveProduct`.
T WaveMultiPrefixProduct<T : __Numbers>(T value, uint4 lanes) { return WaveMultiPrefixExclusiveProduct(value, lanes); }

/// The least over `lanes`.
T WaveMultiMin<T : __Numbers>(T value, uint4 lanes) { return __fold_lanes<T, __Min<T>>(value, lanes); }

/// The least over those of `lanes` that are below this one.
T WaveMultiPrefixExclusiveMin<T : __Numbers>(T value, uint4 lanes) { return WaveMultiMin(value, lanes & __lanes_below(WaveGetLaneIndex())); }

/// The least over those of `lanes` that are not above this one.
T WaveMultiPrefixInclusiveMin<T : __Numbers>(T value, uint4 lanes) { return WaveMultiMin(value, lanes & __lanes_below(WaveGetLaneIndex() + 1)); }

/// The greatest over `lanes`.
T WaveMultiMax<T : __Numbers>(T value, uint4 lanes) { return __fold_lanes<T, __Max<T>>(value, lanes); }

/// The greatest over those of `lanes` that are below this one.
T WaveMultiPrefixExclusiveMax<T : __Numbers>(T value, uint4 lanes) { return WaveMultiMax(value, lanes & __lanes_below(WaveGetLaneIndex())); }

/// The greatest over those of `lanes` that are not above this one.
T WaveMultiPrefixInclusiveMax<T : __Numbers>(T value, uint4 lanes) { return WaveMultiMax(value, lanes & __lanes_below(WaveGetLaneIndex() + 1)); }

/// The `&` over `lanes`.
T WaveMultiBitAnd<T : __Bits>(T value, uint4 lanes) { return __fold_lanes<T, __BitAnd<T>>(value, lanes); }

/// The `&` over those of `lanes` that are below this one.
T WaveMultiPrefixExclusiveBitAnd<T : __Bits>(T value, uint4 lanes) { return WaveMultiBitAnd(value, lanes & __lanes_below(WaveGetLaneIndex())); }

/// The `&` over those of `lanes` that are not above this one.
T WaveMultiPrefixInclusiveBitAnd<T : __Bits>(T value, uint4 lanes) { return WaveMultiBitAnd(value, lanes & __lanes_below(WaveGetLaneIndex() + 1)); }

/// The same as `WaveMultiPrefixExclusiveBitAnd`.
T WaveMultiPrefixBitAnd<T : __Bits>(T value, uint4 lanes) { return WaveMultiPrefixExclusiveBitAnd(value, lanes); }

/// The `|` over `lanes`.
T WaveMultiBitOr<T : __Bits>(T value, uint4 lanes) { return __fold_lanes<T, __BitOr<T>>(value, lanes); }

/// The `|` over those of `lanes` that are below this one.
T WaveMultiPrefixExclusiveBitOr<T : __Bits>(T value, uint4 lanes) { return WaveMultiBitOr(value, lanes & __lanes_below(WaveGetLaneIndex())); }

/// The `|` over those of `lanes` that are not above this one.
T WaveMultiPrefixInclusiveBitOr<T : __Bits>(T value, uint4 lanes) { return WaveMultiBitOr(value, lanes & __lanes_below(WaveGetLaneIndex() + 1)); }

/// The same as `WaveMultiPrefixExclusiveBitOr`.
T WaveMultiPrefixBitOr<T : __Bits>(T value, uint4 lanes) { return WaveMultiPrefixExclusiveBitOr(value, lanes); }

/// The `^` over `lanes`.
T WaveMultiBitXor<T : __Bits>(T value, uint4 lanes) { return __fold_lanes<T, __BitXor<T>>(value, lanes); }

/// The `^` over those of `lanes` that are below this one.
T WaveMultiPrefixExclusiveBitXor<T : __Bits>(T value, uint4 lanes) { return WaveMultiBitXor(value, lanes & __lanes_below(WaveGetLaneIndex())); }

/// The `^` over those of `lanes` that are not above this one.
T WaveMultiPrefixInclusiveBitXor<T : __Bits>(T value, uint4 lanes) { return WaveMultiBitXor(value, lanes & __lanes_below(WaveGetLaneIndex() + 1)); }

/// The same as `WaveMultiPrefixExclusiveBitXor`.
T WaveMultiPrefixBitXor<T : __Bits>(T value, uint4 lanes) { return WaveMultiPrefixExclusiveBitXor(value, lanes); }

/// A set of the first 32 lanes.
typealias WaveMask = uint;

// A mask cannot name the lanes past 32. They are in if it leaves out no active lane that it can
// name, so that the active mask stands for the whole wave at every size.
uint4 __mask_lanes(WaveMask mask) { return uint4(mask, uint3((WaveActiveBallot(true).x & ~mask) == 0 ? ~0u : 0u)); }

uint __first_lane_of_mask(WaveMask mask)
{
    uint4 lanes = WaveActiveBallot(true) & __mask_lanes(mask);
    uint4 first = select(lanes != 0, firstbitlow(lanes) + uint4(0, 32, 64, 96), uint4(~0u));
    return min(min(first.x, first.y), min(first.z, first.w));
}

/// The active lanes.
WaveMask WaveGetActiveMask() { return WaveActiveBallot(true).x; }

/// The active lanes.
WaveMask WaveGetConvergedMask() { return WaveActiveBallot(true).x; }

/// The lanes of the mask for which the condition holds.
WaveMask WaveMaskBallot(WaveMask mask, bool condition) { return WaveActiveBallot(condition).x & mask; }

/// The number of lanes of the mask for which the condition holds.
uint WaveMaskCountBits(WaveMask mask, bool condition) { return __count_lanes(WaveActiveBallot(condition) & __mask_lanes(mask)); }

/// The number of lanes of the mask below this one for which the condition holds.
uint WaveMaskPrefixCountBits(WaveMask mask, bool condition) { return WaveMultiPrefixCountBits(condition, __mask_lanes(mask)); }

/// Whether this is the lowest lane of the mask.
bool WaveMaskIsFirstLane(WaveMask mask) { return __first_lane_of_mask(mask) == WaveGetLaneIndex(); }

/// Whether the condition holds in some lane of the mask.
bool WaveMaskAnyTrue(WaveMask mask, bool condition) { return WaveMaskCountBits(mask, condition) != 0; }

/// Whether the condition holds in every lane of the mask.
bool WaveMaskAllTrue(WaveMask mask, bool condition) { return WaveMaskCountBits(mask, !condition) == 0; }

/// Whether all lanes of the mask have the same value.
bool WaveMaskAllEqual<T : __Shapes>(WaveMask mask, T value) { return WaveMaskAllTrue(mask, all(WaveMaskReadLaneFirst(mask, value) == value)); }

/// The lanes of the mask that have the same value as this one.
WaveMask WaveMaskMatch<T : __Shapes>(WaveMask mask, T value) { return WaveMatch(value).x & mask; }

/// The value in the lowest lane of the mask.
T WaveMaskReadLaneFirst<T : __Shapes>(WaveMask mask, T value) { return WaveReadLaneAt(value, __first_lane_of_mask(mask)); }

/// The value in a lane of the mask.
T WaveMaskReadLaneAt<T : __Shapes>(WaveMask mask, T value, uint lane) { return WaveReadLaneAt(value, lane); }

/// The value in a lane of the mask.
T WaveMaskBroadcastLaneAt<T : __Shapes>(WaveMask mask, T value, uint lane) { return WaveReadLaneAt(value, lane); }

/// The value in a lane of the mask.
T WaveMaskShuffle<T : __Shapes>(WaveMask mask, T value, uint lane) { return WaveReadLaneAt(value, lane); }

/// The sum over the lanes of the mask.
T WaveMaskSum<T : __Numbers>(WaveMask mask, T value) { return WaveMultiSum(value, __mask_lanes(mask)); }

/// The sum over the lanes of the mask below this one.
T WaveMaskPrefixSum<T : __Numbers>(WaveMask mask, T value) { return WaveMultiPrefixExclusiveSum(value, __mask_lanes(mask)); }

/// The product over the lanes of the mask.
T WaveMaskProduct<T : __Numbers>(WaveMask mask, T value) { return WaveMultiProduct(value, __mask_lanes(mask)); }

/// The product over the lanes of the mask below this one.
T WaveMaskPrefixProduct<T : __Numbers>(WaveMask mask, T value) { return WaveMultiPrefixExclusiveProduct(value, __mask_lanes(mask)); }

/// The least over the lanes of the mask.
T WaveMaskMin<T : __Numbers>(WaveMask mask, T value) { return WaveMultiMin(value, __mask_lanes(mask)); }

/// The least over the lanes of the mask below this one.
T WaveMaskPrefixMin<T : __Numbers>(WaveMask mask, T value) { return WaveMultiPrefixExclusiveMin(value, __mask_lanes(mask)); }

/// The greatest over the lanes of the mask.
T WaveMaskMax<T : __Numbers>(WaveMask mask, T value) { return WaveMultiMax(value, __mask_lanes(mask)); }

/// The greatest over the lanes of the mask below this one.
T WaveMaskPrefixMax<T : __Numbers>(WaveMask mask, T value) { return WaveMultiPrefixExclusiveMax(value, __mask_lanes(mask)); }

/// The `&` over the lanes of the mask.
T WaveMaskBitAnd<T : __Bits>(WaveMask mask, T value) { return WaveMultiBitAnd(value, __mask_lanes(mask)); }

/// The `&` over the lanes of the mask below this one.
T WaveMaskPrefixBitAnd<T : __Bits>(WaveMask mask, T value) { return WaveMultiPrefixExclusiveBitAnd(value, __mask_lanes(mask)); }

/// The `|` over the lanes of the mask.
T WaveMaskBitOr<T : __Bits>(WaveMask mask, T value) { return WaveMultiBitOr(value, __mask_lanes(mask)); }

/// The `|` over the lanes of the mask below this one.
T WaveMaskPrefixBitOr<T : __Bits>(WaveMask mask, T value) { return WaveMultiPrefixExclusiveBitOr(value, __mask_lanes(mask)); }

/// The `^` over the lanes of the mask.
T WaveMaskBitXor<T : __Bits>(WaveMask mask, T value) { return WaveMultiBitXor(value, __mask_lanes(mask)); }

/// The `^` over the lanes of the mask below this one.
T WaveMaskPrefixBitXor<T : __Bits>(WaveMask mask, T value) { return WaveMultiPrefixExclusiveBitXor(value, __mask_lanes(mask)); }
