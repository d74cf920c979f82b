//! Declarations that share a name in one scope.

use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::front::check::{Database, DeclId, Kind, ModuleId, Ty, decls, types};
use crate::front::syntax::ast::{AttributeKind, Keyword};

pub(super) fn check_redefinition(db: &mut Database, decl: DeclId) {
    let declaration = &db.decls[decl];
    if declaration.name == Name::EMPTY
        || matches!(declaration.kind, Kind::Accessor(_))
        || declaration.module == ModuleId::LIBRARY
    {
        return;
    }
    let (name, parent, module) = (declaration.name, declaration.parent, declaration.module);
    for other in db.index.declared(db.decls.declaring_scope(parent), name).to_vec() {
        let (a, b) = (&db.decls[decl], &db.decls[other]);
        let is_linked = a.has(Keyword::Extern) || b.has(Keyword::Extern);
        let is_ignored = matches!(b.kind, Kind::Error | Kind::GenericParam(_))
            || b.members.first() == Some(&decl) && b.kind != Kind::Enum;
        let is_exported_twice = a.has(Keyword::Export) && b.has(Keyword::Export);
        // A `cbuffer` shares its name only with other `cbuffer`s.
        if a.is_constant_block() != b.is_constant_block() {
            continue;
        }
        if other >= decl || b.module != module && !is_exported_twice || is_linked || is_ignored {
            continue;
        }
        let clashes = if !a.kind.is_overloadable() || !b.kind.is_overloadable() {
            !db.decls.is_declared_only(decl) && !db.decls.is_declared_only(other)
        } else if a.kind != Kind::Subscript
            && db.decls.requirement_of(decl).is_none()
            && !(a.has_body() && b.has_body())
        {
            check_redeclaration(db, decl, other);
            false
        } else {
            let is_specialized =
                |decl| db.decls.has_attribute(decl, AttributeKind::SpecializedForTarget);
            !is_specialized(decl)
                && !is_specialized(other)
                && !a.has(Keyword::Postfix)
                && !b.has(Keyword::Postfix)
                && decls::has_same_parameters(db, decl, other)
        };
        if clashes {
            let message = format!("`{}` is already defined", types::show_declaration(db, decl));
            let first = db.decls[other].span;
            db.error(Code::Redefinition, db.decls[decl].span, message)
                .related(first, "the first is here");
            return;
        }
    }
}

fn check_redeclaration(db: &mut Database, decl: DeclId, first: DeclId) {
    if !decls::has_same_parameters(db, decl, first) {
        return;
    }
    let found = db.signature(decl).result;
    let wanted = db.signature(first).result;
    let args = db.identity(decl);
    let wanted = types::subst(db, wanted, args);
    if found != wanted && found != Ty::ERROR && wanted != Ty::ERROR {
        let message = format!(
            "`{}` is already declared to return `{}`",
            types::show_declaration(db, decl),
            wanted.show(db)
        );
        let place = db.decls[first].span;
        db.error(Code::Redefinition, db.decls[decl].span, message)
            .related(place, "the first is here");
    }
}
