//! `extern` declarations, and the `export`s that supply them.

use super::{DeclId, Kind, modules};
use crate::front::check::{Database, DeclRef, Ty, Type, types};
use crate::front::syntax::ast::Keyword;

/// The `export` that an `extern` type or variable stands for; anything else is itself.
pub fn supplier(db: &Database, decl: DeclId) -> DeclId {
    let declaration = &db.decls[decl];
    if declaration.kind == Kind::Function || !declaration.has(Keyword::Extern) {
        return decl;
    }
    let namesakes = db
        .index
        .declared(db.decls.declaring_scope(declaration.parent), declaration.name)
        .iter()
        .copied();
    // A binary module must not depend on its importers.
    let mut exports =
        namesakes.filter(|&other| !db.is_precompiling || modules::is_imported(db, other));
    exports.find(|&other| db.decls[other].has(Keyword::Export)).unwrap_or(decl)
}

/// Whether an `extern` type or constant is known by its declaration alone: nothing supplies it,
/// or an importer still may.
pub fn is_open(db: &Database, decl: DeclId) -> bool {
    let declaration = &db.decls[decl];
    declaration.has(Keyword::Extern)
        && declaration.param_count() == 0
        && match declaration.kind {
            Kind::Struct => db.decls.is_declared_only(decl),
            Kind::Alias => db.is_precompiling,
            Kind::Variable(_) => db.is_precompiling || !declaration.has_initializer(),
            _ => false,
        }
}

/// The type or value that an open declaration has in the whole program.
pub fn linked_term(db: &mut Database, decl: DeclId) -> Ty {
    let target: DeclRef = db.own_reference(supplier(db, decl));
    let value = match db.decls[target.decl].kind {
        kind if kind.is_type() => return types::type_of_reference(db, target),
        _ if is_open(db, target.decl) => None,
        _ => db.constant_value(target.decl),
    };
    value.unwrap_or_else(|| db.types.intern(Type::Member(target)))
}
