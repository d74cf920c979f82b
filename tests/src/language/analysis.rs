//! `analyze`: what names mean and what types expressions have.

use std::collections::HashMap;
use std::sync::Arc;

use inslang_compiler::analysis::{Analysis, Declaration, DeclarationId, DeclarationKind, Place};
use inslang_compiler::{Disk, Options, Origin, Severity, Source, analyze, precompile};
use inslang_tests::case::Case;
use inslang_tests::files::Overlay;
use inslang_tests::{case_files, cases_folder};

/// An analyzed `main.slang`. A cursor is a piece of its text, with `$` where the cursor stands.
pub struct Analyzed(pub Analysis);

impl Analyzed {
    pub fn new(text: &str) -> Self {
        Self::with_files(text, &[])
    }

    fn with_files(text: &str, files: &[(&str, &[u8])]) -> Self {
        let files = files.iter().map(|&(path, bytes)| (path.into(), bytes.into()));
        let source = Source::Text { path: "main.slang".into(), text: text.into() };
        Self(analyze(&source, &Options::default(), Arc::new(Overlay(HashMap::from_iter(files)))))
    }

    fn offset(&self, cursor: &str) -> usize {
        let start = self.0.files[0].text.find(&cursor.replace('$', "")).expect(cursor);
        start + cursor.find('$').unwrap()
    }

    fn id_at(&self, cursor: &str) -> DeclarationId {
        let file = self.0.file("main.slang").unwrap();
        self.0.declaration_at(file, self.offset(cursor)).unwrap_or_else(|| self.lacks(cursor))
    }

    pub fn at(&self, cursor: &str) -> &Declaration {
        &self.0[self.id_at(cursor)]
    }

    pub fn type_at(&self, cursor: &str) -> &str {
        let file = self.0.file("main.slang").unwrap();
        &self.0.expression_at(file, self.offset(cursor)).unwrap_or_else(|| self.lacks(cursor)).ty
    }

    fn lacks(&self, cursor: &str) -> ! {
        panic!("nothing is known at `{cursor}` in:\n{}", self.0.files[0].text)
    }

    fn text(&self, place: &Place) -> &str {
        &self.0[place.file].text[place.range.clone()]
    }

    pub fn errors(&self) -> Vec<String> {
        let errors = self.0.diagnostics.iter().filter(|error| error.severity == Severity::Error);
        errors.map(ToString::to_string).collect()
    }
}

const SCENE: &str = r#"
interface IShape { float area(); }
namespace geo {
    /// A round one.
    struct Disc : IShape {
        float radius; ///< In metres.
        __init(float r) { radius = r; }
        __init(int r) { radius = r; }
        float area() { return radius * radius; }
        property float width { get { return 2 * radius; } set(w) { radius = w / 2; } }
    }
}
namespace geo { enum Side { Left, Right = 4 } }
static const int SLOT = 3;
[vk::binding(SLOT)] RWStructuredBuffer<float> output;
cbuffer Frame { float time; }
float twice(float x);
float twice(float x) { return 2 * x; }
int twice(int x) { return 2 * x; }
[Differentiable] float square(float x) { return x * x; }
float total<T : IShape, let N : int>(T shapes[N], out int count) { count = N; return shapes[0].area(); }
void unreached(float3 v) {
    /// The disc.
    let disc = geo.Disc(1);
    int x = twice(2);
    { float x = disc.width; output[0] = x + time; }
    let side = geo::Side.Right;
    let slope = fwd_diff(square)(diffPair(1.0, 1.0));
    let scaled = (float k) => saturate(v.xy * k * x);
}
"#;

