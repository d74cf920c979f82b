//! Binary modules: writing and loading one changes nothing, and a bad file is an error.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use inslang_compiler::*;
use inslang_tests::case::Case;
use inslang_tests::check::check;
use inslang_tests::files::Overlay;
use inslang_tests::{case_files, cases_folder};

fn with_file(path: &str, bytes: &[u8]) -> Arc<Overlay> {
    Arc::new(Overlay(HashMap::from([(path.into(), bytes.into())])))
}

fn text(path: &str, text: &str) -> Source {
    Source::Text { path: path.into(), text: text.into() }
}

fn write(source: &Source, options: &Options) -> Result<Vec<u8>, String> {
    let compilation = precompile(source, options, Arc::new(Disk));
    compilation.binary.ok_or_else(|| format!("cannot be written: {}", compilation.diagnostics[0]))
}

fn import(program: &str, library: &[u8], options: &Options) -> Compilation {
    compile(&text("main.slang", program), options, with_file("lib.inslang-module", library))
}

fn stored(name: &str) -> PathBuf {
    cases_folder().join("modules/support").join(name)
}

fn shapes(strip_locations: bool) -> Vec<u8> {
    let options = Options::default().with_strip_locations(strip_locations);
    write(&Source::File(stored("shapes.slang")), &options).unwrap()
}

