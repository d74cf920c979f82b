//! A binary module as text.

use std::fmt::Write;

use crate::front::check::{Checker, DeclId, Kind, ModuleId, Visibility};
use crate::front::serialize::{BinaryModule, Section};

/// The header and the declarations; `code` is the text of the IR.
pub(super) fn dump(checker: &mut Checker, binary: &BinaryModule, code: &str) -> String {
    let mut text =
        format!("module {} (Slang {})\n", checker.text(binary.head.name), binary.head.version);
    let (units, items) = (binary.len(Section::Units), binary.len(Section::Items));
    let lines = if binary.has_locations() { "with" } else { "without" };
    let _ = writeln!(
        text,
        "{} bytes, {units} units, {items} items, {lines} source locations",
        binary.bytes.len()
    );
    for (_, module) in checker.modules.iter().filter(|it| it.0 > ModuleId::ROOT) {
        let _ = writeln!(text, "bundles {}", checker.text(module.name));
    }
    text.push('\n');
    declarations(checker, checker.modules[ModuleId::ROOT].scope, 0, &mut text);
    text + "\n" + code
}

fn declarations(checker: &mut Checker, scope: DeclId, depth: usize, text: &mut String) {
    for decl in checker.decls[scope].members.clone() {
        checker.enter(decl);
        let (it, indent) = (&checker.decls[decl], "    ".repeat(depth));
        let (kind, visibility) = (it.kind, it.visibility);
        for line in it.syntax.doc.iter().flat_map(|&doc| checker.text(doc).lines()) {
            let _ = writeln!(text, "{indent}/// {line}");
        }
        let ty = match kind {
            Kind::Accessor(_) | Kind::Using => continue,
            Kind::Field | Kind::Variable(_) | Kind::Alias | Kind::Extension => {
                Some(checker.type_of(decl))
            }
            _ => kind.has_signature().then(|| checker.signature(decl).result),
        };
        let ty = ty.map(|ty| format!(": {}", checker.show(ty))).unwrap_or_default();
        let public = if visibility == Visibility::Public { "public " } else { "" };
        let noun = if matches!(kind, Kind::Section(_)) { "namespace" } else { kind.noun() };
        let _ = writeln!(text, "{indent}{public}{noun} {}{ty}", checker.show_declaration(decl));
        declarations(checker, decl, depth + 1, text);
    }
}
