//! The decorations, execution modes and memory operands of SPIR-V from other compilers.

use inslang_compiler::reflect::{EntryPoint, Feature};
use inslang_compiler::{Options, Target};
use inslang_tests::foreign::assemble;
use inslang_tests::reread::compile_spirv;
use inslang_tests::validate::with_spirv_val;

const COMPUTE: &str = r#"OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1"#;
const VERTEX: &str = r#"OpEntryPoint Vertex %main "main" %position %index %base"#;

/// The entry point of a module with a buffer, an array of images and a vertex shader's built-ins,
/// or else its errors. `%word` points into the buffer.
fn read(entry: &str, annotations: &str, code: &str) -> Result<EntryPoint, String> {
    let text = format!(
        "OpCapability Shader
        OpMemoryModel Logical GLSL450
        {entry}
        OpDecorate %Block Block
        OpMemberDecorate %Block 0 Offset 0
        OpDecorate %buffer Binding 0
        OpDecorate %images Binding 0
        OpDecorate %images DescriptorSet 1
        OpDecorate %sampler Binding 1
        OpDecorate %position BuiltIn Position
        OpDecorate %index BuiltIn VertexIndex
        OpDecorate %base BuiltIn BaseVertex
        {annotations}
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %int = OpTypeInt 32 1
        %float = OpTypeFloat 32
        %float4 = OpTypeVector %float 4
        %zero = OpConstant %int 0
        %one = OpConstant %int 1
        %scope = OpConstant %int 3
        %four = OpConstant %int 4
        %acquireRelease = OpConstant %int 0x48
        %level = OpConstant %float 0
        %origin = OpConstantNull %float4
        %Block = OpTypeStruct %int
        %Image = OpTypeImage %float 2D 0 0 0 1 Unknown
        %Images = OpTypeArray %Image %four
        %Sampler = OpTypeSampler
        %Sampled = OpTypeSampledImage %Image
        %BlockPointer = OpTypePointer StorageBuffer %Block
        %intPointer = OpTypePointer StorageBuffer %int
        %ImagesPointer = OpTypePointer UniformConstant %Images
        %ImagePointer = OpTypePointer UniformConstant %Image
        %SamplerPointer = OpTypePointer UniformConstant %Sampler
        %intIn = OpTypePointer Input %int
        %float4Out = OpTypePointer Output %float4
        %buffer = OpVariable %BlockPointer StorageBuffer
        %images = OpVariable %ImagesPointer UniformConstant
        %sampler = OpVariable %SamplerPointer UniformConstant
        %position = OpVariable %float4Out Output
        %index = OpVariable %intIn Input
        %base = OpVariable %intIn Input
        %main = OpFunction %void None %action
        %start = OpLabel
        %word = OpAccessChain %intPointer %buffer %zero
        {code}
        OpReturn
        OpFunctionEnd"
    );
    let targets = vec![Target::Spirv, Target::Wgsl];
    let options = Options::default().with_targets(targets).with_verify_ir(true);
    let compilation = compile_spirv(&assemble(&text).unwrap(), &options);
    let Some(mut module) = compilation.module else {
        return Err(compilation.diagnostics.iter().map(ToString::to_string).collect());
    };
    let entry = module.entry_points.remove(0);
    with_spirv_val(&entry.spirv, "vulkan1.2").unwrap();
    Ok(entry)
}

fn error(entry: &str, annotations: &str, code: &str) -> String {
    read(entry, annotations, code).expect_err("it is refused")
}

#[test]
fn a_buffer_is_as_coherent_as_anything_asks() {
    let coherent = &[Feature::CoherentMemory][..];
    let volatile = &[Feature::CoherentMemory, Feature::VolatileMemory][..];
    for (annotation, operands, features) in [
        ("", "Aligned 4", &[][..]),
        ("OpDecorate %buffer Coherent", "", coherent),
        ("OpMemberDecorate %Block 0 Coherent", "", coherent),
        ("", "MakePointerAvailable|NonPrivatePointer %one", coherent),
        ("OpDecorate %buffer Volatile", "", volatile),
        ("OpMemberDecorate %Block 0 Volatile", "", volatile),
        ("OpDecorate %buffer Aliased", "", volatile),
        ("", "Volatile", volatile),
    ] {
        let entry = read(COMPUTE, annotation, &format!("OpStore %word %one {operands}")).unwrap();
        assert_eq!(entry.features, features, "{annotation}{operands}");
    }
}

