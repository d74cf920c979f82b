//! Sends the language cases through `shader!`, and compares the code with that of their files.
//!
//! The real macro reads the tokens, but inside an `#ifdef` that is off, so that rustc has no
//! generated items to check. A program prints the text that the macro made of them, and the
//! compiler then gets that text and the file with the same options.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inslang::compiler::{Disk, Optimization, Options, Source, compile, precompile};

use super::outside::{Crate, errors};

/// The modules that each case becomes: as it is, in the body of a wrapper, and in the call of one.
const FORMS: [(&str, &str, &str); 3] = [
    ("plain", "gpu::shader! { mod plain {", "} }"),
    ("body", "macro_rules! wrap { () => { gpu::shader! { mod body {", "} } } } wrap!();"),
    ("call", "forward! { call", "}"),
];

const FORWARD: &str = "macro_rules! forward {
    ($name:ident $($body:tt)*) => { gpu::shader! { mod $name { $($body)* } } }
}";

struct Case {
    path: PathBuf,
    text: String,
}

impl Case {
    fn expects_error(&self) -> bool {
        let mut expectations = self.text.split("//~").skip(1);
        expectations.any(|rest| rest.trim_start_matches(['^', '?', ' ']).starts_with('E'))
    }

    /// Its text, for a module whose first line it starts on.
    fn guarded(&self) -> String {
        format!("\n#ifdef INLINE_CASE\n#line 1 {:?}\n{}\n#endif\n", self.path, self.text)
    }

    /// Its warnings, its SPIR-V, and its binary module, which also has the functions that nothing calls.
    fn code(&self, text: &str) -> impl PartialEq + use<> {
        let mut options = Options::default()
            .with_defines(vec![("INLINE_CASE".into(), String::new())])
            .with_include_dirs(vec![cases_folder().join("support")])
            .with_optimization(Optimization::None)
            .with_strip_locations(true);
        for define in self.text.lines().filter_map(|line| line.strip_prefix("//@ define ")) {
            let (name, value) = define.split_once('=').unwrap_or((define, ""));
            options.defines.push((name.into(), value.into()));
        }
        let source = Source::Text { path: self.path.clone(), text: text.into() };
        let program = compile(&source, &options, Arc::new(Disk));
        let messages = Vec::from_iter(program.diagnostics.into_iter().map(|found| found.message));
        let entries = program.module.into_iter().flat_map(|module| module.entry_points);
        let library = precompile(&source, &options, Arc::new(Disk));
        (messages, Vec::from_iter(entries.map(|entry| entry.spirv)), library.binary)
    }
}

fn cases_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")
}

fn find_cases(folder: &Path, cases: &mut Vec<Case>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() && !path.ends_with("support") {
            find_cases(&path, cases);
        } else if path.extension().is_some_and(|extension| extension == "slang") {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            cases.push(Case { path, text });
        }
    }
}

/// Leaves out the cases with a spelling that rustc refuses before any macro sees it.
fn those_that_rustc_reads<'a>(user: &Crate, cases: &'a [Case]) -> Vec<&'a Case> {
    let mut kept = Vec::from_iter(cases.iter().enumerate());
    for (index, case) in &kept {
        user.write(&format!("tokens{index}.rs"), &format!("ignore! {{\n{}\n}}", case.text));
    }
    loop {
        let modules =
            String::from_iter(kept.iter().map(|(index, _)| format!("mod tokens{index};")));
        let ignore = "macro_rules! ignore { ($($token:tt)*) => {} }";
        user.write("main.rs", &format!("#![allow(warnings)] {ignore} {modules} fn main() {{}}"));
        let output = user.build("metadata");
        if output.status.success() {
            return kept.into_iter().map(|(_, case)| case).collect();
        }
        let (errors, before) = (errors(&output), kept.len());
        kept.retain(|(index, case)| {
            let is_refused = errors.contains(&format!("--> tokens{index}.rs:"));
            if is_refused {
                println!("rustc cannot read {}", case.path.display());
            }
            !is_refused
        });
        assert!(kept.len() < before, "{errors}");
    }
}

#[test]
fn every_case_means_the_same_inline_and_wrapped() {
    let (user, mut all) = (Crate::new("inline-cases"), Vec::new());
    find_cases(&cases_folder(), &mut all);
    all.retain(|case| !case.expects_error());
    let cases = those_that_rustc_reads(&user, &all);
    assert!(cases.len() > 100 && cases.len() * 10 > all.len() * 9, "only {} cases", cases.len());

    let (mut modules, mut prints) = (String::new(), String::new());
    for (index, case) in cases.iter().enumerate() {
        for (form, before, after) in FORMS {
            let export = format!("pub static TEXT: Option<&str> = {form}::__RECIPE.text;");
            user.write(
                &format!("{form}{index}.rs"),
                &format!("{before}{}{after} {export}", case.guarded()),
            );
            _ = write!(modules, "mod {form}{index};");
            _ = write!(prints, "{form}{index}::TEXT,");
        }
    }
    let main =
        format!("fn main() {{ for text in [{prints}] {{ print!(\"{{}}\\0\", text.unwrap()) }} }}");
    user.write("main.rs", &format!("#![allow(warnings)]\n{FORWARD}\n{modules}\n{main}"));
    let built = user.build("link");
    assert!(built.status.success(), "{}", errors(&built));

    let printed = String::from_utf8(user.run(&[]).stdout).unwrap();
    let texts = Vec::from_iter(printed.split_terminator('\0'));
    assert_eq!(texts.len(), cases.len() * FORMS.len());
    let mut failures = Vec::new();
    for (case, texts) in cases.iter().zip(texts.chunks(FORMS.len())) {
        let expected = case.code(&case.guarded());
        // The first line only says where the module stands, and texts that agree are compiled once.
        let mut compared = Vec::new();
        for (text, (form, ..)) in texts.iter().zip(FORMS) {
            let words = Vec::from_iter(text.lines().skip(1).map(str::trim));
            if !compared.contains(&words) && case.code(text) != expected {
                failures.push(format!("{} ({form})", case.path.display()));
            }
            compared.push(words);
        }
    }
    assert!(failures.is_empty(), "these differ from their files:\n{}", failures.join("\n"));
}
