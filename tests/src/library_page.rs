//! Keeps `docs/library.md` the same as the doc comments in `compiler/library`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

const INTRODUCTION: &str = "# The standard library

Generated from `compiler/library` by `UPDATE=1 cargo test -p inslang-tests library_page`.

Every shader sees these names. In the signatures:

| Name | Meaning |
|---|---|
| `Floats`, `Integers`, `Numbers`, `Bools` | Any scalar, vector or matrix of such components |
| `Bits`, `Shapes` | The same, of integers or `bool`; of any scalar |
| `Words`, `HalfWords` | The same, of 32-bit or 16-bit numbers |
| `Like<T, int>` | The shape of `T`, with `int` components |
";

const NEEDING_CAPABILITIES: &str = "
## What needs a capability

Of these capabilities, wgpu has only [ray pipelines and cooperative types](ray-queries-and-meshes.md), and the
[Vulkan profile](vulkan.md#what-it-lacks) has most. A shader may mention the names under any [profile](targets.md#profiles), and it is an
error if an entry point reaches a use of one that its profile lacks.

| Capability | Names |
|---|---|
";

#[test]
fn page_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = fs::read_dir(root.join("compiler/library")).unwrap();
    let mut files: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    files.sort();

    let (mut page, mut needs) = (INTRODUCTION.to_owned(), Needs::new());
    for file in files {
        let items = items(&fs::read_to_string(&file).unwrap(), &mut needs);
        let title = file.file_stem().unwrap().to_str().unwrap().replace('_', " ");
        if !items.is_empty() {
            write!(page, "\n## {}{}\n\n", title[..1].to_uppercase(), &title[1..]).unwrap();
            page += "| Declaration | Meaning |\n|---|---|\n";
        }
        for Item { signatures, doc, .. } in items {
            let row = [format!("`{}`", signatures.join("`<br>`")), doc];
            writeln!(page, "| {} |", row.map(|cell| cell.replace('|', "\\|")).join(" | ")).unwrap();
        }
    }
    page += NEEDING_CAPABILITIES;
    for (capability, names) in needs {
        let names: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
        writeln!(page, "| {} | {} |", capability.replace('_', " "), names.join(", ")).unwrap();
    }

    let path = root.join("docs/library.md");
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let is_current = fs::read_to_string(path).is_ok_and(|text| text.lines().eq(page.lines()));
    assert!(is_current, "docs/library.md is stale; run this test with UPDATE=1");
}

/// The names that need each capability.
type Needs = BTreeMap<String, BTreeSet<String>>;

/// A declaration with the overloads that follow it.
struct Item {
    name: String,
    signatures: Vec<String>,
    doc: String,
}

/// The library gives each declaration's signature one line, and indents members by four spaces.
fn items(text: &str, needs: &mut Needs) -> Vec<Item> {
    let (mut items, mut doc) = (Vec::<Item>::new(), Vec::new());
    let mut owner: Option<String> = None;
    let mut capability = None;
    for line in text.lines() {
        let (indent, line) = (line.len() - line.trim_start().len(), line.trim());
        if let Some(comment) = line.strip_prefix("///") {
            doc.push(comment.trim());
            continue;
        }
        if let Some((_, rest)) = line.split_once("[__requires(\"")
            && !line.starts_with("//")
        {
            capability = rest.split('"').next();
        }
        let signature = signature(line);
        if signature.is_empty() || line.starts_with(['/', '}']) || indent > 4 * owner.iter().len() {
            continue;
        }
        let (mut name, doc) = (declared_name(&signature), std::mem::take(&mut doc).join(" "));
        let mut shown = signature.clone();
        if indent == 0 {
            let has_members = ["namespace ", "struct ", "interface ", "extension"]
                .iter()
                .any(|keyword| signature.starts_with(keyword));
            owner = if has_members { Some(name.clone()) } else { None };
        } else if let Some(owner) = &owner {
            shown = signature.replacen(&name, &format!("{owner}.{name}"), 1);
            name = format!("{owner}.{name}");
        }
        for set in [
            "Floats",
            "Integers",
            "Numbers",
            "Bools",
            "Bits",
            "Shapes",
            "Words",
            "HalfWords",
            "Like",
        ] {
            shown = shown.replace(&format!("__{set}"), set);
        }

        let capability = capability.take();
        if let Some(capability) = capability {
            // A texture's methods are declared in bases whose names are internal.
            let public = name.split('.').filter(|part| !part.starts_with("__"));
            let name = public.collect::<Vec<_>>().join(".");
            if !name.is_empty() {
                needs.entry(capability.to_owned()).or_default().insert(name);
            }
        }
        if !doc.is_empty() {
            items.push(Item { name, signatures: vec![shown], doc });
        } else if let Some(last) = items.last_mut()
            && capability.is_none()
            && !line.starts_with("[__supplied]")
            && (last.name == name
                || indent > 0
                    && last.signatures[0].starts_with("interface")
                    && name.starts_with(&format!("{}.", last.name)))
        {
            last.signatures.push(shown);
        }
    }
    items
}

/// The line without its attributes and its body.
fn signature(mut line: &str) -> String {
    while line.starts_with('[') {
        line = line[line.find(']').unwrap() + 1..].trim_start();
    }
    let end = if line.starts_with("enum") { None } else { line.find(['{', ';']) };
    line[..end.unwrap_or(line.len())].trim().to_owned()
}

/// For an extension, the name of the extended type.
fn declared_name(signature: &str) -> String {
    let mut depth = 0;
    let outside_brackets = signature.chars().filter(|&c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c != '>'
    });
    let head: String = outside_brackets.take_while(|c| !"(=:{".contains(*c)).collect();
    head.split_whitespace().last().unwrap_or_default().to_owned()
}
