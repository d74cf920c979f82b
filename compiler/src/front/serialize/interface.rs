//! Cuts a module's declarations into the units that an importer loads one by one.

use std::rc::Rc;

use crate::base::{Name, Names};
use crate::front::syntax::ast::{Aggregate, AttributeKind, Decl, DeclKind, Keyword};

/// One top-level declaration, inside the namespaces that it stands in.
pub(crate) struct Unit {
    pub syntax: Rc<Decl>,
    /// The names that it declares; an extension has `.member` for each member, and `:` if it
    /// declares a conformance.
    pub keys: Vec<Name>,
    /// Whether it matters even if nothing names it.
    pub is_eager: bool,
}

pub(crate) fn units(names: &mut Names, decls: &[Rc<Decl>]) -> Vec<Unit> {
    let mut all = Vec::new();
    for decl in decls {
        let has = |keyword| decl.modifiers.has(keyword);
        let named = |all: &[Rc<Decl>]| {
            all.iter().map(|member| member.name.name).chain([decl.name.name]).collect()
        };
        let (keys, is_eager) = match &decl.kind {
            DeclKind::Module
            | DeclKind::Implementing
            | DeclKind::Import(_)
            | DeclKind::Include(_) => continue,
            DeclKind::StaticAssert(_) | DeclKind::Error => continue,
            DeclKind::Namespace(members) => {
                let around = |members| {
                    Rc::new(Decl { kind: DeclKind::Namespace(members), ..Decl::clone(decl) })
                };
                all.push(Unit {
                    syntax: around(Vec::new()),
                    keys: vec![decl.name.name],
                    is_eager: false,
                });
                all.extend(
                    units(names, members)
                        .into_iter()
                        .map(|unit| Unit { syntax: around(vec![unit.syntax]), ..unit }),
                );
                continue;
            }
            DeclKind::Extension { body, .. } => {
                let members = body
                    .members
                    .iter()
                    .flatten()
                    .map(|member| format!(".{}", &names[member.name.name]));
                let mut keys: Vec<String> = members.collect();
                if !body.bases.is_empty() {
                    keys.push(":".into());
                }
                let mut keys = keys.iter().map(|key| names.intern(key)).collect();
                ambiguous_members(names, body, &mut keys);
                (keys, false)
            }
            DeclKind::Struct(body) | DeclKind::Interface(body) => {
                let mut keys = named(&[]);
                ambiguous_members(names, body, &mut keys);
                (keys, false)
            }
            DeclKind::Enum { cases, .. } => (named(cases), false),
            // Shader parameters take binding numbers, used or not.
            DeclKind::ConstantBlock(fields) => (named(fields), true),
            DeclKind::Variable(_) => {
                (named(&[]), !has(Keyword::Static) && !has(Keyword::Groupshared))
            }
            DeclKind::Using(_) | DeclKind::GlobalTypeParam { .. } => (named(&[]), true),
            // Custom derivatives attach themselves to other functions.
            _ => (
                named(&[]),
                decl.modifiers.attributes.iter().any(|attribute| {
                    use AttributeKind::*;
                    matches!(
                        attribute.kind,
                        ForwardDerivativeOf | BackwardDerivativeOf | PrimalSubstituteOf
                    )
                }),
            ),
        };
        all.push(Unit { syntax: decl.clone(), keys, is_eager: is_eager || has(Keyword::Export) });
    }
    all
}

/// The parser asks whether any member of a name is generic or a type, before it knows whose.
fn ambiguous_members(names: &mut Names, body: &Aggregate, keys: &mut Vec<Name>) {
    for member in body.members.iter().flatten() {
        let is_type = matches!(
            member.kind,
            DeclKind::Struct(_)
                | DeclKind::Enum { .. }
                | DeclKind::Alias { .. }
                | DeclKind::AssociatedType { .. }
        );
        if is_type || !member.generics.params.is_empty() {
            keys.push(names.intern(&format!(".{}", &names[member.name.name])));
        }
        if let DeclKind::Struct(inner) = &member.kind {
            ambiguous_members(names, inner, keys);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::session::Session;
    use crate::front::syntax::parse_library;

    #[test]
    fn a_custom_derivative_is_eager_however_its_attribute_is_spelled() {
        let mut session = Session::default();
        let text =
            "[ForwardDerivativeOf(f)] void a(); [forwardderivativeof(f)] void b(); void c();";
        let file = parse_library(&mut session, "test.slang", text);
        let units = units(&mut session.names, &file.decls);
        let eager: Vec<bool> = units.iter().map(|unit| unit.is_eager).collect();
        assert_eq!(eager, [true, true, false]);
    }
}
