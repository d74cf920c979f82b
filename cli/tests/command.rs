//! Runs the built command.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

const KERNEL: &str = r#"
#include "size.h"
struct Params { float scale; float3 bias; }
/// The settings.
ConstantBuffer<Params> params;
[[vk::binding(3, 1)]] RWStructuredBuffer<float> values;

[shader("compute")] [numthreads(SIZE, HEIGHT, 1)]
void scale(uint3 id : SV_DispatchThreadID) { values[id.x] *= params.scale; }

#ifdef FILL
[numthreads(1, 1, 1)] void fill<let N : int>() { values[0] = N; }
#endif
"#;
const BUILD: &str = "a.slang -I headers -DHEIGHT=2";

struct Folder(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(source: &str) -> Folder {
        let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
        fs::create_dir(folder.path().join("headers")).unwrap();
        fs::write(folder.path().join("headers/size.h"), "#define SIZE 8").unwrap();
        fs::write(folder.path().join("a.slang"), source).unwrap();
        Folder(folder)
    }

    fn run(&self, args: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_inslangc"));
        let output = command.args(args.split_whitespace()).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn succeed(&self, args: &str) -> String {
        let run = self.run(args);
        assert_eq!((run.status, &*run.stderr), (0, ""));
        run.stdout
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

/// The name in each `OpEntryPoint`.
fn entry_names(spirv: &[u8]) -> Vec<String> {
    assert_eq!(spirv[..4], 0x0723_0203u32.to_le_bytes());
    let (mut names, mut rest) = (Vec::new(), &spirv[20..]);
    while let [opcode, high, low_len, high_len, ..] = *rest {
        if (opcode, high) == (15, 0) {
            let name = std::ffi::CStr::from_bytes_until_nul(&rest[12..]).unwrap();
            names.push(name.to_str().unwrap().to_owned());
        }
        rest = &rest[4 * u16::from_le_bytes([low_len, high_len]) as usize..];
    }
    names
}

#[test]
fn names_the_entry_point() {
    let folder = Folder::with(KERNEL);
    folder.succeed(&format!("{BUILD} -entry scale -stage compute -target spirv -O0 -g -o a.spv"));
    assert_eq!(entry_names(&folder.read("a.spv")), ["main"]);
    folder.succeed(&format!("{BUILD} -fvk-use-entrypoint-name -o a.spv"));
    assert_eq!(entry_names(&folder.read("a.spv")), ["scale"]);
    folder.succeed(&format!(
        "{BUILD} -D FILL -entry scale -entry fill -profile cs_6_0 -specialize 4 -o a.spv"
    ));
    assert_eq!(entry_names(&folder.read("a.spv")), ["scale", "fill"]);
}

#[test]
fn reflects_bindings_and_layouts() {
    let reflect = |flags: &str| -> Value {
        let text = Folder::with(KERNEL).succeed(&format!("{BUILD} -reflection-json - {flags}"));
        serde_json::from_str(&text).unwrap()
    };
    let bias = "/parameters/0/type/elementType/fields/1/binding/offset";
    let module = reflect("");
    assert_eq!(module["parameters"][0]["doc"], "The settings.");
    assert_eq!(
        module["parameters"][1]["binding"],
        json!({"kind": "descriptorTableSlot", "space": 1, "index": 3})
    );
    assert_eq!(module["entryPoints"][0]["threadGroupSize"], json!([8, 2, 1]));
    assert_eq!(module.pointer(bias).unwrap(), 16);
    assert_eq!(reflect("-fvk-use-scalar-layout").pointer(bias).unwrap(), 4);
}

#[test]
fn lists_every_source_in_the_depfile() {
    let folder = Folder::with(KERNEL);
    folder.succeed(&format!("{BUILD} -o a$#.spv -depfile a.d"));
    let root = folder.0.path().canonicalize().unwrap().display().to_string().replace(' ', "\\ ");
    let rule = format!("a$$\\#.spv: {root}/a.slang {root}/headers/size.h\n");
    assert_eq!(String::from_utf8(folder.read("a.d")).unwrap(), rule);
}

#[test]
fn refuses_outputs_that_would_lose_something() {
    let folder = Folder::with(KERNEL);
    for (args, message) in [
        ("-o a=b.spv -depfile a.d", "a depfile cannot hold"),
        ("-o same -reflection-json same", "two outputs"),
        ("-entry scale -stage fragment -o a.spv", "marked as a compute shader"),
    ] {
        let run = folder.run(&format!("{BUILD} {args}"));
        assert!(run.status == 1 && run.stderr.contains(message), "{args}: {}", run.stderr);
    }
}

#[test]
fn takes_the_target_from_the_output_s_ending() {
    let folder = Folder::with(KERNEL);
    folder.succeed(&format!("{BUILD} -o a.wgsl"));
    assert!(String::from_utf8(folder.read("a.wgsl")).unwrap().contains("fn scale("));
}

#[test]
fn dumps_the_ir() {
    let run = Folder::with(KERNEL).run(&format!("{BUILD} -dump-ir"));
    assert!(run.status == 0 && run.stderr.contains("scale"), "{}", run.stderr);
}

#[test]
fn prints_errors_for_people_and_editors() {
    let folder = Folder::with("int f()\n{\n    return 1 +;\n}\n");
    let expected = "error[E0100]: expected an expression, found `;`\n --> a.slang:3:15\n  |\n\
                    3 |     return 1 +;\n  |               ^";
    let run = folder.run("a.slang");
    assert_eq!((run.status, run.stderr.trim_end()), (1, expected));

    let error: Value =
        serde_json::from_str(&folder.run("a.slang -error-format json").stderr).unwrap();
    assert_eq!(error["rendered"], expected);
    assert_eq!(
        error["location"],
        json!({"file": "a.slang", "line": 3, "column": 15, "byteStart": 24, "byteEnd": 25})
    );
}

#[test]
fn leaves_no_partial_output() {
    let folder = Folder::with(KERNEL);
    for args in [
        "a.slang -o a.spv -depfile a.d",
        &format!("{BUILD} -o a.spv -reflection-json no/such.json"),
        &format!("{BUILD} -o a.slang"),
    ] {
        assert_eq!((folder.run(args).status, folder.file_count()), (1, 2), "{args}");
    }
    assert_eq!(folder.read("a.slang"), KERNEL.as_bytes());
}

#[test]
fn warnings_can_be_turned_off_or_into_errors() {
    let folder = Folder::with("#warning careful\n");
    let run = folder.run("a.slang");
    assert!(run.status == 0 && run.stderr.starts_with("warning[W0100]"), "{}", run.stderr);
    folder.succeed("a.slang -Wno-W0100");
    folder.succeed("a.slang -warnings-disable W0001,W0100");
    assert_eq!(folder.run("a.slang -warnings-as-errors all").status, 1);
}

#[test]
fn writes_prints_and_links_binary_modules() {
    let folder =
        Folder::with("import lib; [shader(\"compute\")] [numthreads(SIZE, 1, 1)] void run() {}");
    let write = |name, text| fs::write(folder.0.path().join(name), text).unwrap();
    write("source.slang", "/// Threads.\nextern static const int SIZE = 4;");
    write("size.slang", "export static const int SIZE = 32;");
    folder.succeed("source.slang -o lib.inslang-module");
    assert!(folder.succeed("lib.inslang-module -dump-module").contains("/// Threads."));
    for (inputs, size) in [("a.slang", 4), ("a.slang size.slang", 32)] {
        let json: Value =
            serde_json::from_str(&folder.succeed(&format!("{inputs} -reflection-json -"))).unwrap();
        assert_eq!(json["entryPoints"][0]["threadGroupSize"], json!([size, 1, 1]));
    }
}

#[test]
fn explains_codes_and_itself() {
    let folder = Folder::with("");
    assert!(folder.succeed("--explain e0104").contains("#error"));
    assert!(folder.succeed("--help").contains("-reflection-json"));
    assert!(folder.succeed("--version").contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn refuses_a_bad_command_line() {
    let folder = Folder::with("");
    for (args, message) in [
        ("", "no input file"),
        ("b.slang", "cannot find file `b.slang`"),
        ("headers", "cannot read `headers`"),
        ("a.slang b.slang", "cannot find file `b.slang`"),
        ("a.slang -dump-module", "needs a `.inslang-module` file"),
        ("a.slang -shiny", "unknown option `-shiny`"),
        ("a.slang -entry", "needs a value"),
        ("a.slang -entry f -stage pixels", "unknown stage `pixels`"),
        ("a.slang -target dxil", "unsupported target"),
        ("a.slang -depfile a.d", "needs `-o`"),
        ("a.slang -o a.spv", "no entry point"),
        ("a.slang -Wno-W9999", "`W9999` is not"),
        ("--explain E9999", "not the code"),
    ] {
        let run = folder.run(args);
        assert!(run.status == 1 && run.stderr.contains(message), "{args}: {}", run.stderr);
    }
}

#[test]
fn reports_what_the_host_must_see_to() {
    let folder = Folder::with(
        "RWStructuredBuffer<half> values;
        [shader(\"compute\")] [WaveSize(8, 16)] [numthreads(16, 1, 1)]
        void main() { values[0] = half(WaveActiveSum(values.getCount())); }",
    );
    folder.succeed("a.slang -target bytecode -o a.bc -reflection-json a.json");
    assert!(folder.succeed("--disassemble a.bc").contains("waves of 8 to 16 lanes"));
    let module: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    let entry = &module["entryPoints"][0];
    assert_eq!(entry["waveSize"], json!({"min": 8, "max": 16, "preferred": null}));
    assert_eq!(entry["paddingConstants"], json!([{"space": 0, "index": 0, "id": 65532}]));
}

#[cfg(feature = "naga")]
#[test]
fn keeps_buffers_coherent_in_every_language() {
    let folder = Folder::with(
        "MODIFIER RWStructuredBuffer<uint> values;
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { values[0] = values[1]; }",
    );
    for (target, modifier, expected) in [
        ("hlsl", "globallycoherent", "globallycoherent RWByteAddressBuffer"),
        ("hlsl", "volatile", "InterlockedExchange"),
        ("glsl", "globallycoherent", "coherent "),
        ("glsl", "volatile", "volatile "),
        ("metal", "globallycoherent", "atomic_exchange_explicit"),
        ("metal", "volatile", "atomic_exchange_explicit"),
    ] {
        let code = folder.succeed(&format!("a.slang -DMODIFIER={modifier} -target {target} -o -"));
        assert!(code.contains(expected), "{modifier} in {target}: {code}");
    }
}

#[test]
fn colours_are_for_terminals() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.slang");
    std::fs::write(&path, "int f() { return é + \u{1b}; }").unwrap();
    let has_colour = |is_forced: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_inslangc"));
        command.arg(&path).env_remove("NO_COLOR").env("CLICOLOR_FORCE", is_forced);
        command.output().unwrap().stderr.contains(&0x1b)
    };
    assert!(has_colour("1") && !has_colour(""));
}

#[test]
fn each_entry_point_may_have_an_output() {
    let folder = Folder::with(KERNEL);
    let entries = "-entry fill -specialize 3 -o f.spv -entry scale -o s.spv";
    folder.succeed(&format!("{BUILD} -DFILL -fvk-use-entrypoint-name {entries}"));
    assert_eq!(entry_names(&folder.read("f.spv")), ["fill"]);
    assert_eq!(entry_names(&folder.read("s.spv")), ["scale"]);
}

#[test]
fn code_comes_as_assembly_as_a_header_or_not_at_all() {
    let folder = Folder::with(KERNEL);
    let run = |flags: &str| folder.succeed(&format!("{BUILD} {flags}"));
    assert!(
        run("-target spirv-asm -capability spirv_1_5 -ignore-capabilities")
            .contains("OpEntryPoint GLCompute")
    );
    assert!(run("-E").contains("[ numthreads ( 8 , 2 , 1 ) ]"));
    assert!(
        run("-target wgsl -source-embed-style text").starts_with("const char data[] = \n    \"")
    );

    let before = folder.file_count();
    run("-no-codegen -o a.spv");
    assert_eq!(folder.file_count(), before);

    run("-source-embed-style u32 -source-embed-name scale -o a");
    assert!(folder.read("a.h").starts_with(b"const uint32_t scale[] = \n{\n    0x07230203, "));
}

#[test]
fn shifts_number_each_class_as_slangc_does() {
    let folder = Folder::with(
        "struct Pair { Texture2D image; SamplerState smooth; }
        cbuffer C : register(b1, space1) { float x; }
        Texture2D first; Texture2D fixed : register(t1); Pair pair;
        RWStructuredBuffer<float> sink; [[vk::binding(7)]] Texture2D stated;
        [numthreads(1, 1, 1)] void main() {}",
    );
    let shifts = "-fvk-t-shift 100 all -fvk-s-shift 200 0 -fvk-b-shift 9 all -fvk-b-shift 300 1";
    let json = folder.succeed(&format!("a.slang {shifts} -reflection-json -"));
    let json: Value = serde_json::from_str(&json).unwrap();
    let numbers =
        json["parameters"].as_array().unwrap().iter().map(|it| it["binding"]["index"].clone());
    assert_eq!(Value::from_iter(numbers), json!([301, 100, 101, 102, 200, 0, 7]));
}

#[test]
fn a_register_that_a_shift_makes_void_gets_a_warning() {
    let folder =
        Folder::with("SamplerState s : register(s4); [numthreads(1, 1, 1)] void main() {}");
    assert!(folder.run("a.slang -fvk-t-shift 100 all").stderr.starts_with("warning[W0010]"));
    folder.succeed("a.slang -fvk-t-shift 100 all -fvk-s-shift 0 all");
}

#[test]
fn spirv_that_wgpu_cannot_load_gets_a_warning() {
    let folder = Folder::with(
        r#"[shader("fragment")] float4 masked(uint mask : SV_Coverage) : SV_Target { return mask; }
        [shader("fragment")] float4 plain() : SV_Target { return 1; }"#,
    );
    for outputs in ["-o a.spv", "-entry masked -o a.spv -entry plain -o b.spv"] {
        let run = folder.run(&format!("a.slang {outputs}"));
        assert_eq!((run.status, run.stderr.matches("warning[W0803]").count()), (0, 1));
    }
    folder.succeed("a.slang -o a.wgsl");
}

#[test]
fn the_language_follows_the_ending_and_the_flags() {
    let source = "RWStructuredBuffer<int> sink;
        [numthreads(1, 1, 1)] void main() { for (int i = 0; i < 3; i++) {} sink[0] = i; }";
    let folder = Folder::with(source);
    fs::write(folder.0.path().join("a.hlsl"), source).unwrap();
    folder.succeed("a.hlsl -o a.spv");
    folder.succeed("a.slang -lang hlsl");
    assert!(folder.run("a.hlsl -lang slang").stderr.contains("unknown name `i`"));

    let folder = Folder::with("module a; int second() { return (1, 2)._1; }");
    folder.succeed("a.slang -std 2026");
    assert_eq!(folder.run("a.slang -std 2025").status, 1);
}
