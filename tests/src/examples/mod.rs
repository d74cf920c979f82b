//! The shaders of the examples, in other languages and in a browser.

mod browser;
mod writers;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inslang_compiler::reflect::EntryPoint;
use inslang_compiler::{Disk, Instance, Options, Profile, Source, Target, compile};

/// Every entry point of every example as WGSL, with a name such as `saxpy::run`.
fn entry_points(profile: Profile) -> Vec<(String, EntryPoint)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    let library = fs::read_to_string(root.join("library/src/lib.rs")).unwrap();
    let mut all = Vec::new();
    let folders = ["examples", "../runtime/examples"].map(|folder| root.join(folder));
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    for path in files.map(|entry| entry.unwrap().path()) {
        let (example, before) = (path.file_stem().unwrap().to_str().unwrap(), all.len());
        let main = if path.is_dir() { path.join("main.rs") } else { path.clone() };
        let (text, scratch) = (fs::read_to_string(main).unwrap(), tempfile::tempdir().unwrap());
        modules(&library, &root.join("library"), scratch.path());
        for (file, mut options) in modules(&text, &root, scratch.path()) {
            options.include_dirs.extend([scratch.path().into(), root.join("library/shaders")]);
            let options = options.with_targets(vec![Target::Wgsl]).with_profile(profile);
            let compilation = compile(&Source::File(file), &options, Arc::new(Disk));
            let messages = String::from_iter(
                compilation.diagnostics.iter().map(|diagnostic| format!("\n{diagnostic}")),
            );
            let module = compilation.module.unwrap_or_else(|| panic!("{example}:{messages}"));
            let entries = module.entry_points.into_iter();
            all.extend(
                entries.map(|entry| (format!("{example}::{}", entry.declaration.name), entry)),
            );
        }
        assert!(
            all.len() > before || !text.contains("shader!"),
            "found no entry point in `{example}`"
        );
    }
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

/// The modules of each `shader!` in Rust source. An inline one becomes a file in `scratch`.
fn modules(rust: &str, root: &Path, scratch: &Path) -> Vec<(PathBuf, Options)> {
    let mut modules = Vec::new();
    for after in rust.split("shader! {").skip(1) {
        let (mut rest, _) = split_closed(after, '{', '}');
        let (mut file, mut options) = (None, Options::default());
        while let Some(at) = rest.find(['#', '/', '{', ';']) {
            let (before, after) = (&rest[..at], &rest[at + 1..]);
            rest = match &rest[at..=at] {
                "/" => after.split_once('\n').unwrap().1,
                "#" => {
                    let (attribute, after) = split_closed(&after[1..], '[', ']');
                    match attribute.split_once(" = \"") {
                        Some(("file", path)) => file = Some(root.join(path.trim_end_matches('"'))),
                        Some(("include_dir", path)) => {
                            options.include_dirs.push(root.join(path.trim_end_matches('"')))
                        }
                        _ => apply(attribute, &mut options),
                    }
                    after
                }
                "{" => {
                    let (body, after) = split_closed(after, '{', '}');
                    let name = before.split_whitespace().last().unwrap();
                    let path = scratch.join(name).with_extension("slang");
                    fs::write(&path, String::from_iter(body.lines().map(as_slang))).unwrap();
                    options.include_dirs.push(root.to_owned());
                    modules.push((path, std::mem::take(&mut options)));
                    after
                }
                _ => {
                    modules.push((file.take().unwrap(), std::mem::take(&mut options)));
                    after
                }
            };
        }
    }
    modules
}

/// Turns a `use` into imports.
fn as_slang(line: &str) -> String {
    let Some((_, names)) = line.trim().strip_prefix("use ").and_then(|path| path.rsplit_once("::"))
    else {
        return format!("{line}\n");
    };
    names.trim_matches(['{', '}', ';']).split(',').map(|name| format!("import {name};\n")).collect()
}

/// Those options of the macro that change the code.
fn apply(attribute: &str, options: &mut Options) {
    let Some((name, list)) = attribute.strip_suffix(')').and_then(|call| call.split_once('('))
    else {
        return;
    };
    for item in items(list) {
        let (key, value) = item.split_once(" = ").unwrap_or((&item, "1"));
        match name {
            "define" => options.defines.push((key.into(), value.into())),
            "conformance" => options.conformances.push(item.replace(' ', "")),
            "types" => options.listed_types.push(item),
            // One permutation stands for all: that with every macro on.
            "permutations" if !item.starts_with("extern") => {
                options.defines.push((item, "1".into()))
            }
            "type_arguments" => options.type_arguments.push(item),
            "specialize" => {
                let (entry_point, arguments) = value.split_once('<').unwrap();
                let arguments = items(split_closed(arguments, '<', '>').0);
                options.instances.push(Instance::new(key, entry_point, arguments));
            }
            _ => {}
        }
    }
}

/// What lies between the commas that are outside angle brackets.
fn items(list: &str) -> Vec<String> {
    let mut depth = 0;
    let items = list.split(|mark| {
        depth += i32::from(mark == '<') - i32::from(mark == '>');
        mark == ',' && depth == 0
    });
    items.map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect()
}

/// What comes before and after the bracket that closes one that is already open.
fn split_closed(text: &str, open: char, close: char) -> (&str, &str) {
    let mut depth = 1;
    let is_end = |mark| {
        depth += i32::from(mark == open) - i32::from(mark == close);
        depth == 0
    };
    text.split_once(is_end).expect("the bracket is closed")
}
