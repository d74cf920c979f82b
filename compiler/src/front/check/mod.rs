//! Names, types and the meaning of bodies.
//!
//! No order of phases suits Slang, whose types hold expressions, so everything is a memoized query
//! on a declaration: its type, signature, bases, constraints, value or body. A mistake gives
//! [`Ty::ERROR`], which absorbs further errors.

mod bodies;
mod decls;
mod differential;
mod exprs;
mod generics;
mod link;
mod names;
mod parts;
mod tree;
mod types;
mod validate;

pub(crate) use decls::*;
pub(crate) use generics::{Constraint, Table, TableId, Witness};
pub(crate) use link::Places;
pub(crate) use parts::Parts;
pub(crate) use tree::*;
pub(crate) use types::*;
pub(crate) use validate::Entry;

use std::mem;

use crate::base::diagnostic::{Code, Report};
use crate::base::session::{ModuleFile, Session};
use crate::base::source::Span;
use crate::base::{Arena, Name, limits};

pub(crate) struct Checker<'s> {
    pub session: &'s mut Session,
    pub types: Types,
    pub decls: Arena<DeclId, Decl>,
    pub exprs: Arena<ExprId, Expr>,
    pub locals: Arena<LocalId, Local>,
    pub modules: Arena<ModuleId, Module>,
    pub conformances: generics::Conformances,
    pub differentials: differential::Differentials,
    /// Set where the result is a binary module, whose `extern`s stay open for its importers.
    pub is_precompiling: bool,
    index: names::Index,
    /// Constraints on written types, checked last because they may mention those very types.
    obligations: Vec<generics::Obligation>,
    cx: Context,
    depth: u32,
    /// Counts answers given from a query that was still running; no cache may keep those.
    provisional: u32,
    /// Numbers loops, handlers and opened interface values.
    next_label: u32,
    /// The parts that initializers have filled in by themselves, in units of one array element.
    filled: usize,
}

/// Where the code that is being checked stands.
pub(crate) struct Context {
    scope: DeclId,
    frame: bodies::Frame,
    /// Collects the errors of an attempt that may be given up.
    muted: Option<Vec<Report>>,
    /// The `where A == B` in force, as rewrites from left to right.
    equalities: Vec<(Ty, Ty)>,
    /// Optional constraints that an enclosing `if (T is I)` has tested.
    assumed: Vec<(Ty, Ty)>,
    assumes_all: bool,
}

impl Context {
    fn new(scope: DeclId) -> Self {
        Self {
            scope,
            frame: bodies::Frame::default(),
            muted: None,
            equalities: Vec::new(),
            assumed: Vec::new(),
            assumes_all: false,
        }
    }
}

impl<'s> Checker<'s> {
    pub fn new(session: &'s mut Session) -> Self {
        let mut checker = Self {
            session,
            types: Types::default(),
            decls: Arena::default(),
            exprs: Arena::default(),
            locals: Arena::default(),
            modules: Arena::default(),
            conformances: Default::default(),
            differentials: Default::default(),
            is_precompiling: false,
            index: Default::default(),
            obligations: Vec::new(),
            cx: Context::new(DeclId::ROOT),
            depth: 0,
            provisional: 0,
            next_label: 0,
            filled: 0,
        };
        checker.declare_roots();
        checker
    }

    /// Checks a module and all that it imports.
    pub fn check_program(&mut self, root: ModuleFile) -> Option<()> {
        self.load_module(root, Span::NONE)?;
        for source in self.session.options.linked.clone() {
            let file = self.session.load_source(&source, crate::base::source::Origin::File)?;
            let linked = self.load_module(file, Span::NONE)?;
            self.add_import(linked, ModuleId::ROOT, false);
        }
        self.cx.scope = self.modules[ModuleId::ROOT].scope;
        self.validate();
        Some(())
    }

    /// Runs a query in the scope of a declaration, away from whatever is being checked.
    fn within<T>(&mut self, scope: DeclId, query: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.cx, Context::new(scope));
        self.depth += 1;
        let result = query(self);
        self.depth -= 1;
        self.cx = outer;
        result
    }

    /// Whether queries nest too deeply to start one on `decl`, which is then reported.
    fn is_too_deep(&mut self, decl: DeclId) -> bool {
        if self.depth < limits::DEPENDENCY_DEPTH
            && self.session.stack_in_use() < limits::DEPENDENCY_STACK_BYTES
        {
            return false;
        }
        let message = format!("`{}` depends on too long a chain of definitions", self.name(decl));
        self.session.report(Code::LimitExceeded, self.decls[decl].span, message);
        true
    }

    /// Makes later questions about types be answered as inside a checked declaration.
    pub fn enter(&mut self, scope: DeclId) {
        self.cx = Context::new(scope);
        self.cx.assumes_all = true;
        self.assume_equalities();
    }

    /// Like [`Self::enter`], until the result is given to [`Self::go_back`].
    pub fn enter_for_now(&mut self, scope: DeclId) -> Context {
        let outer = mem::replace(&mut self.cx, Context::new(scope));
        self.enter(scope);
        outer
    }

    pub fn go_back(&mut self, outer: Context) {
        self.cx = outer;
    }

    /// Gives the errors of `attempt` back instead of reporting them.
    fn attempt<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> (T, Vec<Report>) {
        let outer = self.cx.muted.replace(Vec::new());
        let result = attempt(self);
        let mut reports = mem::replace(&mut self.cx.muted, outer).unwrap_or_default();
        reports.retain(|report| !report.code.is_warning());
        (result, reports)
    }

    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Report {
        match &mut self.cx.muted {
            Some(reports) => reports.push_mut(Report {
                code,
                span,
                message: message.into(),
                related: Vec::new(),
                notes: Vec::new(),
            }),
            None => self.session.report(code, span, message),
        }
    }

    fn warn(&mut self, code: Code, span: Span, message: impl Into<String>) {
        if self.module() != ModuleId::LIBRARY {
            self.error(code, span, message);
        }
    }

    fn module(&self) -> ModuleId {
        self.decls[self.cx.scope].module
    }

    pub fn text(&self, name: Name) -> &str {
        &self.session.names[name]
    }

    pub fn name(&self, decl: DeclId) -> &str {
        self.text(self.decls[decl].name)
    }

    fn fresh_label(&mut self) -> u32 {
        self.next_label += 1;
        self.next_label
    }
}

/// "1 argument", "2 arguments".
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
