//! What the checker notes for `analyze`: the meaning of each name and the type of each expression.
//!
//! A compilation has no record, and pays one test for each name and expression. Code that the
//! compiler synthesizes borrows the spans of the source, so the notes are sifted when they are read.

use super::{Database, DeclId, LocalId, ModuleId, Ty};
use crate::base::source::Span;
use crate::base::{Map, Name};
use crate::front::syntax::ast::Ident;

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Referent {
    Decl(DeclId),
    /// The nearest of several overloads, until a call chooses one.
    Guess(DeclId),
    Local(LocalId),
    Module(ModuleId),
}

/// A variable that a body declares.
pub(super) struct NamedLocal {
    pub local: LocalId,
    pub scope: DeclId,
}

/// The type of an expression, or the type that it is.
#[derive(Clone, Copy)]
pub(super) struct Typing {
    pub ty: Ty,
    pub is_type: bool,
}

/// The place at which completion was asked for.
pub(super) struct Cursor {
    pub scope: DeclId,
    pub sought: Sought,
}

/// Where the name at the cursor would be looked up.
pub(super) enum Sought {
    /// Among these locals, and then in the scopes around the cursor.
    InScope(Vec<LocalId>),
    InNamespace(DeclId),
    /// Among the static members of a type.
    OfType(Ty),
    /// Among the members of a value's type, and of the types that it points to.
    OfValue(Vec<Ty>),
}

#[derive(Default)]
pub(super) struct Record {
    pub cursor: Option<Cursor>,
    /// By the span and the name that was looked up.
    pub uses: Map<(Span, Name), Referent>,
    /// The constructor that a call runs, by the span of the type's name.
    pub constructors: Map<Span, DeclId>,
    pub typings: Map<Span, Typing>,
    pub locals: Vec<NamedLocal>,
    /// The doc comments of locals, by the span of the name.
    pub docs: Map<Span, Name>,
}

impl Record {
    pub fn note_use(&mut self, name: Ident, referent: Referent) {
        let known = self.uses.entry((name.span, name.name)).or_insert(referent);
        // Some expressions are checked again, which must not undo the choice of an overload.
        if let Referent::Guess(_) = known {
            *known = referent;
        }
    }
}

impl Database<'_> {
    /// Notes that a name means a declaration. It is inlined even at opt-level 0, where the macro
    /// runs and there is no record.
    #[inline(always)]
    pub(super) fn note_use(&mut self, name: Ident, decl: DeclId) {
        if let Some(record) = &mut self.record {
            record.note_use(name, Referent::Decl(decl));
        }
    }
}
