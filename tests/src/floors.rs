//! The compiler's floors hold: no import runs upward, and the parts of a floor form no cycle. Nor do
//! the modules of the runtime, the macro or the language server.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use inslang_tests::case_files;

/// From the ground up.
const FLOORS: [&str; 7] = ["base", "ir", "front", "middle", "interface", "back", "api"];

type ModulePath = Vec<String>;

fn sources() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../compiler/src")
}

fn module_of(file: &Path) -> ModulePath {
    module_below(&sources(), file)
}

fn module_below(root: &Path, file: &Path) -> ModulePath {
    let relative = file.strip_prefix(root).unwrap().with_extension("");
    let names = relative.iter().map(|name| name.to_str().unwrap().to_owned());
    names.filter(|name| name != "mod" && name != "lib").collect()
}

/// Names, `::` and single characters, without comments and without the unit tests at the end.
fn tokens(text: &str) -> Vec<&str> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut tokens = Vec::new();
    for line in code.lines() {
        let mut rest = line.split("//").next().unwrap().trim_start();
        while let Some(first) = rest.chars().next() {
            let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
            let len = match rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()) {
                0 if rest.starts_with("::") => 2,
                0 => first.len_utf8(),
                len => len,
            };
            tokens.push(&rest[..len]);
            rest = rest[len..].trim_start();
        }
    }
    tokens
}

/// Adds each path of the use tree that `tokens` starts with, and gives the tokens after it.
fn read_tree<'t>(
    mut tokens: &'t [&'t str],
    mut path: ModulePath,
    paths: &mut Vec<ModulePath>,
) -> &'t [&'t str] {
    loop {
        match tokens[0] {
            "{" => {
                while tokens[0] != "}" && tokens[1] != "}" {
                    tokens = read_tree(&tokens[1..], path.clone(), paths);
                    while !matches!(tokens[0], "," | "}") {
                        tokens = &tokens[1..];
                    }
                }
                return &tokens[if tokens[0] == "}" { 1 } else { 2 }..];
            }
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            name => path.push(name.to_owned()),
        }
        if tokens.get(1) != Some(&"::") {
            paths.push(path);
            return &tokens[1..];
        }
        tokens = &tokens[2..];
    }
}

/// Every path in a file that starts with `crate` or `super`, from the crate's root.
fn mentioned_paths(text: &str, module: &ModulePath) -> Vec<ModulePath> {
    let (tokens, mut paths) = (tokens(text), Vec::new());
    let mut rest = &tokens[..];
    while let [first, second, ..] = *rest {
        rest = match (first, second) {
            // A visibility, as in `pub(in crate::front)`, imports nothing.
            ("in", "crate") => &rest[2..],
            ("crate" | "super", "::") => read_tree(rest, module.clone(), &mut paths),
            _ => &rest[1..],
        };
    }
    paths
}

/// Each file of a crate with each path that it mentions.
fn imports(root: &Path) -> Vec<(ModulePath, ModulePath)> {
    let mut imports = Vec::new();
    for file in case_files(root, "rs") {
        let module = module_below(root, &file);
        let paths = mentioned_paths(&std::fs::read_to_string(&file).unwrap(), &module);
        imports.extend(paths.into_iter().map(|path| (module.clone(), path)));
    }
    imports
}

/// What the crate's root re-exports counts as the top floor.
fn floor_of(path: &ModulePath) -> usize {
    let floor = path.first().and_then(|name| FLOORS.iter().position(|floor| floor == name));
    floor.unwrap_or(FLOORS.len() - 1)
}

/// A folder or a file directly inside a floor.
fn part_of(path: &ModulePath) -> Option<String> {
    let part = path.get(..2)?.join("/");
    let location = sources().join(&part);
    (location.is_dir() || location.with_extension("rs").is_file()).then_some(part)
}

fn find_cycle(graph: &BTreeMap<String, BTreeSet<String>>, trail: &mut Vec<String>) -> bool {
    for next in graph.get(trail.last().unwrap()).into_iter().flatten() {
        let is_cycle = trail.contains(next);
        trail.push(next.clone());
        if is_cycle || find_cycle(graph, trail) {
            return true;
        }
        trail.pop();
    }
    false
}

fn assert_no_cycle(graph: &BTreeMap<String, BTreeSet<String>>) {
    for start in graph.keys() {
        let mut trail = vec![start.clone()];
        assert!(!find_cycle(graph, &mut trail), "{}", trail.join(" -> "));
    }
}

/// The path of each type that the text gives an inherent `impl`.
fn extended_types(text: &str) -> Vec<&str> {
    let mut types = Vec::new();
    for header in text.lines().filter_map(|line| line.strip_prefix("impl")) {
        let mut depth = 0;
        let is_past_parameters = |c| {
            depth += i32::from(c == '<') - i32::from(c == '>');
            depth == 0 && c == ' '
        };
        if let Some((_, ty)) = header.split_once(is_past_parameters)
            && !ty.contains(" for ")
        {
            types.extend(ty.split([' ', '<']).next());
        }
    }
    types
}

