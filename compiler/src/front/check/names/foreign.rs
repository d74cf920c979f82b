//! What Slang has for the names of GLSL and WGSL.

/// Names, and what to write in their place.
const NAMES: &[(&str, &str)] = &[
    ("mix", "`lerp`"),
    ("mod", "`x - y * floor(x / y)`, or `fmod` if the sign is to be that of `x`"),
    ("inversesqrt inverseSqrt", "`rsqrt`"),
    ("dFdx dpdx", "`ddx`"),
    ("dFdy dpdy", "`ddy`"),
    ("dFdxFine dpdxFine", "`ddx_fine`"),
    ("dFdyFine dpdyFine", "`ddy_fine`"),
    ("dFdxCoarse dpdxCoarse", "`ddx_coarse`"),
    ("dFdyCoarse dpdyCoarse", "`ddy_coarse`"),
    ("bitCount countOneBits", "`countbits`"),
    ("bitfieldReverse reverseBits", "`reversebits`"),
    ("findMSB firstLeadingBit", "`firstbithigh`"),
    ("findLSB firstTrailingBit", "`firstbitlow`"),
    ("floatBitsToInt", "`asint`"),
    ("floatBitsToUint", "`asuint`"),
    ("intBitsToFloat uintBitsToFloat", "`asfloat`"),
    ("bitcast", "`bit_cast`"),
    ("barrier workgroupBarrier", "`GroupMemoryBarrierWithGroupSync`"),
    ("storageBarrier", "`DeviceMemoryBarrierWithGroupSync`"),
    ("memoryBarrierShared", "`GroupMemoryBarrier`"),
    ("atomicAdd", "`InterlockedAdd`"),
    ("atomicMin", "`InterlockedMin`"),
    ("atomicMax", "`InterlockedMax`"),
    ("atomicAnd", "`InterlockedAnd`"),
    ("atomicOr", "`InterlockedOr`"),
    ("atomicXor", "`InterlockedXor`"),
    ("atomicExchange", "`InterlockedExchange`"),
    ("atomicCompSwap atomicCompareExchangeWeak", "`InterlockedCompareExchange`"),
    ("arrayLength", "the buffer's method `getCount`"),
    ("texture texture2D textureSample", "the texture's method `Sample`"),
    ("textureLod textureSampleLevel", "the texture's method `SampleLevel`"),
    ("textureGrad textureSampleGrad", "the texture's method `SampleGrad`"),
    ("textureSampleCompare", "the texture's method `SampleCmp`"),
    ("textureGather", "the texture's method `Gather`"),
    ("texelFetch imageLoad textureLoad", "the texture's method `Load`"),
    ("imageStore textureStore", "`image[at] = value`"),
    ("textureSize imageSize textureDimensions", "the texture's method `GetDimensions`"),
    ("sampler2D", "`Sampler2D`"),
    ("sampler3D", "`Sampler3D`"),
    ("samplerCube", "`SamplerCube`"),
    ("texture_2d", "`Texture2D`"),
    ("image2D texture_storage_2d", "`RWTexture2D`"),
    ("f16", "`half`"),
    ("f32", "`float`"),
    ("i32", "`int`"),
    ("u32", "`uint`"),
    ("gl_Position", "an output with the semantic `SV_Position`"),
    ("gl_FragColor", "an output with the semantic `SV_Target`"),
    ("gl_FragDepth", "an output with the semantic `SV_Depth`"),
    ("gl_FragCoord", "a parameter with the semantic `SV_Position`"),
    ("gl_FrontFacing", "a parameter with the semantic `SV_IsFrontFace`"),
    ("gl_VertexID gl_VertexIndex", "a parameter with the semantic `SV_VertexID`"),
    ("gl_InstanceID gl_InstanceIndex", "a parameter with the semantic `SV_InstanceID`"),
    ("gl_GlobalInvocationID", "a parameter with the semantic `SV_DispatchThreadID`"),
    ("gl_LocalInvocationID", "a parameter with the semantic `SV_GroupThreadID`"),
    ("gl_LocalInvocationIndex", "a parameter with the semantic `SV_GroupIndex`"),
    ("gl_WorkGroupID", "a parameter with the semantic `SV_GroupID`"),
    ("gl_WorkGroupSize", "`WorkgroupSize()`"),
];

/// GLSL's prefix and WGSL's suffix for each kind of component.
const COMPONENTS: [(&str, &str, &str); 9] = [
    ("", "", "float"),
    ("i", "", "int"),
    ("u", "", "uint"),
    ("b", "", "bool"),
    ("d", "", "double"),
    ("", "f", "float"),
    ("", "h", "half"),
    ("", "i", "int"),
    ("", "u", "uint"),
];

/// What to write for a name of GLSL or WGSL, as the end of a sentence.
pub(super) fn in_slang(name: &str) -> Option<String> {
    let lists_it = |(names, _): &&(&str, &str)| names.split(' ').any(|listed| listed == name);
    if let Some((_, own)) = NAMES.iter().find(lists_it) {
        return Some((*own).into());
    }
    COMPONENTS.iter().find_map(|(prefix, suffix, scalar)| {
        let is_size = |size: &u8| (b'2'..=b'4').contains(size);
        let shape = name.strip_prefix(prefix)?.strip_suffix(suffix)?;
        let sizes = match shape.as_bytes() {
            [b'v', b'e', b'c', len] if is_size(len) => shape[3..].to_owned(),
            [b'm', b'a', b't', len] if is_size(len) => format!("{0}x{0}", &shape[3..]),
            // Slang gives the rows first.
            &[b'm', b'a', b't', columns, b'x', rows] if is_size(&columns) && is_size(&rows) => {
                format!("{}x{}", char::from(rows), char::from(columns))
            }
            _ => return None,
        };
        Some(format!("`{scalar}{sizes}`"))
    })
}

/// The text that can stand in the foreign name's place, if the advice of [`in_slang`] is only that.
pub(super) fn replacement(advice: &str) -> Option<&str> {
    let text = advice.strip_prefix('`')?.strip_suffix('`')?;
    if text.contains(' ') { None } else { Some(text) }
}
