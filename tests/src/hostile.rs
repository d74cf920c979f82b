//! Files as people save them, and input that is too large or endless.

use std::sync::Arc;

use inslang_compiler::{Compilation, Optimization, Options, Source, Target, compile};

use inslang_tests::files::Files;

/// Compiles the first of the files.
fn compile_files<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Compilation {
    let all = files.iter().map(|(path, bytes)| (path.to_string(), bytes.as_ref().to_vec()));
    compile(&Source::File(files[0].0.into()), &Options::default(), Arc::new(Files(all.collect())))
}

#[track_caller]
fn assert_one_error(compilation: Compilation, code: &str, text: &str) {
    let printed: Vec<_> = compilation.diagnostics.iter().map(ToString::to_string).collect();
    let is_expected =
        |message: &String| message.starts_with(&format!("error[{code}]")) && message.contains(text);
    assert!(matches!(&printed[..], [only] if is_expected(only)), "{:.2000}", printed.join("\n"));
}

fn kernel(body: &str) -> String {
    format!(
        "RWStructuredBuffer<int> x;\n[shader(\"compute\")] [numthreads(1, 1, 1)]\nvoid main() {{\n{body}\n}}\n"
    )
}

fn spirv(compilation: Compilation) -> Vec<u32> {
    assert_eq!(compilation.diagnostics, []);
    compilation.module.unwrap().entry_points.remove(0).spirv
}

#[test]
fn line_endings_and_marks_change_nothing() {
    let text = kernel("#define SUM(a, b) a + \\\n b // naïve 世界\n\tx[0] = SUM(1, 2);");
    let plain = spirv(compile_files(&[("a.slang", &text)]));
    let variants = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.trim_end().to_owned(),
    ];
    for variant in variants {
        assert_eq!(spirv(compile_files(&[("a.slang", &variant)])), plain, "{variant:?}");
    }
}

#[test]
fn columns_count_characters() {
    let compilation =
        compile_files(&[("a.slang", "\u{feff}/* é世 */\tint 1;\r\n\r\n/* 世 */ int 2;\r\n")]);
    let printed: Vec<_> = compilation.diagnostics.iter().map(ToString::to_string).collect();
    let first = "error[E0100]: expected a name, found `1`\n --> a.slang:1:14\n  |\n\
                 1 | /* é世 */    int 1;\n  |                  ^";
    assert_eq!(printed[0], first);
    assert!(printed[1].contains("a.slang:3:13"), "{}", printed[1]);
}

#[test]
fn a_long_line_is_shown_around_the_error() {
    let compilation = compile_files(&[("a.slang", format!("/*{}*/ int 1;", "世".repeat(5000)))]);
    let printed = compilation.diagnostics[0].to_string();
    assert!(printed.contains("a.slang:1:5010") && printed.contains("世*/ int 1;"), "{printed}");
    assert!(printed.len() < 1000, "{printed}");
}

#[test]
fn other_encodings_are_named() {
    let utf16: Vec<u8> = "\u{feff}int x;".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_one_error(compile_files(&[("a.slang", &utf16)]), "E0106", "UTF-16");
    assert_one_error(compile_files(&[("a.slang", &utf16[2..])]), "E0106", "UTF-16");
}

#[test]
fn unfinished_text_is_one_error() {
    for (text, message) in [
        ("int x; /* open", "`*/`"),
        (&kernel("f(\"open); }"), "closing `\"`"),
        ("#define F(x) x\nint y = F(1;", "`)`"),
    ] {
        let code = if text.starts_with('#') { "E0103" } else { "E0100" };
        assert_one_error(compile_files(&[("a.slang", text)]), code, message);
    }
}

#[test]
fn deep_nesting_is_an_error() {
    let nest = |open: &str, core: &str, close: &str| {
        [&open.repeat(50_000), core, &close.repeat(50_000)].concat()
    };
    let bodies = [
        format!("x[0] = {};", nest("(", "1", ")")),
        format!("x[0] = {};", nest("1 + ", "1", "")),
        format!("x[0] = {};", nest("- ", "1", "")),
        format!("x[0] = {};", nest("x[", "0", "]")),
        format!("x[0] = {};", nest("", "1", ".x")),
        format!("x[0] = {};", nest("true ? 1 : ", "1", "")),
        format!("int y{};", nest("[1]", "", "")),
        nest("{", "", "}"),
        nest("if (true) {} else ", ";", ""),
    ];
    let files = [
        nest("namespace n {", "", "}"),
        nest("struct S {", "", "}"),
        nest("Optional<", "int", ">") + " x;",
    ];
    for text in bodies.iter().map(|body| kernel(body)).chain(files) {
        assert_one_error(compile_files(&[("a.slang", text)]), "E0003", "levels deep");
    }
}

#[test]
fn nesting_below_the_limit_compiles() {
    let sum = format!("x[0] = {}1;", "x[1] + ".repeat(2000));
    let blocks = format!("{}x[0] = 1;{}", "{".repeat(2000), "}".repeat(2000));
    for body in [sum, blocks] {
        assert!(!spirv(compile_files(&[("a.slang", kernel(&body))])).is_empty());
    }
}

#[test]
fn endless_expansion_is_an_error() {
    let doubling: String = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1)).collect();
    let growing = |body| {
        format!("#define G(x) {body}\n#define F(x) G(x)\n{}a{}", "F(".repeat(40), ")".repeat(40))
    };
    for text in [format!("#define M0\n{doubling}M40"), growing("x x"), growing("x ## x")] {
        assert_one_error(compile_files(&[("a.slang", text)]), "E0003", "tokens");
    }
    let calls = format!("#define F(x) x\n{}1{}", "F(".repeat(300), ")".repeat(300));
    assert_one_error(compile_files(&[("a.slang", calls)]), "E0003", "nested");
    assert_one_error(
        compile_files(&[("a.slang", "#include \"a.slang\"\n")]),
        "E0003",
        "includes itself",
    );
}

