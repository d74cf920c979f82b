//! Variants that are compiled at run time, and hot reloading.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc::channel;
use std::time::Duration;

use inslang::texture::D2;
use inslang::{Draw, RenderPipeline, Texture, shader, wgpu};

use super::outside::{Crate, errors};
use super::{Result, assert_fails, ctx};

shader! {
    mod steps {
        interface IStep { int apply(int value); }
        struct Keep : IStep { int apply(int value) { return value; } }
    }

    #[entry_points(Lone: fragment)]
    #[allow_warnings]
    mod chosen {
        int Lone(float x) : SV_Target { return x; }
        [HostCallable] int variant() { return 3; }
    }

    #[define(START = 1)]
    mod kernel {
        pub use super::steps;
        extern struct Step : IStep = Keep;
        extern static const int COUNT = 1;
        struct Item { int values[COUNT]; }
        RWStructuredBuffer<Item> items;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { items[0].values[0] = Step().apply(START); }

        [shader("vertex")]
        float4 cover(uint id : SV_VertexID) : SV_Position { return float4(id & 2, id * 2 & 2, 0, 1) * float4(2, 2, 1, 1) - float4(1, 1, 0, 0); }

        [shader("fragment")]
        int fill() : SV_Target { return START; }
    }
}

fn result_of(variant: inslang::Variant) -> Result<i32> {
    let items = ctx().buffer_zeroed(1)?;
    let pipeline = kernel::run::Pipeline::from_program(ctx(), &variant.compile()?, &())?;
    pipeline.dispatch_groups(&kernel::Bindings { items: &items }, [1, 1, 1])?;
    Ok(items.read()?[0].values[0])
}

#[test]
fn a_variant_takes_macros_and_links_more_code() -> Result {
    let triple = "struct Triple : IStep { int apply(int value) { return 3 * value; } }
        export struct Step : IStep = Triple;";
    assert_eq!(result_of(kernel::variant())?, 1);
    assert_eq!(result_of(kernel::variant().define("START", 5))?, 5);
    assert_eq!(result_of(kernel::variant().define("START", 5).link(triple))?, 15);
    Ok(())
}

#[test]
fn a_variant_has_the_options_of_its_module() -> Result {
    let program = chosen::module_variant().compile()?;
    assert_eq!(program.reflection().entry_points[0].spirv, chosen::lone::SPIRV);
    assert_eq!((program.warnings(), chosen::variant()), (&[][..], 3));
    Ok(())
}

#[test]
fn a_variant_draws() -> Result {
    let (program, format) =
        (kernel::variant().define("START", 7).compile()?, wgpu::TextureFormat::R32Sint);
    let builder = RenderPipeline::builder(ctx(), kernel::cover::Shader, kernel::fill::Shader);
    let pipeline = builder.program(&program).color(format).build()?;
    let target = Texture::<D2, i32>::builder(ctx(), [1, 1], format).zeroed()?;
    let mut batch = ctx().batch();
    let mut pass = batch.render_pass(&[target.cleared(wgpu::Color::BLACK)], None);
    pipeline.draw(&mut pass, &(), (), Draw::vertices(0..3))?;
    drop(pass);
    batch.submit()?;
    assert_eq!(target.read::<i32>()?, [7]);
    Ok(())
}

#[test]
fn a_variant_has_the_reflection_and_the_diagnostics_of_the_macro() -> Result {
    let program = kernel::variant().compile()?;
    assert_eq!(program.reflection().entry_points[0].spirv, kernel::run::SPIRV);

    let error = kernel::variant().define("START", "missing").compile().unwrap_err();
    assert_eq!(error.diagnostics()[0].code, "E0200");
    assert_fails(
        result_of(kernel::variant().link("export static const int COUNT = 2;")),
        "`items.values` is now an array (length 2",
    );
    assert_fails(result_of(steps::variant()), "is not the module of shader `run`");
    Ok(())
}