const USES_SHAPES: &str = "import lib; RWStructuredBuffer<float> result;
    [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { result[0] = measure(Square(2)); }";

/// The file was written by the first release. It must never be written again.
#[test]
fn a_version_1_file_still_works() {
    let path = cases_folder().join("modules/library.slang");
    let text =
        std::fs::read_to_string(&path).unwrap().replace("support.shapes", "support.shapes_v1");
    check(&Case::parse(&path, text).unwrap(), Optimization::Full).unwrap();
}

/// Version 1 gave the two `tag`s one link. What does not reach it still works.
#[test]
fn a_version_1_link_that_could_mean_two_declarations_is_an_error() {
    let library = std::fs::read(stored("ambiguous_v1.inslang-module")).unwrap();
    let program = |call: &str| {
        format!(
            "import lib; RWStructuredBuffer<int> result;
             [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{ result[0] = {call}; }}"
        )
    };
    for call in ["Lamp::Params.tag()", "declaredFirst()"] {
        let compilation = import(&program(call), &library, &Options::default());
        assert!(compilation.module.is_some(), "{:?}", compilation.diagnostics);
    }
    let diagnostics = import(&program("second()"), &library, &Options::default()).diagnostics;
    let [error] = &diagnostics[..] else { panic!("{diagnostics:?}") };
    assert_eq!(error.code, "E0214");
    assert!(error.message.contains("`tag`; compile the module again"), "{error}");
}

#[test]
fn the_bytes_do_not_depend_on_the_folder() {
    let source = std::fs::read_to_string(stored("geometry.slang")).unwrap();
    let [here, there] = ["/home/a/lib.slang", "lib.slang"]
        .map(|path| write(&text(path, &source), &Options::default()));
    assert_eq!(here.unwrap(), there.unwrap());
    let folder = env!("CARGO_MANIFEST_DIR").as_bytes();
    assert!(!shapes(false).windows(folder.len()).any(|part| part == folder));
}

#[test]
fn a_module_without_locations_is_smaller_than_its_source() {
    let include_dirs = vec![cases_folder().join("support")];
    let options = Options::default().with_strip_locations(true).with_include_dirs(include_dirs);
    let samples = case_files(&cases_folder().join("samples"), "slang");
    let source: u64 = samples.iter().map(|path| path.metadata().unwrap().len()).sum();
    let binary: usize =
        samples.into_iter().map(|path| write(&Source::File(path), &options).unwrap().len()).sum();
    println!("{binary} bytes from {source}");
    assert!((binary as u64) < source, "{binary} bytes from {source}");
    assert!(import(USES_SHAPES, &shapes(true), &Options::default()).module.is_some());
}

#[test]
fn locations_lead_into_the_library() {
    let library = "public int pick<let N : int>()\n{\n#line 70\n    static_assert(N > 1, \"small\");\n    return N;\n}
        public float half_of(float x)\n{\n    return x * 0.5;\n}";
    let library = write(&text("/far/away/lib.slang", library), &Options::default()).unwrap();
    let program = |value| {
        format!(
            "import lib; RWStructuredBuffer<float> x;
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {{ x[0] = {value}; }}"
        )
    };

    let error = import(&program("pick<1>()"), &library, &Options::default())
        .diagnostics
        .remove(0)
        .to_string();
    assert!(error.contains("--> lib.slang:70:") && error.contains("main.slang:2:"), "{error}");

    let options = Options::default().with_debug_info(true);
    let module = import(&program("half_of(x[1])"), &library, &options).module.unwrap();
    let words = &module.entry_points[0].spirv;
    const OP_LINE: u32 = 4 << 16 | 8;
    assert!(words.windows(3).any(|instruction| instruction[0] == OP_LINE && instruction[2] == 75));
    assert!(bytemuck::cast_slice::<_, u8>(words).windows(9).any(|bytes| bytes == b"lib.slang"));
}

fn error_of(library: &[u8]) -> String {
    let compilation = import(USES_SHAPES, library, &Options::default());
    assert!(compilation.module.is_none());
    let [error] = &compilation.diagnostics[..] else { panic!("{:?}", compilation.diagnostics) };
    assert_eq!(error.code, "E0214", "{error}");
    error.message.clone()
}

#[test]
fn a_damaged_file_is_one_error() {
    let (bytes, mut random) = (shapes(true), fastrand::Rng::with_seed(5));
    for _ in 0..100 {
        assert!(error_of(&bytes[..random.usize(..bytes.len())]).contains("cut short"));
    }
    for _ in 0..300 {
        let mut damaged = bytes.clone();
        let at = random.usize(..bytes.len());
        damaged[at] ^= 1 << random.u8(..8);
        // A zero may be padding, which nothing reads.
        if bytes[at] != 0 {
            error_of(&damaged);
        }
    }
    assert!(error_of(USES_SHAPES.as_bytes()).contains("not an inslang module"));
}

/// Fuzzing found these. Their checksums are right, and each has code that no source gives.
#[test]
fn a_forged_file_is_an_error() {
    for path in case_files(&stored("forged"), "inslang-module") {
        for optimization in [Optimization::None, Optimization::Full] {
            let targets = vec![Target::Spirv, Target::Wgsl, Target::Bytecode];
            let options = Options::default()
                .with_targets(targets)
                .with_optimization(optimization)
                .with_verify_ir(true);
            let compilation = compile(&Source::File(path.clone()), &options, Arc::new(Disk));
            let codes =
                Vec::from_iter(compilation.diagnostics.iter().map(|diagnostic| diagnostic.code));
            assert!(
                compilation.module.is_none() && !codes.contains(&"E0001"),
                "{path:?}: {codes:?}"
            );
        }
    }
}

#[test]
fn a_newer_file_is_refused_unless_only_optional_chunks_are_new() {
    let mut newer = shapes(false);
    newer[20] = 3;
    assert!(error_of(&newer).contains("version 3"));

    let with_chunk = |id: &[u8]| {
        let mut bytes = [&shapes(false), id, &[2, 0, 0, 0, 7, 7]].concat();
        let size = bytes.len() as u32 - 8;
        bytes[4..8].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    assert!(import(USES_SHAPES, &with_chunk(b"soon"), &Options::default()).module.is_some());
    assert!(error_of(&with_chunk(b"SOON")).contains("`SOON`"));
}

#[test]
fn an_importer_supplies_the_externs_of_a_binary_module() {
    let path = cases_folder().join("modules/linking.slang");
    let mut case = Case::read(&path).unwrap();
    let library = write(&Source::File(stored("configurable.slang")), &Options::default()).unwrap();
    case.options.modules.push(("support.configurable".into(), library.into()));
    check(&case, Optimization::Full).unwrap();
}

/// The macro gets both from one pass of the checker.
#[test]
fn one_pass_gives_the_binary_module_that_precompile_gives() {
    let mut different = Vec::new();
    for path in case_files(&cases_folder(), "slang") {
        let options = Case::read(&path).unwrap().options;
        let (source, disk) = (Source::File(path.clone()), Arc::new(Disk));
        let both = compile_and_precompile(&source, &options, disk.clone());
        if both.module.is_some() && both.binary != precompile(&source, &options, disk).binary {
            different.push(path);
        }
    }
    assert!(different.is_empty(), "{different:#?}");
}

/// `far` sees only the conformance through `IRound`, and so its code cannot name that of `near`.
#[test]
fn a_bundled_module_names_only_the_conformances_that_it_sees() {
    let shapes = "interface IShape {} interface IRound : IShape {} struct Disc : IRound { int r; }
        struct Box<T : IShape> { T inside; }";
    let near = "import shapes; extension Disc : IShape {}
        int near() { Box<Disc> box = {}; return box.inside.r; }";
    let far = "import shapes; int far() { Box<Disc> box = {}; return box.inside.r; }";
    for root in ["import near; import far;", "import far; import near;"] {
        let files = [
            ("root.slang", root),
            ("shapes.slang", shapes),
            ("near.slang", near),
            ("far.slang", far),
        ];
        let files = Overlay(files.map(|(path, text)| (path.into(), text.into())).into());
        let written =
            precompile(&Source::File("root.slang".into()), &Options::default(), Arc::new(files));
        assert_eq!(written.diagnostics, []);
    }
}
