// A stable radix sort of 32-bit keys with payloads, four bits a pass, in HLSL's style.
// Each pass runs CountDigits, ScanCounts and Scatter, and then swaps the input and output buffers.

#define GROUP_SIZE 256
#define KEYS_PER_THREAD 4
#define TILE_SIZE (GROUP_SIZE * KEYS_PER_THREAD)
#define RADIX_BITS 4
#define RADIX (1 << RADIX_BITS)

#define FLAG_FLOAT_KEYS 1
#define FLAG_DESCENDING 2

cbuffer SortConstants
{
    uint g_KeyCount;
    uint g_TileCount;
    uint g_Shift;
    uint g_Flags;
};

StructuredBuffer<uint> g_KeysIn;
StructuredBuffer<uint> g_PayloadsIn;
RWStructuredBuffer<uint> g_KeysOut;
RWStructuredBuffer<uint> g_PayloadsOut;

// Digit-major, so that one scan of the whole table gives every tile's place for every digit.
RWStructuredBuffer<uint> g_Counts;

groupshared uint s_Histogram[RADIX];
groupshared uint s_NextSlot[RADIX];
groupshared uint s_RunStart[RADIX];
groupshared uint s_Scan[GROUP_SIZE];
groupshared uint s_Order[GROUP_SIZE];

// Maps a key to bits whose unsigned order is the order that was asked for.
uint SortableBits(uint key)
{
    if (g_Flags & FLAG_FLOAT_KEYS)
    {
        // Negative floats grow away from zero, so all of their bits flip.
        key ^= uint(asint(key) >> 31) | 0x80000000u;
    }
    return (g_Flags & FLAG_DESCENDING) != 0 ? ~key : key;
}

uint DigitOf(uint key)
{
    return (SortableBits(key) >> g_Shift) & (RADIX - 1);
}

uint CountSlot(uint digit, uint tile)
{
    return digit * g_TileCount + tile;
}

// Returns the sum of the values of all earlier threads. The whole group must call it.
uint GroupPrefixSum(uint thread, uint value, out uint total)
{
    uint sum = value;
    s_Scan[thread] = sum;
    GroupMemoryBarrierWithGroupSync();

    for (uint stride = 1; stride < GROUP_SIZE; stride <<= 1)
    {
        if (thread >= stride)
            sum += s_Scan[thread - stride];
        GroupMemoryBarrierWithGroupSync();
        s_Scan[thread] = sum;
        GroupMemoryBarrierWithGroupSync();
    }

    total = s_Scan[GROUP_SIZE - 1];
    GroupMemoryBarrierWithGroupSync();
    return sum - value;
}

// Sorts one word a thread by its low RADIX_BITS bits, with a stable split for each bit.
uint GroupSort(uint thread, uint word)
{
    [unroll]
    for (uint bit = 0; bit < RADIX_BITS; ++bit)
    {
        uint isSet = (word >> bit) & 1;
        uint setCount;
        uint setBefore = GroupPrefixSum(thread, isSet, setCount);
        uint place = isSet != 0 ? GROUP_SIZE - setCount + setBefore : thread - setBefore;

        s_Order[place] = word;
        GroupMemoryBarrierWithGroupSync();
        word = s_Order[thread];
    }
    return word;
}

// One group a tile.
[shader("compute")]
[numthreads(GROUP_SIZE, 1, 1)]
void CountDigits(uint3 groupId : SV_GroupID, uint thread : SV_GroupIndex)
{
    if (thread < RADIX)
        s_Histogram[thread] = 0;
    GroupMemoryBarrierWithGroupSync();

    [unroll]
    for (uint row = 0; row < KEYS_PER_THREAD; ++row)
    {
        uint index = groupId.x * TILE_SIZE + row * GROUP_SIZE + thread;
        if (index < g_KeyCount)
            InterlockedAdd(s_Histogram[DigitOf(g_KeysIn[index])], 1);
    }
    GroupMemoryBarrierWithGroupSync();

    if (thread < RADIX)
        g_Counts[CountSlot(thread, groupId.x)] = s_Histogram[thread];
}

// A single group: the table is 64 times smaller than the keys, so a second level would not pay.
[shader("compute")]
[numthreads(GROUP_SIZE, 1, 1)]
void ScanCounts(uint thread : SV_GroupIndex)
{
    uint slotCount = RADIX * g_TileCount;
    uint carry = 0;

    for (uint base = 0; base < slotCount; base += TILE_SIZE)
    {
        uint first = base + thread * KEYS_PER_THREAD;
        uint before[KEYS_PER_THREAD];
        uint sum = 0;

        [unroll]
        for (uint i = 0; i < KEYS_PER_THREAD; ++i)
        {
            before[i] = sum;
            if (first + i < slotCount)
                sum += g_Counts[first + i];
        }

        uint total;
        uint offset = carry + GroupPrefixSum(thread, sum, total);
        carry += total;

        [unroll]
        for (uint j = 0; j < KEYS_PER_THREAD; ++j)
        {
            if (first + j < slotCount)
                g_Counts[first + j] = offset + before[j];
        }
    }
}

// One group a tile. Each row is first sorted in group memory, so that the writes coalesce.
[shader("compute")]
[numthreads(GROUP_SIZE, 1, 1)]
void Scatter(uint3 groupId : SV_GroupID, uint thread : SV_GroupIndex)
{
    if (thread < RADIX)
        s_NextSlot[thread] = g_Counts[CountSlot(thread, groupId.x)];

    for (uint row = 0; row < KEYS_PER_THREAD; ++row)
    {
        uint rowStart = groupId.x * TILE_SIZE + row * GROUP_SIZE;

        // Threads past the end take the last digit, which keeps them behind every real key.
        uint digit = RADIX - 1;
        if (rowStart + thread < g_KeyCount)
            digit = DigitOf(g_KeysIn[rowStart + thread]);

        uint word = GroupSort(thread, (thread << RADIX_BITS) | digit);
        uint source = rowStart + (word >> RADIX_BITS);
        digit = word & (RADIX - 1);

        bool startsRun = thread == 0 || (s_Order[max(thread, 1u) - 1] & (RADIX - 1)) != digit;
        bool endsRun = thread == GROUP_SIZE - 1 ||
                       (s_Order[min(thread + 1, GROUP_SIZE - 1)] & (RADIX - 1)) != digit;
        if (startsRun)
            s_RunStart[digit] = thread;
        GroupMemoryBarrierWithGroupSync();

        uint destination = s_NextSlot[digit] + thread - s_RunStart[digit];
        if (source < g_KeyCount)
        {
            g_KeysOut[destination] = g_KeysIn[source];
            g_PayloadsOut[destination] = g_PayloadsIn[source];
        }
        GroupMemoryBarrierWithGroupSync();

        if (endsRun)
            s_NextSlot[digit] = destination + 1;
    }
}
