//! A binary module as text.

use std::fmt::Write;

use super::Checked;
use crate::front::check::{DeclId, Kind, ModuleId, Visibility, types};
use crate::front::serialize::{BinaryModule, Section};

impl Checked<'_> {
    /// The header and the declarations of a binary module; `code` is the text of its IR.
    pub fn dump(&mut self, binary: &BinaryModule, code: &str) -> String {
        let db = &self.db;
        let mut text =
            format!("module {} (Slang {})\n", db.text(binary.head.name), binary.head.version);
        let (units, items) = (binary.len(Section::Units), binary.len(Section::Items));
        let lines = if binary.has_locations() { "with" } else { "without" };
        let _ = writeln!(
            text,
            "{} bytes, {units} units, {items} items, {lines} source locations",
            binary.bytes.len()
        );
        for (_, module) in db.modules.iter().filter(|&(id, _)| id > ModuleId::ROOT) {
            let _ = writeln!(text, "bundles {}", db.text(module.name));
        }
        text.push('\n');
        let root = db.modules[ModuleId::ROOT].scope;
        declarations(self, root, 0, &mut text);
        text + "\n" + code
    }
}

fn declarations(checked: &mut Checked, scope: DeclId, depth: usize, text: &mut String) {
    for decl in checked.db.decls[scope].members.clone() {
        checked.enter(decl);
        let db = &mut checked.db;
        let (declaration, indent) = (&db.decls[decl], "    ".repeat(depth));
        let (kind, visibility) = (declaration.kind, declaration.visibility);
        for line in declaration.syntax.doc.iter().flat_map(|&doc| db.text(doc).lines()) {
            let _ = writeln!(text, "{indent}/// {line}");
        }
        let ty = match kind {
            Kind::Accessor(_) | Kind::Using => continue,
            Kind::Field | Kind::Variable(_) | Kind::Alias | Kind::Extension => {
                Some(db.type_of(decl))
            }
            _ => {
                if kind.has_signature() {
                    Some(db.signature(decl).result)
                } else {
                    None
                }
            }
        };
        let ty = ty.map(|ty| format!(": {}", ty.show(db))).unwrap_or_default();
        let public = if visibility == Visibility::Public { "public " } else { "" };
        let noun = if matches!(kind, Kind::Section(_)) { "namespace" } else { kind.noun() };
        let _ = writeln!(text, "{indent}{public}{noun} {}{ty}", types::show_declaration(db, decl));
        declarations(checked, decl, depth + 1, text);
    }
}