const PROGRAM: &str = r#"
gpu::shader! {
    #[file = "library.slang"] mod library;
    #[file = "main.slang"] #[include_dir = "near"] #[include_dir = "far"] #[import(library = library)] mod main;
}

fn main() -> Result<(), gpu::Error> {
    let ctx = gpu::Context::new()?;
    let (items, format) = (ctx.buffer(&[main::Item::new(0, 0)])?, gpu::wgpu::TextureFormat::R32Sint);
    let target = gpu::Texture::<gpu::texture::D2, i32>::builder(&ctx, [1, 1], format).zeroed()?;
    let compute = main::run::pipeline(&ctx)?;
    let render = gpu::RenderPipeline::builder(&ctx, main::cover::Shader, main::fill::Shader).color(format).build()?;
    for _ in std::io::stdin().lines() {
        compute.dispatch_groups(&main::Bindings { items: &items }, [1; 3])?;
        let mut batch = ctx.batch();
        let mut pass = batch.render_pass(&[target.cleared(gpu::wgpu::Color::BLACK)], None);
        render.draw(&mut pass, &(), (), gpu::Draw::vertices(0..3))?;
        drop(pass);
        batch.submit()?;
        println!("{} {}", items.read()?[0].value, target.read::<i32>()?[0]);
    }
    Ok(())
}"#;

const SHADER: &str = r#"
#include "inner/base.slangh"
import library;
struct Item { int spare; int value; }
RWStructuredBuffer<Item> items;
[shader("compute")] [numthreads(1, 1, 1)] void run() { items[0].value = BASE + more() + 0; }
[shader("vertex")] float4 cover(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
[shader("fragment")] int fill() : SV_Target { return BASE; }
"#;

#[test]
fn a_running_program_follows_good_edits_and_survives_others() {
    let user = Crate::new("hot-reload");
    user.write("main.rs", PROGRAM);
    user.write("far/inner/base.slangh", "#define BASE 300");
    user.write("main.slang", SHADER);
    user.write("near/inner/base.slangh", "#define BASE 100");
    user.write("library.slang", "int more() { return 10; }");
    let built = user.build("link");
    assert!(built.status.success(), "{}", errors(&built));

    let mut command = user.program();
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let ((sender, log), stderr) = (channel(), BufReader::new(child.stderr.take().unwrap()));
    std::thread::spawn(move || stderr.lines().try_for_each(|line| sender.send(line.unwrap())));
    let mut results = move || {
        writeln!(input).unwrap();
        output.next().unwrap().unwrap()
    };
    assert_eq!(results(), "110 100");

    let edited = |from, to| SHADER.replace("+ 0", "+ 1").replace(from, to);
    for (file, text, message, expected) in [
        ("main.slang", edited("", ""), "reloaded `main`", "111 100"),
        ("near/inner/base.slangh", "#define BASE 200".into(), "reloaded `main`", "211 200"),
        ("library.slang", "int more() { return 20; }".into(), "reloaded `main`", "221 200"),
        ("main.slang", edited("more()", "moor()"), "unknown name `moor`", "221 200"),
        ("main.slang", edited("int spare", "int2 spare"), "`items.spare` is now `int2`", "221 200"),
        ("main.slang", edited("(1, 1, 1)", "(2, 1, 1)"), "the workgroup size is now", "221 200"),
        ("main.slang", edited("+ 1", "+ 2"), "reloaded `main`", "222 200"),
        ("near/inner/base.slangh", String::new(), "reloaded `main`", "322 300"),
    ] {
        if text.is_empty() {
            user.remove(file)
        } else {
            user.replace(file, &text)
        }
        let mut said = String::new();
        while !said.contains("inslang: ") {
            said += &log.recv_timeout(Duration::from_secs(120)).expect("the edit is noticed");
        }
        assert!(said.contains(message), "{said}");
        assert_eq!(results(), expected, "after: {said}");
    }
    // A switch of branches removes a folder and makes it again, perhaps much later.
    let mut await_reload = |expected| {
        while results() != expected {
            log.recv_timeout(Duration::from_secs(120)).expect("the edit is noticed");
        }
    };
    user.write("near/inner/base.slangh", "#define BASE 400");
    await_reload("422 400");
    for (base, expected) in [(500, "522 500"), (600, "622 600")] {
        user.remove_folder("near");
        await_reload("322 300");
        user.write("near/inner/base.slangh", &format!("#define BASE {base}"));
        await_reload(expected);
    }
    drop(results);
    assert!(child.wait().unwrap().success());
}

/// Runs through variants and edits, and prints how many more bytes each takes once it is dropped.
const CHURN: &str = r#"
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

struct Counting;
static LIVE: AtomicIsize = AtomicIsize::new(0);
#[global_allocator]
static ALLOCATOR: Counting = Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.fetch_add(layout.size() as isize, Relaxed);
        System.alloc(layout)
    }
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size() as isize, Relaxed);
        System.dealloc(pointer, layout)
    }
}

