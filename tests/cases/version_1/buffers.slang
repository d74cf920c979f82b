// Each kind of buffer with its methods, and each atomic operation and barrier.
#include "support/see.slangh"
ByteAddressBuffer source;                               //< source: 1 2 3 4 5 6 7 8
RWByteAddressBuffer bytes;                              //< bytes: 11 12 13 14 15 16 17 18 19 20 21 22
RWByteAddressBuffer floatBytes;                         //< floatBytes: 1.5
RWStructuredBuffer<Atomic<uint>> atomics;               //< atomics: 100
RWStructuredBuffer<uint> words;                         //< words: 100 7
StructuredBuffer<float2, Std430DataLayout> pairs;       //< pairs: 1.0 2.0 3.0 4.0
StructuredBuffer<float3, ScalarDataLayout> packed;      //< packed: 1.0 2.0 3.0 4.0 5.0 6.0
StructuredBuffer<float3, CDataLayout> likeC;            //< likeC: 1.0 2.0 3.0 4.0 5.0 6.0
StructuredBuffer<float3, DefaultDataLayout> plain;      //< plain: 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0
struct Settings { float values[2]; }
ConstantBuffer<Settings, Std140DataLayout> settings;    //< settings: 1.0 2.0 3.0 4.0 5.0
GLSLShaderStorageBuffer<Settings> single;               //< single: 1.0 2.0
AppendStructuredBuffer<uint> appended;                  //< appended.elements: 0 0
ConsumeStructuredBuffer<uint> consumed;                 //< consumed.elements: 8 9 //< consumed.counter: 2
struct Block { StructuredBuffer<float> values; }
ParameterBlock<Block> block;                            //< block.values: 6.0

