// Several small numbers in one `uint`, the first in the lowest bits.

/// Two floats as 16-bit floats.
[__intrinsic("pack_half2")] uint packHalf2x16(float2 x);

/// The inverse of `packHalf2x16`.
[__intrinsic("unpack_half2")] float2 unpackHalf2x16ToFloat(uint packed);

/// The inverse of `packHalf2x16`.
half2 unpackHalf2x16ToHalf(uint packed) { return half2(unpackHalf2x16ToFloat(packed)); }

/// The bits of the nearest 16-bit float. It needs no support for `half`.
uint f32tof16(float x) { return packHalf2x16(float2(x, 0.0)); }
vector<uint, N> f32tof16<let N : int>(vector<float, N> x)
{
    vector<uint, N> bits;
    [ForceUnroll] for (int i = 0; i < N; i++)
        bits[i] = f32tof16(x[i]);
    return bits;
}

/// The value of the 16-bit float in the low bits. It needs no support for `half`.
float f16tof32(uint bits) { return unpackHalf2x16ToFloat(bits).x; }
vector<float, N> f16tof32<let N : int>(vector<uint, N> bits)
{
    vector<float, N> x;
    [ForceUnroll] for (int i = 0; i < N; i++)
        x[i] = f16tof32(bits[i]);
    return x;
}
float f16tof32(half x) { return float(x); }
vector<float, N> f16tof32<let N : int>(vector<half, N> x) { return vector<float, N>(x); }

/// The nearest `half`.
__Like<T, half> f32tof16_<T : __Floats>(T x) { return __Like<T, half>(x); }

