//! What is known inside one body: its locals, and where jumps lead.

use super::BodyContext;
use super::exprs::{Expansion, Scratch};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Map, Name, Set};
use crate::front::check::record::NamedLocal;
use crate::front::check::{DeclId, ExprId, Frozen, Label, LocalId, Ty};

#[derive(Default)]
pub(super) struct Frame {
    /// What each name means now. It is `None` where a local type or a `static` hides a variable.
    names: Map<Name, Option<LocalId>>,
    /// The names that the open blocks declare, in order.
    declared: Vec<Binding>,
    block_start: usize,

    /// The type that `return` gives. In a lambda it is unknown until the first `return`.
    pub result: Option<Ty>,
    pub returns_place: bool,
    pub throws: Option<Ty>,
    /// The `this` of a constructor.
    pub constructed: Option<LocalId>,
    pub(super) targets: Vec<Target>,
    pub(super) continued: Set<Label>,
    pub(super) lambdas: Vec<OpenLambda>,

    pub runtime_input: Option<DeclId>,
    pub callees: Vec<DeclId>,
    pub slots: Map<ExprId, u32>,
    pub has_opened_locals: bool,
    pub has_zero_divisor: bool,
    pub converted_places: Vec<ExprId>,
    pub expansion: Option<Expansion>,
    pub scratch: Scratch,
    /// The call that a `try` stands before.
    pub tried: Option<Span>,
}

struct Binding {
    name: Name,
    span: Span,
    /// What the name meant before, and means again after the block.
    hidden: Option<LocalId>,
    /// Whether it is the variable of a `for` that has ended, which a declaration may replace.
    is_leaked: bool,
}

/// A lambda whose body is being checked.
pub(super) struct OpenLambda {
    /// Locals are numbered in order, so all before this one are outside the lambda.
    pub first_local: LocalId,
    pub captures: Vec<LocalId>,
}

/// A statement that a jump or an error can lead to.
pub(super) enum Target {
    Loop(Label, Option<Name>),
    Switch(Label, Option<Name>),
    /// The handlers of a `do … catch`, with the type that each takes.
    Catch(Vec<(Label, Option<Ty>)>),
    /// No jump may leave a `defer`.
    Defer,
}

impl Frame {
    fn local(&self, name: Name) -> Option<LocalId> {
        if self.declared.is_empty() { None } else { *self.names.get(&name)? }
    }

    pub fn has_local(&self, name: Name) -> bool {
        self.local(name).is_some()
    }

    pub fn local_names(&self) -> Vec<Name> {
        self.declared.iter().rev().map(|binding| binding.name).collect()
    }

    pub fn visible_locals(&self) -> Vec<LocalId> {
        self.declared.iter().filter_map(|binding| self.local(binding.name)).collect()
    }

    pub fn is_captured(&self, local: LocalId) -> bool {
        self.lambdas.last().is_some_and(|lambda| local < lambda.first_local)
    }
}

impl BodyContext<'_, '_> {
    pub(super) fn use_local(&mut self, name: Name) -> Option<LocalId> {
        let local = self.frame.local(name)?;
        for OpenLambda { first_local, captures } in &mut self.frame.lambdas {
            if local < *first_local && !captures.contains(&local) {
                captures.push(local);
            }
        }
        Some(local)
    }

    pub(super) fn declare_local(
        &mut self,
        name: Name,
        span: Span,
        ty: Ty,
        frozen: Option<Frozen>,
    ) -> LocalId {
        let local = self.new_local(name, span, ty, frozen);
        self.bind_name(name, span, Some(local));
        if let Some(record) = &mut self.db.record
            && !self.db.scope.is_witness
        {
            record.locals.push(NamedLocal { local, scope: self.db.scope.decl });
        }
        local
    }

    pub(super) fn bind_name(&mut self, name: Name, span: Span, local: Option<LocalId>) {
        let frame = &mut self.frame;
        let hidden = frame.names.insert(name, local).flatten();
        let earlier = hidden
            .and_then(|_| {
                frame.declared[frame.block_start..]
                    .iter()
                    .find(|other| other.name == name && !other.is_leaked)
            })
            .map(|other| other.span);
        frame.declared.push(Binding { name, span, hidden, is_leaked: false });
        if let Some(earlier) = earlier
            && name != Name::EMPTY
            && !self.db.scope.is_witness
        {
            self.db
                .error(
                    Code::Redefinition,
                    span,
                    format!("`{}` is already declared in this block", self.db.text(name)),
                )
                .related(earlier, "the first is here");
        }
    }

    /// In HLSL, the variables of a `for` stay in the block around it, unless that declares their names.
    pub(super) fn in_block_of_for<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        if !self.db.modules[self.db.module()].is_hlsl {
            return self.in_block(check);
        }
        let (result, leaked) = self.in_block(|cx| {
            let (result, frame) = (check(cx), &cx.frame);
            let own = frame.declared[frame.block_start..].iter();
            (result, Vec::from_iter(own.map(|own| (own.name, own.span, frame.local(own.name)))))
        });
        let frame = &mut self.frame;
        for (name, span, local) in leaked {
            let mut others = frame.declared[frame.block_start..].iter();
            if local.is_some() && !others.any(|other| other.name == name && !other.is_leaked) {
                let hidden = frame.names.insert(name, local).flatten();
                frame.declared.push(Binding { name, span, hidden, is_leaked: true });
            }
        }
        result
    }

    pub(super) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, start) = (self.db.scope.decl, self.frame.declared.len());
        let outer = std::mem::replace(&mut self.frame.block_start, start);
        let result = check(self);
        let frame = &mut self.frame;
        for Binding { name, hidden, .. } in frame.declared.drain(start..).rev() {
            frame.names.insert(name, hidden);
        }
        (frame.block_start, self.db.scope.decl) = (outer, scope);
        result
    }
}