/// The types of other floors that a module's text gives an inherent `impl`.
fn foreign_impls<'t>(text: &'t str, module: &ModulePath) -> Vec<&'t str> {
    let mut imports = mentioned_paths(text, module);
    imports.retain(|path| floor_of(path) != floor_of(module));
    let is_foreign = |ty: &str| {
        let first = ty.split("::").next().unwrap();
        if first == "crate" {
            return imports.iter().any(|path| ty == format!("crate::{}", path.join("::")));
        }
        imports.iter().any(|path| path.iter().rfind(|name| *name != "self").unwrap() == first)
    };
    extended_types(text).into_iter().filter(|ty| is_foreign(ty)).collect()
}

#[test]
fn impls_on_the_types_of_other_floors_are_found() {
    let text = [
        "use crate::ir::{self, Module, Ty}; use crate::back::Writer;",
        "impl Module {}",
        "impl<'a, T: Into<Ty>> ir::Builder<'a> {}",
        "impl crate::base::Scalar {}",
        "impl Writer {}",
        "impl From<Writer> for Ty {}",
    ];
    let module = ["back", "wgsl"].map(String::from).to_vec();
    let text = text.join("\n");
    assert_eq!(foreign_impls(&text, &module), ["Module", "ir::Builder", "crate::base::Scalar"]);
}

/// A lower floor could call such a method without any import that shows the dependency.
#[test]
fn no_floor_adds_methods_to_the_types_of_another() {
    for file in case_files(&sources(), "rs") {
        let text = std::fs::read_to_string(&file).unwrap();
        let types = foreign_impls(&text, &module_of(&file));
        assert!(types.is_empty(), "{} adds methods to {types:?}", file.display());
    }
}

#[test]
fn paths_are_read_from_every_form_of_import() {
    let text = "use crate::{base::{A, B as C}, ir,}; // crate::back
                pub(in crate::api) fn f() { super::super::lower::g(crate::D) }";
    let module = ["front", "check", "names"].map(String::from).to_vec();
    let paths: Vec<_> = mentioned_paths(text, &module).iter().map(|path| path.join("::")).collect();
    assert_eq!(paths, ["base::A", "base::B", "ir", "front::lower::g", "D"]);
}

#[test]
fn no_import_runs_upward() {
    let imports = imports(&sources());
    assert!(imports.len() > 1000);
    for (module, path) in imports {
        assert!(module.is_empty() || FLOORS.contains(&&*module[0]), "{module:?} is on no floor");
        assert!(floor_of(&path) <= floor_of(&module), "{module:?} imports {path:?}");
    }
}

#[test]
fn the_parts_of_a_floor_form_no_cycle() {
    let mut graph = BTreeMap::<String, BTreeSet<String>>::new();
    for (module, path) in imports(&sources()) {
        if let (Some(from), Some(to)) = (part_of(&module), part_of(&path))
            && from != to
            && module[0] == path[0]
        {
            graph.entry(from).or_default().insert(to);
        }
    }
    assert!(graph["front/lower"].contains("front/check"));
    assert_no_cycle(&graph);
}

#[test]
fn the_modules_of_the_runtime_the_macro_and_the_server_form_no_cycle() {
    for (folder, user, used) in [
        ("runtime", "cpu", "gpu"),
        ("macros", "generate", "model"),
        ("server", "features", "workspace"),
    ] {
        let root = sources().join("../..").join(folder).join("src");
        let mut graph = BTreeMap::<String, BTreeSet<String>>::new();
        for (module, path) in imports(&root) {
            let (Some(from), Some(to)) = (module.first(), path.first()) else { continue };
            // A macro names its own crate as its users see it, and is itself named from the root.
            if from == to || (folder, from.as_str()) == ("runtime", "macros") || to == "shader" {
                continue;
            }
            // A name that the crate's root passes on would hide which module it is from.
            let is_module = root.join(to).is_dir() || root.join(to).with_extension("rs").is_file();
            assert!(is_module, "{module:?} imports {path:?} from the root of {folder}");
            graph.entry(from.clone()).or_default().insert(to.clone());
        }
        assert!(graph[user].contains(used));
        assert_no_cycle(&graph);
    }
}

/// Slang's meaning does not depend on a target, so these parts have no reason to name one.
#[test]
fn the_front_half_names_no_target() {
    for part in ["front/syntax", "front/check", "front/lower", "front/serialize", "middle", "ir"] {
        let files = case_files(&sources().join(part), "rs");
        assert!(!files.is_empty(), "{part} has moved");
        for file in files {
            let text = std::fs::read_to_string(&file).unwrap().to_lowercase();
            for target in ["wgpu", "naga", "webgpu"] {
                assert!(!text.contains(target), "{} names {target}", file.display());
            }
        }
    }
}