gpu::shader! { #[file = "main.slang"] mod main; }

/// The least of several samples leaves out what the watcher's thread holds for a moment.
fn growth(mut step: impl FnMut(i32)) -> isize {
    let live = Vec::from_iter((1..=12).map(|round| { step(round); LIVE.load(Relaxed) }));
    (live[8..].iter().min().unwrap() - live[2..6].iter().min().unwrap()) / 6
}

fn main() {
    let ctx = gpu::Context::new().unwrap();
    let out = ctx.buffer(&[0]).unwrap();
    let result = |pipeline: &main::run::Pipeline| {
        pipeline.dispatch_groups(&main::Bindings { results: &out }, [1; 3]).unwrap();
        out.read().unwrap()[0]
    };
    let variants = growth(|round| {
        let program = main::variant().define("EXTRA", round).compile().unwrap();
        assert_eq!(result(&main::run::Pipeline::from_program(&ctx, &program, &()).unwrap()), round);
    });
    let edits = growth(|round| {
        let pipeline = main::run::pipeline(&ctx).unwrap();
        std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
        std::fs::write("unsaved", format!("static const int BASE = {round};")).unwrap();
        std::fs::rename("unsaved", "base.slangh").unwrap();
        let is_reloaded = |_| { std::thread::sleep(std::time::Duration::from_millis(20)); result(&pipeline) == round };
        assert!((0..6000).any(is_reloaded), "the edit is noticed");
        pipeline.raw();
    });
    println!("{} {variants} {edits}", size_of_val(main::run::SPIRV));
}"#;

#[test]
fn the_code_of_variants_and_edits_is_freed_with_their_pipelines() {
    let user = Crate::new("churn");
    user.write("main.rs", CHURN);
    user.write("base.slangh", "static const int BASE = 0;");
    let steps: String = (1..200).map(|step| format!("x = x * x + (x >> 1) * {step};")).collect();
    let shader = format!(
        r#"#include "base.slangh"
        #ifndef EXTRA
        #define EXTRA 0
        #endif
        RWStructuredBuffer<int> results;
        [shader("compute")] [numthreads(1, 1, 1)]
        void run(int x : SV_DispatchThreadID) {{ {steps} results[0] = x + BASE + EXTRA; }}"#
    );
    user.write("main.slang", &shader);
    let built = user.build("link");
    assert!(built.status.success(), "{}", errors(&built));
    let output = user.run(&[]);
    assert!(output.status.success(), "{}", errors(&output));

    let printed = String::from_utf8(output.stdout).unwrap();
    let numbers =
        Vec::from_iter(printed.split_whitespace().map(|word| word.parse::<i64>().unwrap()));
    let [code_size, for_each_variant, for_each_edit] = numbers[..] else { panic!("{printed}") };
    assert!(for_each_variant < code_size / 10 && for_each_edit < code_size / 10, "{printed}");
}

const PERMUTED_PROGRAM: &str = r#"
gpu::shader! { #[file = "main.slang"] #[permutations(NEGATED, extern TWICE)] mod main; }

fn main() -> Result<(), gpu::Error> {
    let ctx = gpu::Context::new()?;
    let out = &ctx.buffer(&[0])?;
    let pipelines = Vec::from_iter(main::Permutation::ALL.iter().map(|&key| main::run::pipeline(&ctx, key).unwrap()));
    let results = || Vec::from_iter(pipelines.iter().map(|pipeline| {
        pipeline.dispatch_groups(&main::Bindings { out }, [1; 3]).unwrap();
        out.read().unwrap()[0]
    }));
    assert_eq!(results(), [3, -3, 6, -6]);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/main.slang");
    std::fs::write(path, std::fs::read_to_string(path).unwrap().replace("= 3", "= 5")).unwrap();
    let is_reloaded = |_| { std::thread::sleep(std::time::Duration::from_millis(20)); results() == [5, -5, 10, -10] };
    assert!((0..6000).any(is_reloaded), "{:?}", results());
    Ok(())
}"#;

const PERMUTED_SHADER: &str = r#"
extern static const bool TWICE;
RWStructuredBuffer<int> out;
[shader("compute")] [numthreads(1, 1, 1)] void run() {
    int value = 3;
#if NEGATED
    value = -value;
#endif
    out[0] = TWICE ? 2 * value : value;
}"#;

#[test]
fn each_permutation_follows_an_edit() {
    let user = Crate::new("permuted-reload");
    user.write("main.rs", PERMUTED_PROGRAM);
    user.write("main.slang", PERMUTED_SHADER);
    let built = user.build("link");
    assert!(built.status.success(), "{}", errors(&built));
    let output = user.program().output().unwrap();
    assert!(output.status.success(), "{}", errors(&output));
}

const MOVED_PROGRAM: &str = r#"
gpu::shader! { #[file = "shaders/main.slang"] #[include_dir = "../moved-shared"] mod main; }

fn main() {
    std::fs::remove_dir_all("shaders").unwrap();
    assert_eq!(main::variant().compile().unwrap().reflection().entry_points[0].spirv, main::run::SPIRV);
    print!("{}", main::variant().define("EXTRA", "missing").compile().unwrap_err());
}"#;

#[cfg(unix)]
#[test]
fn a_variant_needs_no_folder_and_names_none() {
    let (user, shared) = (Crate::new("moved"), Crate::new("moved-shared"));
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("moved");
    let shader = format!(
        r#"#include "once.slangh"
        #include "link.slangh"
        #include "{}/shaders/absolute.slangh"
        #include "outside.slangh"
        RWStructuredBuffer<int> out;
        [shader("compute")] [numthreads(1, 1, 1)] void run() {{ out[0] = once() + ABSOLUTE + EXTRA; }}"#,
        folder.display()
    );
    user.write("main.rs", MOVED_PROGRAM);
    user.write("shaders/main.slang", &shader);
    user.write("shaders/once.slangh", "#pragma once\nint once() { return 1; }");
    user.write("shaders/absolute.slangh", "#define ABSOLUTE 2");
    shared.write("outside.slangh", "#ifndef EXTRA\n#define EXTRA 3\n#endif");
    user.remove("shaders/link.slangh");
    std::os::unix::fs::symlink("once.slangh", folder.join("shaders/link.slangh")).unwrap();
    let built = user.build("link");
    assert!(built.status.success(), "{}", errors(&built));

    let output = user.program().current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", errors(&output));
    let printed = String::from_utf8(output.stdout).unwrap();
    let place = concat!(
        " ",
        env!("CARGO_PKG_NAME"),
        "-",
        env!("CARGO_PKG_VERSION"),
        "/shaders/main.slang:6"
    );
    assert!(printed.contains(place), "{printed}");
}
