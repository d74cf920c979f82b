//! What a value alone cannot show, since it depends on how a device schedules threads or rounds.

use std::sync::Arc;

use inslang_compiler::reflect::{EntryPoint, Feature};
use inslang_compiler::{Disk, FloatMode, Optimization, Options, Profile, Source, Target, compile};
use inslang_tests::validate::with_spirv_val;
use naga::{Binding, BuiltIn, MemoryDecorations, Statement};

fn entry_point(text: &str, options: Options) -> EntryPoint {
    let source = Source::Text { path: "main.slang".into(), text: text.into() };
    let options = options.with_targets(vec![Target::Spirv, Target::Wgsl]).with_verify_ir(true);
    let compilation = compile(&source, &options, Arc::new(Disk));
    let mut module = compilation.module.unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
    let entry = module.entry_points.remove(0);
    with_spirv_val(&entry.spirv, "vulkan1.1").unwrap();
    entry
}

fn read_spirv(words: &[u32]) -> naga::Module {
    naga::front::spv::Frontend::new(words.iter().copied(), &Default::default()).parse().unwrap()
}

/// The SPIR-V and the WGSL, as wgpu sees them.
fn both_targets(entry: &EntryPoint) -> [naga::Module; 2] {
    [read_spirv(&entry.spirv), naga::front::wgsl::parse_str(&entry.wgsl).unwrap()]
}

/// The accesses to storage buffers and group memory that are made inside loops.
fn accesses_in_loops(module: &naga::Module) -> usize {
    let functions = module.functions.iter().map(|(_, function)| function);
    let functions = functions.chain(module.entry_points.iter().map(|entry| &entry.function));
    functions.map(|function| accesses(module, function, &function.body, false)).sum()
}

fn accesses(
    module: &naga::Module,
    function: &naga::Function,
    block: &naga::Block,
    is_in_loop: bool,
) -> usize {
    let is_shared = |pointer| {
        function.originating_global(pointer).is_some_and(|global| {
            use naga::AddressSpace::{Storage, WorkGroup};
            matches!(module.global_variables[global].space, Storage { .. } | WorkGroup)
        })
    };
    let is_shared_load = |value: &naga::Handle<naga::Expression>| matches!(function.expressions[*value], naga::Expression::Load { pointer } if is_shared(pointer));
    let inside = |block: &naga::Block| accesses(module, function, block, is_in_loop);
    let count = |statement: &Statement| match statement {
        Statement::Emit(values) if is_in_loop => values.clone().filter(is_shared_load).count(),
        Statement::Atomic { .. } if is_in_loop => 1,
        Statement::Call { function: callee, .. } if is_in_loop => {
            let callee = &module.functions[*callee];
            accesses(module, callee, &callee.body, true)
        }
        Statement::Loop { body, continuing, .. } => {
            accesses(module, function, body, true) + accesses(module, function, continuing, true)
        }
        Statement::Block(block) => inside(block),
        Statement::If { accept, reject, .. } => inside(accept) + inside(reject),
        Statement::Switch { cases, .. } => cases.iter().map(|case| inside(&case.body)).sum(),
        _ => 0,
    };
    block.iter().map(count).sum()
}