/// `count` lines, in which `@` is a number and `$` the next one.
fn chain(count: usize, line: &str) -> String {
    let numbered = |n: usize| line.replace('@', &n.to_string()).replace('$', &(n + 1).to_string());
    (0..count).map(|n| numbered(n) + "\n").collect()
}

#[test]
fn endless_code_and_data_are_errors() {
    let each = "[ForceUnroll] for (int i = 0; i < 1000000000; i++) x[i] = i;";
    let deep = format!("static const int c@ = c${};", " + 0".repeat(1500));
    let doubling = "struct S0 { int a; }".to_owned() + &chain(40, "struct S$ { S@ a; S@ b; }");
    for (declarations, body, code, text) in [
        ("", "int a[2000000000]; a[x[0]] = 1;", "E0003", "over the limit"),
        ("", each, "E0500", "4096 iterations"),
        ("int f<let N : int>() { return f<N + 1>(); }", "x[0] = f<1>();", "E0003", "new instances"),
        (
            "int f<let N : int>() { return f<2 * N>() + f<2 * N + 1>(); }",
            "x[0] = f<1>();",
            "E0003",
            "new instances",
        ),
        (&doubling, "S40 s; x[0] = sizeof(S40);", "E0003", "too large"),
        (&(chain(600, "struct S@ { S$ a; }") + "struct S600 {}"), "", "E0003", "hold each other"),
        (&(chain(5000, "struct S@ : S$ {}") + "struct S5000 {}"), "", "E0003", "too long a chain"),
        (
            &("interface I0 {}".to_owned() + &chain(300, "interface I$ : I@ {}")),
            "",
            "E0003",
            "inherits from",
        ),
        (
            &(chain(17_000, "void f@() { f$(); }") + "void f17000() {}"),
            "f0();",
            "E0003",
            "calls are nested",
        ),
    ] {
        assert_one_error(compile_files(&[("a.slang", kernel(body) + declarations)]), code, text);
    }
    // How many fit in the stack depends on the build.
    let text = kernel("int a[c0];") + &chain(100, &deep) + "static const int c100 = 1;";
    let errors = compile_files(&[("a.slang", text)]).diagnostics;
    assert!(errors.iter().all(|error| error.message.contains("too long a chain")), "{errors:?}");
}

#[test]
fn a_matrix_order_lasts_through_a_long_chain_of_aliases() {
    let through = |count: usize, order: &str| {
        let text = format!("typedef {order} int2x3 A0;\n")
            + &chain(count, "typedef A@ A$;")
            + &format!("StructuredBuffer<A{count}> m;\n")
            + &kernel("x[0] = m[1][1][2];");
        spirv(compile_files(&[("a.slang", text)]))
    };
    assert_eq!(through(20_000, "row_major"), through(0, "row_major"));
    assert_ne!(through(0, "row_major"), through(0, "column_major"));
}

#[test]
fn what_doubles_in_the_front_end_is_an_error() {
    let aliases = "struct P<A, B> {} typealias T0<A> = P<A, A>;".to_owned()
        + &chain(40, "typealias T$<A> = T@<T@<A>>;");
    let defaults = "struct S0 { int a = 1; }".to_owned() + &chain(40, "struct S$ { S@ a; S@ b; }");
    let defers = "defer { for (;;) {".repeat(30) + &chain(30, "if (x[0] > @) break; } }");
    for (declarations, body, text) in [
        (&*aliases, "T40<int> t;", "grows too large"),
        (&defaults, "S40 s = {};", "grows too large"),
        ("", &chain(3, "int a@[1000000] = { x[0] };"), "grows too large"),
        ("", &defers, "`defer`"),
    ] {
        assert_one_error(compile_files(&[("a.slang", kernel(body) + declarations)]), "E0003", text);
    }
}

#[test]
fn a_constant_that_doubles_is_not_spelled_out() {
    let text = kernel(&format!("x[0] = c21{};", "[x[1]]".repeat(21)))
        + "typealias T0 = int; static const T0 c0 = 1;"
        + &chain(21, "typealias T$ = T@[2]; static const T$ c$ = { c@, c@ };");
    let options = Options::default().with_targets(vec![Target::Wgsl]);
    let source = Source::Text { path: "a.slang".into(), text };
    let module = compile(&source, &options, Arc::new(Files(Default::default()))).module.unwrap();
    let wgsl = &module.entry_points[0].wgsl;
    assert!(wgsl.len() < 20_000, "{}", wgsl.len());
    naga::front::wgsl::parse_str(wgsl).unwrap();
}

#[test]
fn bits_cannot_become_void() {
    let text = kernel("take(reinterpret<void>(x[0])); take(reinterpret<void>(x[1]));")
        + "void take<T>(T value) { x[1] = 1; }";
    let options = Options::default().with_optimization(Optimization::None);
    let source = Source::Text { path: "a.slang".into(), text };
    let errors = compile(&source, &options, Arc::new(Files(Default::default()))).diagnostics;
    assert_eq!(errors[0].code, "E0611");
}

#[test]
fn a_huge_file_is_an_error() {
    assert_one_error(compile_files(&[("a.slang", vec![b' '; 17 << 20])]), "E0003", "16 MiB");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let compilation = compile_files(&[("a.slang", "int 1;\n".repeat(50_000))]);
    assert_eq!(compilation.diagnostics.len(), 200);
    assert!(compilation.diagnostics[199].to_string().contains("not shown"));
}