#[test]
fn an_atomic_that_orders_other_accesses_has_fences() {
    let fences = |semantics: &str| {
        let code = format!("%old = OpAtomicIAdd %int %word %one {semantics} %one");
        read(COMPUTE, "", &code).unwrap().wgsl.matches("storageBarrier").count()
    };
    assert_eq!([fences("%zero"), fences("%acquireRelease")], [0, 2]);
}

#[test]
fn an_invariant_position_stays_so() {
    let code = "%i = OpLoad %int %index
        %x = OpConvertSToF %float %i
        %at = OpCompositeConstruct %float4 %x %x %x %x
        OpStore %position %at";
    let is_invariant =
        |annotation| read(VERTEX, annotation, code).unwrap().wgsl.contains("@invariant");
    assert!(is_invariant("OpDecorate %position Invariant"));
    assert!(!is_invariant(""));
}

#[test]
fn a_non_uniform_index_stays_so_whichever_step_is_decorated() {
    let code = "%i = OpLoad %int %index
        %chosen = OpAccessChain %ImagePointer %images %i
        %image = OpLoad %Image %chosen
        %filter = OpLoad %Sampler %sampler
        %sampled = OpSampledImage %Sampled %image %filter
        %texel = OpImageSampleExplicitLod %float4 %sampled %origin Lod %level
        OpStore %position %texel";
    // The instruction `OpCapability ShaderNonUniform`.
    let is_non_uniform = |annotation: &str| {
        let entry = read(VERTEX, annotation, code).unwrap();
        entry.spirv.windows(2).any(|words| words == [2 << 16 | 17, 5301])
    };
    for step in ["%i", "%chosen", "%image", "%sampled"] {
        assert!(is_non_uniform(&format!("OpDecorate {step} NonUniform")), "{step}");
    }
    assert!(!is_non_uniform(""));
}

#[test]
fn the_base_vertex_can_only_be_subtracted_from_the_index() {
    let code = |operation: &str| {
        format!(
            "%i = OpLoad %int %index
            %first = OpLoad %int %base
            %number = {operation}
            %x = OpConvertSToF %float %number
            %at = OpCompositeConstruct %float4 %x %x %x %x
            OpStore %position %at"
        )
    };
    assert!(read(VERTEX, "", &code("OpISub %int %i %first")).is_ok());
    for operation in ["OpISub %int %first %i", "OpISub %int %one %first", "OpIAdd %int %i %first"] {
        assert!(error(VERTEX, "", &code(operation)).contains("where a draw starts"), "{operation}");
    }
    let device =
        error(VERTEX, "OpDecorate %base BuiltIn DeviceIndex", &code("OpCopyObject %int %first"));
    assert!(device.contains("`DeviceIndex`"));
}

#[test]
fn a_mode_that_wgpu_cannot_ask_for_is_an_error() {
    let with_mode = |mode: &str| format!("{COMPUTE}\nOpExecutionMode %main {mode}");
    for mode in
        ["DenormPreserve", "DenormFlushToZero", "SignedZeroInfNanPreserve", "RoundingModeRTE"]
    {
        assert!(error(&with_mode(&format!("{mode} 32")), "", "").contains(mode));
    }
    let reconverges = with_mode("MaximallyReconvergesKHR");
    assert!(read(&reconverges, "", "").is_ok());
    let wave = "%first = OpGroupNonUniformBroadcastFirst %int %scope %one";
    assert!(error(&reconverges, "", wave).contains("MaximallyReconvergesKHR"));
    let sum = "%sum = OpFAdd %float %level %level";
    assert!(error(COMPUTE, "OpDecorate %sum FPFastMathMode NotInf", sum).contains("NaNs"));
}