#[test]
fn a_loop_that_waits_keeps_its_load() {
    let waits = [
        ("RWStructuredBuffer<Atomic<uint>> flag;", "while (flag[0].load() == 0) {}"),
        ("groupshared Atomic<uint> flag;", "while (flag.load() == 0) {}"),
        ("volatile RWStructuredBuffer<uint> flag;", "while (flag[0] == 0) {}"),
        ("globallycoherent RWByteAddressBuffer flag;", "while (flag.Load(0) == 0) {}"),
        ("volatile groupshared uint flag;", "while (flag == 0) {}"),
        ("struct S { volatile uint x; }; RWStructuredBuffer<S> s;", "while (s[0].x == 0) {}"),
        (
            "volatile RWStructuredBuffer<uint> flag; bool isSet() { return flag[0] != 0; }",
            "while (!isSet()) {}",
        ),
        (
            "volatile RWStructuredBuffer<uint> flag;",
            "uint seen = flag[0]; for (int i = 0; seen == 0 && i < 99; i++) seen = flag[0];",
        ),
    ];
    for (declarations, wait) in waits {
        let text = format!(
            "{declarations} RWStructuredBuffer<uint> done;
             [shader(\"compute\")] [numthreads(2, 1, 1)] void main() {{ {wait} done[0] = 1; }}"
        );
        for optimization in [Optimization::None, Optimization::Full] {
            let entry = entry_point(&text, Options::default().with_optimization(optimization));
            for module in both_targets(&entry) {
                assert_eq!(accesses_in_loops(&module), 1, "{wait} with {optimization:?}");
            }
        }
    }
}

const THREE_BUFFERS: &str = r#"
    RWStructuredBuffer<uint> plain;
    globallycoherent RWStructuredBuffer<uint> coherent_;
    volatile RWStructuredBuffer<float2> volatile_;
    [shader("compute")] [numthreads(1, 1, 1)]
    void main() { for (int i = 0; i < 9; i++) volatile_[i].x = coherent_[i] + plain[0]; }"#;

fn memory_decorations(module: &naga::Module) -> Vec<MemoryDecorations> {
    let buffers = module.global_variables.iter().filter(|(_, global)| global.binding.is_some());
    buffers.map(|(_, global)| global.memory_decorations).collect()
}

#[test]
fn both_targets_have_the_memory_decorations() {
    let entry = entry_point(THREE_BUFFERS, Options::default());
    assert_eq!(entry.features, [Feature::CoherentMemory, Feature::VolatileMemory]);
    for module in both_targets(&entry) {
        let (none, both) = (MemoryDecorations::empty(), MemoryDecorations::all());
        assert_eq!(memory_decorations(&module), [none, MemoryDecorations::COHERENT, both]);
    }
}

#[test]
fn the_stand_ins_have_atomics_and_need_no_feature() {
    let native = entry_point(THREE_BUFFERS, Options::default());
    let web = entry_point(THREE_BUFFERS, Options::default().with_profile(Profile::WebGpu));
    assert_eq!(web.features, []);
    with_spirv_val(&native.spirv_without_coherence, "vulkan1.1").unwrap();
    let stand_in = read_spirv(&native.spirv_without_coherence);
    for module in [stand_in, naga::front::wgsl::parse_str(&web.wgsl).unwrap()] {
        assert_eq!(memory_decorations(&module), [MemoryDecorations::empty(); 3]);
        // The plain load, and an atomic operation for each of the other two.
        assert_eq!(accesses_in_loops(&module), 3);
        let is_atomic = |ty: &naga::Type| matches!(ty.inner, naga::TypeInner::Atomic(_));
        assert!(module.types.iter().any(|(_, ty)| is_atomic(ty)));
    }
}

fn has_invariant_position(module: &naga::Module) -> bool {
    let invariant = Some(Binding::BuiltIn(BuiltIn::Position { invariant: true }));
    let result = module.entry_points[0].function.result.as_ref().unwrap();
    match &module.types[result.ty].inner {
        naga::TypeInner::Struct { members, .. } => {
            members.iter().any(|member| member.binding == invariant)
        }
        _ => result.binding == invariant,
    }
}

#[test]
fn a_precise_position_is_invariant() {
    let shader = |field: &str, local: &str| {
        format!(
            "uniform float4x4 camera; struct Out {{ {field} float4 position : SV_Position; }};
             [shader(\"vertex\")] Out main(float4 corner) {{
                 {local} float4 placed = mul(camera, corner);
                 Out output; output.position = placed; return output;
             }}"
        )
    };
    for (text, float_mode, is_invariant) in [
        (shader("", ""), FloatMode::Fast, false),
        (shader("precise", ""), FloatMode::Fast, true),
        (shader("", "precise"), FloatMode::Fast, true),
        (shader("", ""), FloatMode::Precise, true),
    ] {
        let entry = entry_point(&text, Options::default().with_float_mode(float_mode));
        for module in both_targets(&entry) {
            assert_eq!(has_invariant_position(&module), is_invariant, "{text}");
        }
    }
}

/// The opcodes of the instructions whose results are decorated `NonUniform`.
fn non_uniform_opcodes(words: &[u32]) -> Vec<u32> {
    const OP_DECORATE: u32 = 71;
    const NON_UNIFORM: u32 = 5300;
    let (mut rest, mut ids, mut opcodes) = (&words[5..], Vec::new(), Vec::new());
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at(first as usize >> 16);
        match (first & 0xffff, instruction) {
            (OP_DECORATE, &[_, id, NON_UNIFORM]) => ids.push(id),
            (opcode @ (LOAD | ACCESS_CHAIN | SAMPLED_IMAGE), [_, _, id, ..])
                if ids.contains(id) =>
            {
                opcodes.push(opcode);
            }
            _ => {}
        }
    }
    opcodes
}

const LOAD: u32 = 61;
const ACCESS_CHAIN: u32 = 65;
const SAMPLED_IMAGE: u32 = 86;

#[test]
fn a_non_uniform_index_reaches_the_spirv() {
    let shader = |index: &str| {
        format!(
            "Texture2D textures[]; SamplerState nearest;
             uint material(uint id) {{ return NonUniformResourceIndex(id) * 2; }}
             [shader(\"fragment\")] float4 main(float2 uv, nointerpolation uint id) : SV_Target {{
                 return textures[{index}].Sample(nearest, uv);
             }}"
        )
    };
    for optimization in [Optimization::None, Optimization::Full] {
        let options = || Options::default().with_optimization(optimization);
        for index in ["NonUniformResourceIndex(id)", "material(id) + 1"] {
            let entry = entry_point(&shader(index), options());
            assert_eq!(non_uniform_opcodes(&entry.spirv), [ACCESS_CHAIN, LOAD, SAMPLED_IMAGE]);
            assert!(entry.needs_wgsl);
        }
        for index in ["id", "NonUniformResourceIndex(3)"] {
            let entry = entry_point(&shader(index), options());
            assert_eq!(non_uniform_opcodes(&entry.spirv), [0u32; 0]);
            assert!(!entry.needs_wgsl);
        }
    }
}