float3 second<L : IBufferDataLayout>(StructuredBuffer<float3, L> buffer) { return buffer[1]; }
T read<T : IAtomicable>(T value) { return value; }
T readNumber<T : IArithmeticAtomicable>(T value) { return value; }
T readBits<T : IBitAtomicable>(T value) { return value; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let z = zero[0]; uint count, stride, old; float oldFloat;

    source.GetDimensions(old); see(old); see(source.Load(z + 16));  //= 32.0 5.0
    see(source.Load<int2>(z + 16)); see(source.Load2(z + 16)); see(source.Load3(z + 16));  //= 17.0 17.0 38.0
    see(source.Load4(z + 16)); see(source.LoadAligned<int2>(z + 16));  //= 70.0 17.0
    see(source.Load2Aligned(z + 16)); see(source.Load3Aligned(z + 16));  //= 17.0 38.0
    see(source.Load4Aligned(z + 16)); bytes.GetDimensions(old); see(old);  //= 70.0 48.0
    see(bytes.Load(z + 16)); see(bytes.Load<int2>(z + 16)); see(bytes.Load2(z + 16));  //= 15.0 47.0 47.0
    see(bytes.Load3(z + 16)); see(bytes.Load4(z + 16));  //= 98.0 170.0
    see(bytes.LoadAligned<int2>(z + 16)); see(bytes.Load2Aligned(z + 16));  //= 47.0 47.0
    see(bytes.Load3Aligned(z + 16)); see(bytes.Load4Aligned(z + 16));  //= 98.0 170.0
    bytes.Store(z + 16, 38u); see(bytes.Load4(16));  //= 193.0
    bytes.Store(z + 16, int2(14)); see(bytes.Load4(16));  //= 165.0
    bytes.Store(z + 16, int2(51), 8); see(bytes.Load4(16));  //= 276.0
    bytes.StoreAligned(z + 16, int2(27)); see(bytes.Load4(16));  //= 204.0
    bytes.Store2(z + 16, uint2(3)); see(bytes.Load4(16));  //= 132.0
    bytes.Store2Aligned(z + 16, uint2(40)); see(bytes.Load4(16));  //= 243.0
    bytes.Store3(z + 16, uint3(16)); see(bytes.Load4(16));  //= 168.0
    bytes.Store3Aligned(z + 16, uint3(53)); see(bytes.Load4(16));  //= 390.0
    bytes.Store4(z + 16, uint4(29)); see(bytes.Load4(16));  //= 290.0
    bytes.Store4Aligned(z + 16, uint4(5)); see(bytes.Load4(16));  //= 50.0
    bytes.InterlockedAdd(z + 16, 42u); see(bytes.Load4(16));  //= 92.0
    bytes.InterlockedAdd(z + 16, 18u, old); see(old); see(bytes.Load4(16));  //= 47.0 110.0
    bytes.InterlockedMin(z + 16, 55u); see(bytes.Load4(16));  //= 100.0
    bytes.InterlockedMin(z + 16, 31u, old); see(old); see(bytes.Load4(16));  //= 55.0 76.0
    bytes.InterlockedMax(z + 16, 7u); see(bytes.Load4(16));  //= 76.0
    bytes.InterlockedMax(z + 16, 44u, old); see(old); see(bytes.Load4(16));  //= 31.0 89.0
    bytes.InterlockedAnd(z + 16, 20u); see(bytes.Load4(16));  //= 49.0
    bytes.InterlockedAnd(z + 16, 57u, old); see(old); see(bytes.Load4(16));  //= 4.0 45.0
    bytes.InterlockedOr(z + 16, 33u); see(bytes.Load4(16));  //= 78.0
    bytes.InterlockedOr(z + 16, 9u, old); see(old); see(bytes.Load4(16));  //= 33.0 86.0
    bytes.InterlockedXor(z + 16, 46u); see(bytes.Load4(16));  //= 52.0
    bytes.InterlockedXor(z + 16, 22u, old); see(old); see(bytes.Load4(16));  //= 7.0 62.0
    bytes.InterlockedExchange(z + 16, 59u); see(bytes.Load4(16));  //= 104.0
    bytes.InterlockedExchange(z + 16, 35u, old); see(old); see(bytes.Load4(16));  //= 59.0 80.0
    bytes.InterlockedCompareExchange(z + 16, bytes.Load<uint>(z + 16), 11u, old); see(old); see(bytes.Load4(16));  //= 35.0 56.0
    bytes.InterlockedCompareStore(z + 16, bytes.Load<uint>(z + 16), 48u); see(bytes.Load4(16));  //= 93.0
    floatBytes.InterlockedAddF32(z, 24.5, oldFloat); see(oldFloat); see(floatBytes.Load<float>(0));  //= 1.5 26.0
    floatBytes.InterlockedAddF32(z, 61.5); see(floatBytes.Load<float>(0));  //= 87.5
    floatBytes.InterlockedExchangeFloat(z, 37.5, oldFloat); see(oldFloat); see(floatBytes.Load<float>(0));  //= 87.5 37.5
    floatBytes.InterlockedCompareExchangeFloatBitwise(z, floatBytes.Load<float>(z), 13.5, oldFloat); see(oldFloat); see(floatBytes.Load<float>(0));  //= 37.5 13.5
    floatBytes.InterlockedCompareStoreFloatBitwise(z, floatBytes.Load<float>(z), 50.5); see(floatBytes.Load<float>(0));  //= 50.5

    see(atomics[z].load()); atomics[z].store(26u); see(atomics[z].load());  //= 100.0 26.0
    see(atomics[z].exchange(2u));  //= 26.0
    see(atomics[z].compareExchange(atomics[z].load(), 39u)); see(atomics[z].add(15u));  //= 2.0 39.0
    see(atomics[z].sub(52u)); see(atomics[z].min(28u)); see(atomics[z].max(4u));  //= 54.0 2.0 2.0
    see(atomics[z].and(41u)); see(atomics[z].or(17u)); see(atomics[z].xor(54u));  //= 4.0 0.0 17.0
    see(atomics[z].increment()); see(atomics[z].decrement());  //= 39.0 40.0
    atomics[z].reduceAdd(30u); see(atomics[z].load());  //= 69.0
    atomics[z].reduceSub(6u); see(atomics[z].load());  //= 63.0
    atomics[z].reduceMin(43u); see(atomics[z].load());  //= 43.0
    atomics[z].reduceMax(19u); see(atomics[z].load());  //= 43.0
    atomics[z].reduceAnd(56u); see(atomics[z].load());  //= 40.0
    atomics[z].reduceOr(32u); see(atomics[z].load());  //= 40.0
    atomics[z].reduceXor(8u); see(atomics[z].load());  //= 32.0
    atomics[z].reduceInc(); see(atomics[z].load());  //= 33.0
    atomics[z].reduceDec(); see(atomics[z].load());  //= 32.0
    InterlockedAdd(words[z], 45u); see(words[z]);  //= 145.0
    InterlockedAdd(words[z], 21u, old); see(words[z] * 1000 + old);  //= 166145.0
    InterlockedMin(words[z], 58u); see(words[z]);  //= 58.0
    InterlockedMin(words[z], 34u, old); see(words[z] * 1000 + old);  //= 34058.0
    InterlockedMax(words[z], 10u); see(words[z]);  //= 34.0
    InterlockedMax(words[z], 47u, old); see(words[z] * 1000 + old);  //= 47034.0
    InterlockedAnd(words[z], 23u); see(words[z]);  //= 7.0
    InterlockedAnd(words[z], 60u, old); see(words[z] * 1000 + old);  //= 4007.0
    InterlockedOr(words[z], 36u); see(words[z]);  //= 36.0
    InterlockedOr(words[z], 12u, old); see(words[z] * 1000 + old);  //= 44036.0
    InterlockedXor(words[z], 49u); see(words[z]);  //= 29.0
    InterlockedXor(words[z], 25u, old); see(words[z] * 1000 + old);  //= 4029.0
    InterlockedExchange(words[z], 1u); see(words[z]);  //= 1.0
    InterlockedExchange(words[z], 38u, old); see(words[z] * 1000 + old);  //= 38001.0
    InterlockedCompareExchange(words[z], words[z], 14u, old); see(words[z] * 1000 + old);  //= 14038.0
    InterlockedCompareStore(words[z], words[z], 51u); see(words[z]);  //= 51.0
    GroupMemoryBarrierWithGroupSync(); GroupMemoryBarrier();
    DeviceMemoryBarrierWithGroupSync(); DeviceMemoryBarrier();
    AllMemoryBarrierWithGroupSync(); AllMemoryBarrier(); see(WorkgroupSize());  //= 6.0
    see(WorkgroupCount());  //= 6.0

    see(atomics[z] += 9); see(atomics[z] -= 2); see(atomics[z] &= 29);  //= 41.0 39.0 5.0
    see(atomics[z] |= 66); see(atomics[z] ^= 5); see(++atomics[z]); see(atomics[z]++);  //= 71.0 66.0 67.0 67.0
    see(--atomics[z]); see(atomics[z]--); see(atomics[z].load(MemoryOrder.Acquire));  //= 67.0 67.0 66.0
    see(atomics[z].add(1, MemoryOrder.Release));  //= 66.0
    see(atomics[z].add(1, MemoryOrder.AcquireRelease));  //= 67.0
    see(atomics[z].add(1, MemoryOrder.SeqCst));  //= 68.0
    see(atomics[z].add(1, MemoryOrder.Relaxed)); see(read(z + 1));  //= 69.0 1.0
    see(readNumber(z + 2)); see(readBits(z + 3));  //= 2.0 3.0

    see(pairs.Load(z + 1)); see(pairs.getCount()); see(words.Load(z + 1));  //= 11.0 2.0 7.0
    see(words.getCount()); see(second(packed)); see(second(likeC)); see(second(plain));  //= 2.0 32.0 32.0 38.0
    see(settings.values[1]); see(single.values[1]); see(block.values[z]);  //= 5.0 2.0 6.0
    see(consumed.Consume()); see(consumed.elements[z]); see(consumed.counter[z]);  //= 0.0 0.0 1.0
    pairs.GetDimensions(count, stride); see(uint2(count, stride));  //= 18.0
    words.GetDimensions(count, stride); see(uint2(count, stride));  //= 10.0
    appended.Append(5); appended.GetDimensions(count, stride); see(uint2(count, stride));  //= 9.0
    consumed.GetDimensions(count, stride); see(uint2(count, stride));  //= 9.0
}