#[test]
fn each_name_leads_to_its_declaration() {
    use DeclarationKind::*;
    let scene = Analyzed::new(SCENE);
    assert_eq!(scene.errors(), [""; 0]);
    for (cursor, declared, kind, signature) in [
        ("Disc : $IShape", "interface $IShape", Interface, "interface IShape"),
        ("= $geo.Disc", "namespace $geo", Namespace, "namespace geo"),
        ("$geo { enum", "namespace $geo", Namespace, "namespace geo"),
        ("geo.$Disc(1)", "struct $Disc", Struct, "struct Disc : IShape"),
        ("return $radius", "float $radius", Field, "float radius"),
        ("disc.$width", "float $width", Property, "property float width"),
        ("= $w / 2", "set($w)", Local, "float w"),
        ("Side.$Right", "$Right = 4", EnumCase, "Side.Right = 4"),
        ("binding($SLOT)", "int $SLOT", Constant, "static const int SLOT = 3"),
        ("$output[0]", "> $output", ShaderParameter, "RWStructuredBuffer<float> output"),
        ("+ $time", "float $time", Field, "float time"),
        ("$twice(2)", "int $twice", Function, "int twice(int x)"),
        ("fwd_diff($square)", "float $square", Function, "float square(float x)"),
        ("($T shapes", "<$T :", GenericParameter, "T"),
        ("count = $N", "let $N", GenericParameter, "let N : int"),
        ("$count = N", "int $count", Parameter, "out int count"),
        ("[0].$area", "{ float $area", Function, "float area()"),
        ("= $x + time", "float $x = disc", Local, "float x"),
        ("k * $x", "int $x = twice", Local, "int x"),
        ("* $k", "(float $k)", Local, "float k"),
    ] {
        let declaration = scene.at(cursor);
        let start = declaration.place.as_ref().unwrap().range.start;
        assert_eq!(start, scene.offset(declared), "{cursor}");
        assert_eq!((declaration.kind, &*declaration.signature), (kind, signature), "{cursor}");
    }
    assert_eq!(
        scene.at("$total").signature,
        "float total<T, let N : int>(T[N] shapes, out int count) where T : IShape"
    );
    assert_eq!(scene.type_at("v.$xy"), "float2");
    assert_eq!(scene.type_at("($v.xy"), "float3");
    assert_eq!(scene.type_at("$disc.width"), "Disc");
    assert_eq!(scene.type_at("$twice(2)"), "int");
}

#[test]
fn a_declaration_has_its_doc_its_parent_and_its_relatives() {
    let scene = Analyzed::new(SCENE);
    assert_eq!(scene.at("struct $Disc").doc.as_deref(), Some("A round one."));
    assert_eq!(scene.at("return $radius").doc.as_deref(), Some("In metres."));
    assert_eq!(scene.at("$disc.width").doc.as_deref(), Some("The disc."));
    for (child, parent) in [
        ("float $radius", "struct $Disc"),
        ("enum $Side", "namespace $geo"),
        ("float $time", "cbuffer $Frame"),
        ("float $x = disc", "void $unreached"),
        ("int $count", "float $total"),
    ] {
        assert_eq!(scene.at(child).parent, Some(scene.id_at(parent)), "{child}");
    }
    assert_eq!(scene.at("$area() { return").requirements, [scene.id_at("{ float $area")]);
    assert_eq!(scene.at("$twice(float x);").definition, Some(scene.id_at("$twice(float x) {")));
    assert_eq!(scene.0.uses_of(scene.id_at("float $radius")).count(), 6);

    let calls = Vec::from_iter(scene.0.uses_of(scene.id_at("$__init(int")));
    assert_eq!(calls.len(), 1);
    assert_eq!(calls[0].place.range.start, scene.offset("geo.$Disc(1)"));
}

