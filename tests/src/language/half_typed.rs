//! Code as an editor sends it: a mistake gives one error, and the rest is still understood.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use inslang_compiler::analysis::Analysis;
use inslang_compiler::{Disk, Options, Origin, Source, analyze};
use inslang_tests::{case_files, cases_folder};

use super::analysis::Analyzed;
use super::mutation::tokens;

const WHOLE: &str = "
struct Light {
    float3 colour;
    float power(float scale) {
        return colour.x * scale;
    }
};

float sum(Light light, int count)
{
    float total = max(0.0, 1.0);
    for (int i = 0; i < count; i++) {
        if (i > 2) {
            total += light.power(i);
        }
        float2 step = float2(i, total);
        total += step.y;
    }
    return total;
}

float after(Light lamp) { return sum(lamp, 3); }
";

#[test]
fn one_mark_more_or_less_costs_one_error_and_no_other_statement() {
    for (old, new) in [
        ("Light {", "Light"),
        ("Light {", "Light { {"),
        ("scale) {", "scale)"),
        ("scale;\n    }", "scale;"),
        ("};", ";"),
        ("};", "}};"),
        ("colour;", "colour"),
        ("sum(Light", "sum Light"),
        ("int count)", "int (count)"),
        ("float sum(", "[ForceInline(]\nfloat sum("),
        ("float sum(", "[require spirv)]\nfloat sum("),
        ("float sum(", ".float sum("),
        ("    float total = max(", "#define MAX(a, b) max(a, b)\n    float total = MAX(("),
        ("count)\n{", "count)"),
        ("count)\n{", "count\n{"),
        ("count)\n{", "count))\n{"),
        ("1.0);", "1.0;"),
        ("1.0);", "1.0));"),
        ("1.0);", "1.0)"),
        ("max(", "max({"),
        ("max(", "max(}"),
        ("max(0.0, 1.0);", ";"),
        ("max(0.0, 1.0);", "light."),
        ("for (", "for "),
        ("count; i++", "count i++"),
        ("i++) {", "i++ {"),
        ("i++) {", "i++)) {"),
        ("i++) {", "i++)"),
        ("if (i > 2) {", "if i > 2) {"),
        ("if (i > 2) {", "if ((i > 2) {"),
        ("if (i > 2) {", "if (i > 2)"),
        ("if (i > 2) {", "if (i > 1) {\n        if (i > 2) {"),
        ("(i);\n        }", "(i);"),
        ("(i);\n        }", "(i);\n        }\n        }"),
        ("(i);", "(i)"),
        ("float2 step", "light.\n        float2 step"),
        ("step.y;", "step.y;\n        light."),
        ("total;\n}", "total;"),
        ("3); }", "3);"),
    ] {
        assert!(WHOLE.contains(old), "{old}");
        let text = WHOLE.replacen(old, new, 1);
        let broken = Analyzed::new(&text);
        assert_eq!(broken.errors().len(), 1, "{text}{}", broken.errors().join("\n"));
        assert_eq!(broken.at("$colour.x").signature, "float3 colour");
        assert_eq!(broken.at("light.$power").signature, "float power(float scale)");
        assert_eq!(broken.at("power($i)").signature, "int i");
        assert_eq!(broken.at("return $total").signature, "float total");
        assert_eq!(broken.type_at("$step.y"), "float2");
        assert!(broken.at("$sum(lamp").signature.starts_with("float sum(Light light"));
    }
}

#[test]
fn what_stands_before_a_dangling_dot_has_its_type() {
    for rest in [";", "\n}", "\n    return;", "\n    int next = 1;", ";\n    f(v.);"] {
        let closer = if rest.ends_with('}') { "" } else { "\n}" };
        let broken = Analyzed::new(&format!("void f(float3 v) {{\n    v.xy.{rest}{closer}"));
        assert_eq!(broken.errors().len(), 1 + rest.matches('.').count(), "{rest}");
        assert_eq!(broken.type_at("v.xy$."), "float2");
    }
}

