//! SPIR-V that is invalid, cut short, or beyond wgpu.

use std::hash::{DefaultHasher, Hash, Hasher};

use inslang_compiler::{Options, Severity};
use inslang_tests::foreign::{assemble, files};
use inslang_tests::reread::compile_spirv;

/// A compute shader with more annotations, declarations and code.
fn module([annotations, declarations, code]: [&str; 3]) -> Vec<u8> {
    let text = format!(
        r#"OpCapability Shader
        %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        {annotations}
        %void = OpTypeVoid
        %bool = OpTypeBool
        %int = OpTypeInt 32 1
        %float = OpTypeFloat 32
        %action = OpTypeFunction %void
        %one = OpConstant %int 1
        %half = OpConstant %float 0.5
        %true = OpConstantTrue %bool
        {declarations}
        %main = OpFunction %void None %action
        %start = OpLabel
        {code}
        OpReturn
        OpFunctionEnd"#
    );
    assemble(&text).unwrap()
}

fn errors(bytes: &[u8]) -> Vec<String> {
    let options = Options::default().with_verify_ir(true);
    let diagnostics = compile_spirv(bytes, &options).diagnostics;
    diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
        .map(ToString::to_string)
        .collect()
}

#[track_caller]
fn assert_refused(bytes: &[u8], text: &str) {
    let errors = errors(bytes);
    assert!(matches!(&errors[..], [only] if only.contains(text)), "no `{text}` in {errors:#?}");
}

#[test]
fn a_wrong_declaration_is_named() {
    for (declaration, text) in [
        ("%x = OpSpecConstantTrue %int", "`OpSpecConstantTrue` is invalid: its result type"),
        ("%x = OpSpecConstantFalse %float", "`OpSpecConstantFalse` is invalid: its result type"),
        ("!0x00040032 %bool %x !7", "`OpSpecConstant` is invalid: its result type"),
        (
            "%x = OpSpecConstantOp %float IAdd %one %one",
            "`OpSpecConstantOp` is invalid: its result",
        ),
        ("%x = OpSpecConstantComposite %int %one", "`OpSpecConstantComposite` is invalid"),
        ("%x = OpTypeVector %int 5", "`OpTypeVector` is invalid"),
        ("%x = OpTypeArray %int %half", "is not a constant integer"),
        ("%x = OpTypeStruct %x", "is not defined before this use"),
        ("%x = OpTypeInt 128 0", "`OpTypeInt` is not supported"),
        ("%x = OpTypePointer PhysicalStorageBuffer %int", "`PhysicalStorageBuffer`"),
        ("%x = OpTypeImage %float Buffer 0 0 0 1 Unknown", "texel buffers"),
        ("!0x0004002b %int %one !2", "defined twice"),
    ] {
        assert_refused(&module(["", declaration, ""]), text);
    }
}

#[test]
fn a_wrong_instruction_is_named() {
    for (code, text) in [
        ("%x = OpIAdd %int %one %half", "`OpIAdd` is invalid: it needs a `int`, not a `float`"),
        ("%x = OpFAdd %int %half %half", "`OpFAdd` is invalid: its result type is `int`"),
        ("%x = OpIAdd %int %one %x", "is not defined before this use"),
        ("%x = OpLoad %int %one", "`OpLoad` is invalid: it needs a pointer"),
        ("%x = OpFunctionCall %void %main", "calls itself"),
        ("%x = OpExtInst %float %glsl InterpolateAtCentroid %half", "`InterpolateAtCentroid`"),
        ("OpEmitVertex", "`OpEmitVertex` is not supported"),
        ("OpBranch %nowhere\n%next = OpLabel", "is not a block of this function"),
        (
            "OpBranch %again\n%again = OpLabel\nOpBranch %again\n%end = OpLabel",
            "branches meet here",
        ),
        ("!0x0001fff0", "no instruction has the opcode 65520"),
    ] {
        assert_refused(&module(["", "", code]), text);
    }
}

#[test]
fn a_wrong_buffer_is_named() {
    let buffer = "%array = OpTypeRuntimeArray %int\n%block = OpTypeStruct %int %array\n\
                  %pointer = OpTypePointer StorageBuffer %block\n%x = OpVariable %pointer StorageBuffer";
    let all = [
        ("OpDecorate %block Block", "decorated `Block`"),
        ("OpDecorate %x Binding 0", "no `Binding`"),
        ("OpDecorate %array ArrayStride 4", "`ArrayStride`"),
        ("OpMemberDecorate %block 0 Offset 0", "no `Offset`"),
        ("OpMemberDecorate %block 1 Offset 4", "no `Offset`"),
    ];
    let without = |left_out| {
        String::from_iter(
            all.iter().filter(|(line, _)| *line != left_out).map(|(line, _)| format!("{line}\n")),
        )
    };
    assert_eq!(errors(&module([&without(""), buffer, ""])), [""; 0]);
    for (left_out, text) in all {
        assert_refused(&module([&without(left_out), buffer, ""]), text);
    }
    assert_refused(&module([&without("").replace("Offset 4", "Offset 0"), buffer, ""]), "overlap");
}

#[test]
fn a_module_that_is_cut_short_is_an_error() {
    let whole = module(["", "", ""]);
    for len in 0..whole.len() {
        assert_refused(&whole[..len], "error[E0900]");
    }
    assert_refused(&whole[..whole.len() - 12], "`OpLabel` is invalid: the module ends inside it");
    assert_refused(b"#version 450\nvoid main() {}\n", "magic number");
}

#[test]
fn either_byte_order_is_read() {
    let little = module(["", "", ""]);
    let big = Vec::from_iter(little.chunks(4).flat_map(|word| word.iter().rev().copied()));
    let [little, big] =
        [little, big].map(|bytes| compile_spirv(&bytes, &Options::default()).module.unwrap());
    assert_eq!(little, big);
}

#[test]
fn a_changed_word_never_breaks_the_compiler() {
    for path in files("spvasm") {
        let whole = assemble(&std::fs::read_to_string(&path).unwrap()).unwrap();
        for sample in 0..100 {
            let mut hasher = DefaultHasher::new();
            (path.file_name(), sample).hash(&mut hasher);
            let (seed, mut bytes) = (hasher.finish() as usize, whole.clone());
            bytes[(seed >> 8) % (whole.len() / 4) * 4] = seed as u8 % 64;
            let errors = errors(&bytes);
            assert!(
                !errors.iter().any(|error| error.contains("E0001")),
                "{path:?}, {sample}: {errors:#?}"
            );
        }
    }
}
