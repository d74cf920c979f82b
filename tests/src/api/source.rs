//! From Rust's tokens, or from a file, to Slang.

use super::{Result, ctx};

inslang::shader! {
    #[file = "shaders/blur.slang"]
    #[define(TAPS = (2 + 3), EXTRA)]
    mod blur;

    #[include_dir = "shaders/include"]
    mod spelling {
        //! Everything that rustc cuts up differently.
        #include <weights.slangh>
        #define SQUARE(x) ((x) * (x))
        #define PAIR (1 + 1)
        #define JOIN(a, b) a # # b
        #define LONG(x) (x +
                         100)
        RWStructuredBuffer<float> numbers;

        /// Writes one number for each spelling.
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {
            int a = -3, ab = 8;
            numbers[0] = 1.f + .5 + 2. + 25.e-2f + 1.e1 + 0x10u;
            numbers[1] = (2.xxx + 1.0.xxx).z;
            numbers[2] = a<-1 ? SQUARE(3) : 0;
            numbers[3] = PAIR * WEIGHT + JOIN(a, b) + LONG(0);
            #if WEIGHT > 2 && defined(PAIR)
            numbers[4] = a - -1;
            #else
            numbers[4] = missing;
            #endif
            numbers[5] = __LINE__;
        }
    }
}
const LINE_AFTER: u32 = line!();

macro_rules! filler {
    ($visibility:vis $name:ident, $ty:ty, $value:expr) => {
        inslang::shader! {
            $visibility mod $name {
                RWStructuredBuffer<$ty> cell;
                [shader("compute")] [numthreads(1, 1, 1)]
                void run() { cell[0] = $value * 2; }
            }
        }
    };
}
filler!(pub(super) sum, int, 1 + 2);

#[test]
fn numbers_operators_and_directives_survive_as_tokens() -> Result {
    let numbers = ctx().buffer_zeroed(6)?;
    spelling::run::pipeline(ctx())?
        .dispatch_groups(&spelling::Bindings { numbers: &numbers }, [1; 3])?;
    assert_eq!(numbers.read()?, [29.75, 3.0, 9.0, 114.0, -2.0, (LINE_AFTER - 4) as f32]);
    Ok(())
}

#[test]
fn a_file_with_an_include_and_defines() -> Result {
    let taps = ctx().buffer_zeroed(1)?;
    blur::main::pipeline(ctx())?.dispatch_groups(&blur::Bindings { taps: &taps }, [1; 3])?;
    assert_eq!(taps.read()?, [16]);
    Ok(())
}

#[test]
fn fragments_of_another_macro_keep_their_precedence() -> Result {
    let cell = ctx().buffer_zeroed(1)?;
    sum::run::pipeline(ctx())?.dispatch_groups(&sum::Bindings { cell: &cell }, [1; 3])?;
    assert_eq!(cell.read()?, [6]);
    Ok(())
}

#[test]
fn a_module_can_stand_in_a_function_and_reuse_generated_names() {
    inslang::shader! {
        mod local {
            struct Bindings { float Default; }
            struct Result { Bindings inner; }
            RWStructuredBuffer<Result> results;
            [shader("compute")] [numthreads(1, 1, 1)]
            void run() { results[0].inner.Default = 1; }
        }
    }
    let results = ctx().buffer(&[local::Result::default()]).unwrap();
    let bindings = local::ModuleBindings { results: &results };
    local::run::pipeline(ctx()).unwrap().dispatch_groups(&bindings, [1; 3]).unwrap();
    assert_eq!(results.read().unwrap()[0].inner, local::Bindings::new(1.0));
}

/// What the compiler says about a file with these bytes.
fn diagnostics_of(name: &str, bytes: &[u8]) -> Vec<String> {
    use inslang::compiler::{Disk, Source, compile};
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, bytes).unwrap();
    let compilation = compile(&Source::File(path), &Default::default(), std::sync::Arc::new(Disk));
    compilation.diagnostics.iter().map(ToString::to_string).collect()
}

#[test]
fn only_comments_may_hold_bytes_that_are_not_utf8() {
    let harmless = b"// \xa9 Studio\n/* caf\xe9 */\n/// \xb5m\nint x;\n#if 0\nna\xefve\n#endif\n";
    assert_eq!(diagnostics_of("comments.slang", harmless), [""; 0]);
    for (bytes, place) in [
        (&b"int x;\nint caf\xe9;"[..], ":2:8"),
        (b"void f() { printf(\"caf\xe9\"); }", ":1:19"),
        (b"static const int C = '\xe9';", ":1:22"),
        (b"// \x95\\\nint x;", ":1:4"),
    ] {
        let found = diagnostics_of("damaged.slang", bytes);
        assert_eq!(found.len(), 1, "{found:?}");
        assert!(found[0].contains("not valid UTF-8") && found[0].contains(place), "{found:?}");
    }
}