#[test]
fn a_mistake_in_another_function_is_still_reported() {
    let text = WHOLE.replace("total;\n}", "total;").replace("(lamp, 3)", "(3, lamp)");
    assert_eq!(Analyzed::new(&text).errors().len(), 2);
}

#[derive(Default)]
struct Tally {
    tried: usize,
    /// The texts with a follow-on error.
    noisy: usize,
    declarations: usize,
    lost: usize,
}

/// Cuts the project's shaders short, and adds or removes a mark, at seeded places.
#[test]
fn most_of_a_damaged_shader_survives() {
    const MARKS: [&str; 6] = ["{", "}", "(", ")", ";", "."];
    let samples: usize = std::env::var("SAMPLES").map_or(9, |count| count.parse().unwrap());
    let root = cases_folder().join("../..");
    let mut paths = case_files(&root.join("cli/benches/shaders"), "slang");
    paths.extend(case_files(&cases_folder(), "slang").into_iter().step_by(4));
    let mut tally = Tally::default();
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let whole = analyzed(&path, &text);
        if !whole.errors().is_empty() {
            continue;
        }
        let all = tokens(&text);
        let marks =
            Vec::from_iter(all.iter().filter(|&token| MARKS[..5].contains(&&text[token.clone()])));
        for sample in 0..samples {
            let mut hasher = DefaultHasher::new();
            (path.file_name(), sample).hash(&mut hasher);
            let seed = hasher.finish() as usize;
            let anywhere = all[(seed >> 8) % all.len()].start;
            let (range, new) = match sample % 3 {
                0 => (anywhere..text.len(), ""),
                1 => (marks[(seed >> 8) % marks.len()].clone(), " "),
                _ => (anywhere..anywhere, MARKS[seed % MARKS.len()]),
            };
            let mut damaged = text.clone();
            damaged.replace_range(range.clone(), new);
            let broken = analyzed(&path, &damaged);
            let errors = broken.errors();
            assert!(errors.iter().all(|error| !error.contains("E0001")), "{damaged}\n{errors:?}");

            let end = if sample % 3 == 0 { anywhere } else { text.len() };
            let (expected, found) = (declared(&whole.0, end), declared(&broken.0, usize::MAX));
            let lost = expected.iter().filter(|name| !found.contains(name)).count();
            // A cut may rightly take away what the text before it uses.
            let is_noisy = sample % 3 != 0 && errors.len() > 1;
            if is_noisy || lost > 3 {
                let line = text[..range.start].matches('\n').count() + 1;
                let (path, shown) = (path.display(), damaged.lines().nth(line - 1).unwrap_or(""));
                println!(
                    "{path}:{line}: {lost} lost, {} errors, for `{new}`: {shown}",
                    errors.len()
                );
            }
            tally.tried += 1;
            tally.noisy += usize::from(is_noisy);
            tally.declarations += expected.len();
            tally.lost += lost;
        }
    }
    let Tally { tried, noisy, declarations, lost } = tally;
    println!("{noisy} of {tried} have several errors; {lost} of {declarations} declarations lost");
    assert!(noisy * 50 <= tried && lost * 50 <= declarations);
}

fn analyzed(path: &Path, text: &str) -> Analyzed {
    let source = Source::Text { path: path.into(), text: text.into() };
    Analyzed(analyze(&source, &Options::default(), Arc::new(Disk)))
}

/// The name and the type of each declaration in the root that ends before an offset.
fn declared(analysis: &Analysis, end: usize) -> Vec<(&str, Option<&str>)> {
    let own = analysis.declarations.iter().filter(|declaration| {
        let place = declaration.place.as_ref();
        place.is_some_and(|place| {
            analysis[place.file].origin == Origin::Root && place.range.end <= end
        })
    });
    own.map(|declaration| (&*declaration.name, declaration.ty.as_deref())).collect()
}