/// The low 8 bits of each component.
uint packUint4x8(uint4 x)
{
    uint4 bytes = (x & 0xffu) << uint4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

/// The low 8 bits of each component.
uint packInt4x8(int4 x) { return packUint4x8(uint4(x)); }

/// Each component, clamped to 0 to 255.
uint packUint4x8Clamp(int4 x) { return packInt4x8(clamp(x, int4(0), int4(255))); }

/// Each component, clamped to -128 to 127.
uint packInt4x8Clamp(int4 x) { return packInt4x8(clamp(x, int4(-128), int4(127))); }

/// Four unsigned bytes.
uint4 unpackUint4x8ToUint32(uint packed) { return (uint4(packed) >> uint4(0, 8, 16, 24)) & 0xffu; }

/// Four signed bytes.
int4 unpackInt4x8ToInt32(uint packed) { return (int4(int(packed)) << int4(24, 16, 8, 0)) >> 24; }

/// Four unsigned bytes.
uint16_t4 unpackUint4x8ToUint16(uint packed) { return uint16_t4(unpackUint4x8ToUint32(packed)); }

/// Four signed bytes.
int16_t4 unpackInt4x8ToInt16(uint packed) { return int16_t4(unpackInt4x8ToInt32(packed)); }

/// Four numbers from 0 to 1, in 8 bits each.
uint packUnorm4x8(float4 x) { return packUint4x8(uint4(round(saturate(x) * 255.0))); }

/// Four numbers from -1 to 1, in 8 bits each.
uint packSnorm4x8(float4 x) { return packInt4x8(int4(round(clamp(x, float4(-1.0), float4(1.0)) * 127.0))); }

/// Two numbers from 0 to 1, in 16 bits each.
uint packUnorm2x16(float2 x)
{
    uint2 halves = uint2(round(saturate(x) * 65535.0));
    return halves.x | (halves.y << 16);
}

/// Two numbers from -1 to 1, in 16 bits each.
uint packSnorm2x16(float2 x)
{
    uint2 halves = uint2(int2(round(clamp(x, float2(-1.0), float2(1.0)) * 32767.0)));
    return (halves.x & 0xffffu) | (halves.y << 16);
}

/// The inverse of `packUnorm4x8`.
float4 unpackUnorm4x8ToFloat(uint packed) { return float4(unpackUint4x8ToUint32(packed)) / 255.0; }

/// The inverse of `packUnorm4x8`.
half4 unpackUnorm4x8ToHalf(uint packed) { return half4(unpackUnorm4x8ToFloat(packed)); }

/// The inverse of `packSnorm4x8`.
float4 unpackSnorm4x8ToFloat(uint packed) { return max(float4(unpackInt4x8ToInt32(packed)) / 127.0, float4(-1.0)); }

/// The inverse of `packSnorm4x8`.
half4 unpackSnorm4x8ToHalf(uint packed) { return half4(unpackSnorm4x8ToFloat(packed)); }

/// The inverse of `packUnorm2x16`.
float2 unpackUnorm2x16ToFloat(uint packed) { return float2(uint2(packed & 0xffffu, packed >> 16)) / 65535.0; }

/// The inverse of `packUnorm2x16`.
half2 unpackUnorm2x16ToHalf(uint packed) { return half2(unpackUnorm2x16ToFloat(packed)); }

/// The inverse of `packSnorm2x16`.
float2 unpackSnorm2x16ToFloat(uint packed) { return max(float2(int2(int(packed << 16), int(packed)) >> 16) / 32767.0, float2(-1.0)); }

/// The inverse of `packSnorm2x16`.
half2 unpackSnorm2x16ToHalf(uint packed) { return half2(unpackSnorm2x16ToFloat(packed)); }

/// Four unsigned bytes in a `uint`.
typealias uint8_t4_packed = uint;

/// Four signed bytes in a `uint`.
typealias int8_t4_packed = uint;

/// HLSL's name for `packUint4x8`.
uint pack_u8(uint4 x) { return packUint4x8(x); }

/// HLSL's name for `packInt4x8`.
uint pack_s8(int4 x) { return packInt4x8(x); }

/// HLSL's name for `packUint4x8Clamp`.
uint pack_clamp_u8(int4 x) { return packUint4x8Clamp(x); }

/// HLSL's name for `packInt4x8Clamp`.
uint pack_clamp_s8(int4 x) { return packInt4x8Clamp(x); }

/// HLSL's name for `unpackUint4x8ToUint32`.
uint4 unpack_u8u32(uint packed) { return unpackUint4x8ToUint32(packed); }

/// HLSL's name for `unpackInt4x8ToInt32`.
int4 unpack_s8s32(uint packed) { return unpackInt4x8ToInt32(packed); }

/// HLSL's name for `unpackUint4x8ToUint16`.
uint16_t4 unpack_u8u16(uint packed) { return unpackUint4x8ToUint16(packed); }

/// HLSL's name for `unpackInt4x8ToInt16`.
int16_t4 unpack_s8s16(uint packed) { return unpackInt4x8ToInt16(packed); }

/// `sum` plus the dot product of two sets of four unsigned bytes.
uint dot4add_u8packed(uint x, uint y, uint sum) { return sum + dot(unpackUint4x8ToUint32(x), unpackUint4x8ToUint32(y)); }

/// `sum` plus the dot product of two sets of four signed bytes.
int dot4add_i8packed(uint x, uint y, int sum) { return sum + dot(unpackInt4x8ToInt32(x), unpackInt4x8ToInt32(y)); }

/// Adds to `sums` the absolute differences between the nonzero bytes of `reference` and the bytes of
/// `source`, starting at each of its first four.
uint4 msad4(uint reference, uint2 source, uint4 sums)
{
    int4 wanted = int4(unpackUint4x8ToUint32(reference));
    [ForceUnroll] for (int i = 0; i < 4; i++)
    {
        uint window = (source.x >> (8 * i)) | ((source.y << 8) << (24 - 8 * i));
        sums[i] += uint(dot(abs(wanted - int4(unpackUint4x8ToUint32(window))), sign(wanted)));
    }
    return sums;
}

/// A colour in Direct3D 9's order, scaled to bytes.
int4 D3DCOLORtoUBYTE4(float4 color) { return int4(color.zyxw * 255.001953); }