#[test]
fn names_lead_into_the_library_other_files_and_binary_modules() {
    let packed = "\n/// Halves it.\npublic float halve(float x) { return x / 2; }";
    let packed = Source::Text { path: "packed.slang".into(), text: packed.into() };
    let packed = precompile(&packed, &Options::default(), Arc::new(Disk)).binary.unwrap();
    let main = Analyzed::with_files(
        "import plain; import packed;\nfloat f() { return saturate(halve(ONE)); }",
        &[("plain.slang", b"static const float ONE = 1;"), ("packed.inslang-module", &packed)],
    );
    assert_eq!(main.errors(), [""; 0]);
    for (cursor, path, origin, start) in [
        ("import $plain", "plain.slang", Origin::File, 0),
        ("$ONE", "plain.slang", Origin::File, 19),
        ("$halve", "packed.slang", Origin::Module, 29),
    ] {
        let place = main.at(cursor).place.as_ref().unwrap();
        let file = &main.0[place.file];
        assert_eq!((file.path.to_str().unwrap(), file.origin), (path, origin));
        assert_eq!(place.range.start, start);
    }
    assert_eq!(main.at("$halve").doc.as_deref(), Some("Halves it."));
    assert_eq!(main.at("$halve").parent, Some(main.id_at("import $packed")));

    let saturate = main.at("$saturate");
    let place = saturate.place.as_ref().unwrap();
    assert_eq!((main.0[place.file].origin, main.text(place)), (Origin::Library, "saturate"));
    assert!(saturate.doc.is_some());
}

#[test]
fn an_error_leaves_the_rest_of_the_record() {
    for first_line in ["import gone;", "#include \"gone.h\"", "#if 1", "int a = unknown;"] {
        let main = Analyzed::new(&format!("{first_line}\nfloat f(float2 v) {{ return v.x; }}"));
        assert_eq!(main.errors().len(), 1, "{first_line}");
        assert_eq!(main.at("$v.x").signature, "float2 v");
    }
    let main = Analyzed::new("void f(int a) {} void f(float a) {} void g() { f(1, 2); }");
    assert!(main.0.uses.last().unwrap().is_guess);
}

/// A use that is missing or wrong leaves a name that no longer resolves.
#[test]
fn renaming_every_declaration_keeps_each_case_valid() {
    let mut failures = Vec::new();
    for path in case_files(&cases_folder(), "slang") {
        let case = Case::read(&path).unwrap();
        let analyzed = |text: &str| {
            let source = Source::Text { path: path.clone(), text: text.into() };
            Analyzed(analyze(&source, &case.options, Arc::new(Disk)))
        };
        let before = analyzed(&case.text);
        // Macros, options and other files hold names that the record cannot change.
        let options = &case.options;
        let has_other_text = case.text.contains("#define")
            || case.text.contains("-specialize")
            || !options.entry_points.is_empty()
            || !options.instances.is_empty()
            || before
                .0
                .files
                .iter()
                .any(|file| matches!(file.origin, Origin::File | Origin::Option));
        if has_other_text || !before.errors().is_empty() {
            assert!(before.0.diagnostics.iter().all(|error| error.code != "E0001"), "{path:?}");
            continue;
        }
        let errors = analyzed(&renamed(&before)).errors();
        failures.extend(errors.first().map(|error| format!("{}: {error}", path.display())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The root's text, with a prefix on each name that it declares and on the uses of those.
fn renamed(analyzed: &Analyzed) -> String {
    let analysis = &analyzed.0;
    let is_in_root = |place: &Place| analysis[place.file].origin == Origin::Root;
    let is_own = |declaration: &Declaration| declaration.place.as_ref().is_some_and(is_in_root);
    let mut starts = Vec::new();
    for (id, declaration) in analysis.declarations().filter(|(_, declared)| is_own(declared)) {
        let (name, place) = (&declaration.name, declaration.place.as_ref().unwrap());
        let is_fixed = name.is_empty()
            || name.starts_with("__")
            || name.starts_with("operator")
            || declaration.requirements.iter().any(|&met| !is_own(&analysis[met]))
            || analyzed.text(place) != name;
        if !is_fixed {
            starts.push(place.range.start);
            starts.extend(analysis.uses_of(id).map(|used| used.place.range.start));
        }
    }
    starts.sort();
    let mut text = analysis.files[0].text.clone();
    for &start in starts.iter().rev() {
        text.insert_str(start, "my_");
    }
    text
}

#[test]
fn overloads_that_look_alike_get_one_note() {
    let Analyzed(analysis) = Analyzed::new("int f() { return max(1, 2, 3); }");
    assert_eq!(
        analysis.diagnostics[0].notes,
        ["candidate `max<T>(T, T)`: it takes 2 arguments, not 3"]
    );
}
