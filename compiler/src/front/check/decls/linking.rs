//! `extern` declarations, and the `export`s that supply them.

use super::{DeclId, Kind};
use crate::front::check::{Checker, DeclRef, Ty, Type};
use crate::front::syntax::ast::Keyword;

impl Checker<'_> {
    pub fn is_extern(&self, decl: DeclId) -> bool {
        self.decls[decl].has(Keyword::Extern)
    }

    /// The `export` that an `extern` type or variable stands for; anything else is itself.
    pub fn supplier(&self, decl: DeclId) -> DeclId {
        let it = &self.decls[decl];
        if it.kind == Kind::Function || !it.has(Keyword::Extern) {
            return decl;
        }
        let namesakes = self.filed(self.filing_scope(it.parent), it.name).iter().copied();
        // A binary module must not depend on its importers.
        let mut exports =
            namesakes.filter(|&other| !self.is_precompiling || self.is_imported(other));
        exports.find(|&other| self.decls[other].has(Keyword::Export)).unwrap_or(decl)
    }

    /// Whether an `extern` type or constant is known by its declaration alone: nothing supplies it,
    /// or an importer still may.
    pub(in crate::front::check) fn is_open(&self, decl: DeclId) -> bool {
        let it = &self.decls[decl];
        it.has(Keyword::Extern)
            && it.param_count() == 0
            && match it.kind {
                Kind::Struct => self.is_declared_only(decl),
                Kind::Alias => self.is_precompiling,
                Kind::Variable(_) => self.is_precompiling || !it.has_initializer(),
                _ => false,
            }
    }

    /// The type or value that an open declaration has in the whole program.
    pub fn linked_term(&mut self, decl: DeclId) -> Ty {
        let target: DeclRef = self.own_reference(self.supplier(decl));
        let value = match self.decls[target.decl].kind {
            kind if kind.is_type() => return self.type_of_reference(target),
            _ if self.is_open(target.decl) => None,
            _ => self.constant_value(target.decl),
        };
        value.unwrap_or_else(|| self.types.intern(Type::Member(target)))
    }
}
