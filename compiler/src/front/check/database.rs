//! The tables that all parts of the checker share, and the scope in which a query runs.

use std::mem;
use std::rc::Rc;

use super::differential::Differentials;
use super::generics::{Conformances, Obligation};
use super::record::Record;
use super::{
    Body, DeclId, DeclRef, Decls, Expr, ExprId, Local, LocalId, Module, ModuleId, Ty, Types, decls,
    names,
};
use crate::base::diagnostic::{Code, Report};
use crate::base::session::Session;
use crate::base::source::{SourceId, Span};
use crate::base::{Arena, Map, Name, limits};

/// What is known of the program so far. It holds nothing of a body that is being checked.
pub(crate) struct Database<'s> {
    pub(super) session: &'s mut Session,
    pub(super) types: Types,
    pub(super) decls: Decls,
    pub(super) modules: Arena<ModuleId, Module>,
    pub(super) modules_by_source: Map<SourceId, ModuleId>,
    /// Set where the result is a binary module, whose `extern`s stay open for its importers.
    pub(super) is_precompiling: bool,

    /// Only an analysis has one.
    pub(super) record: Option<Box<Record>>,

    // The checked trees of all bodies.
    pub(super) exprs: Arena<ExprId, Expr>,
    pub(super) locals: Arena<LocalId, Local>,
    /// For each opened type, the variable that it was opened from.
    pub(super) opened_variables: Map<u32, LocalId>,

    // The memos that are not on one declaration.
    pub(super) index: names::Index,
    pub(super) conformances: Conformances,
    pub(super) differentials: Differentials,
    pub(super) default_arguments: Map<(DeclId, u32), Rc<Body>>,
    /// The values of the instances of recursive constants.
    pub(super) unfolded: Map<DeclRef, Ty>,

    // The work that is left for validation.
    /// Constraints on written types, checked last because they may mention those very types.
    pub(super) obligations: Vec<Obligation>,
    /// The types that bodies declare.
    pub(super) local_decls: Vec<DeclId>,

    pub(super) scope: Scope,
    /// How deep queries and initializer lists nest.
    pub(super) depth: u32,
    /// Counts answers given from a query that was still running; no cache may keep those.
    pub(super) provisional: u32,
    /// The parts that initializers have filled in by themselves, in units of one array element.
    pub(super) filled: usize,
    next_label: u32,
}

/// Where the running query stands: this decides which names it sees and which constraints hold.
pub(crate) struct Scope {
    pub(super) decl: DeclId,
    /// The `where A == B` in force, as rewrites from left to right.
    pub(super) equalities: Vec<(Ty, Ty)>,
    /// The optional constraints that an enclosing `if (T is I)` has tested.
    pub(super) assumed: Vec<(Ty, Ty)>,
    /// Set for lowering, where every optional constraint has a witness, if only an absent one.
    pub(super) assumes_all: bool,
    /// Set in a function that meets a requirement, which must not find the requirement's default.
    pub(super) is_witness: bool,
    /// Set while a constructor is tried as an implicit conversion.
    pub(super) is_converting: bool,
    /// Collects the errors of an attempt that may be given up.
    muted: Option<Vec<Report>>,
}

impl Scope {
    pub(super) fn new(decl: DeclId) -> Self {
        Self {
            decl,
            equalities: Vec::new(),
            assumed: Vec::new(),
            assumes_all: false,
            is_witness: false,
            is_converting: false,
            muted: None,
        }
    }
}

impl<'s> Database<'s> {
    pub fn new(session: &'s mut Session) -> Self {
        let mut db = Self {
            record: if session.is_analyzing { Some(Box::default()) } else { None },
            session,
            types: Types::default(),
            decls: Decls::default(),
            modules: Arena::default(),
            modules_by_source: Map::default(),
            is_precompiling: false,
            exprs: Arena::with_capacity(1024),
            locals: Arena::with_capacity(128),
            opened_variables: Map::default(),
            index: names::Index::default(),
            conformances: Conformances::default(),
            differentials: Differentials::default(),
            default_arguments: Map::default(),
            unfolded: Map::default(),
            obligations: Vec::new(),
            local_decls: Vec::new(),
            scope: Scope::new(DeclId::ROOT),
            depth: 0,
            provisional: 0,
            filled: 0,
            next_label: 0,
        };
        decls::declare_roots(&mut db);
        db
    }

    /// Runs a query in the scope of a declaration, away from whatever is being checked.
    pub fn within<T>(&mut self, decl: DeclId, query: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.scope, Scope::new(decl));
        self.depth += 1;
        let result = query(self);
        self.depth -= 1;
        self.scope = outer;
        result
    }

    /// Whether queries nest too deeply to start one on `decl`, which is then reported.
    pub fn is_too_deep(&mut self, decl: DeclId) -> bool {
        if self.depth < limits::DEPENDENCY_DEPTH
            && self.session.stack_in_use() < limits::DEPENDENCY_STACK_BYTES
        {
            return false;
        }
        let message = format!("`{}` depends on too long a chain of definitions", self.name(decl));
        self.session.report(Code::LimitExceeded, self.decls[decl].span, message);
        true
    }

    /// The module of the current scope.
    pub fn module(&self) -> ModuleId {
        self.decls[self.scope.decl].module
    }

    /// Whether the current scope is this declaration, or lies inside it.
    pub fn is_inside(&self, decl: DeclId) -> bool {
        self.decls.ancestors(self.scope.decl).any(|scope| scope == decl)
    }

    /// Gives the errors of `attempt` back instead of reporting them.
    pub fn attempt<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> (T, Vec<Report>) {
        let outer = self.mute();
        let result = attempt(self);
        (result, self.unmute(outer))
    }

    /// Collects the errors of this scope, until the result is given to [`Self::unmute`].
    pub fn mute(&mut self) -> Option<Vec<Report>> {
        self.scope.muted.replace(Vec::new())
    }

    pub fn unmute(&mut self, outer: Option<Vec<Report>>) -> Vec<Report> {
        let mut reports = mem::replace(&mut self.scope.muted, outer).expect("the scope is muted");
        reports.retain(|report| !report.code.is_warning());
        reports
    }

    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Report {
        match &mut self.scope.muted {
            Some(reports) => reports.push_mut(Report::new(code, span, message.into())),
            None => self.session.report(code, span, message),
        }
    }

    /// Reports a warning, unless it is about the library, which users cannot change.
    pub fn warn(&mut self, code: Code, span: Span, message: impl Into<String>) {
        if self.module() != ModuleId::LIBRARY {
            self.error(code, span, message);
        }
    }

    pub fn text(&self, name: Name) -> &str {
        &self.session.names[name]
    }

    pub fn name(&self, decl: DeclId) -> &str {
        self.text(self.decls[decl].name)
    }

    #[inline(always)]
    pub fn ty(&self, value: ExprId) -> Ty {
        self.exprs[value].ty
    }

    /// A new number for a loop, a handler or an opened interface value.
    pub fn fresh_label(&mut self) -> u32 {
        self.next_label += 1;
        self.next_label
    }
}
