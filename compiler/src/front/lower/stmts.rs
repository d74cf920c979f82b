//! Statements as structured regions.

use super::emitter::{Emitter, Target};
use super::places::Place;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name, Scalar, limits};
use crate::front::check::{
    Arm, ExprId, ExprKind, Handler, Label, LocalId, Loop, Stmt, StmtKind, Ty, Type,
};
use crate::ir::{self, Case, Op, RegionId, Switch, Value};

/// A longer chain of `else if`s is flattened, since WGSL and drivers limit how deep blocks nest.
pub(super) const LONGEST_NESTED_CHAIN: usize = 8;

impl<'l> Emitter<'l, '_, '_> {
    /// A block of its own, so what it defers runs at its end.
    pub(super) fn statement(&mut self, stmt: &'l Stmt) {
        self.block(std::slice::from_ref(stmt));
    }

    fn block(&mut self, all: &'l [Stmt]) {
        let outer = self.deferred.len();
        for stmt in all {
            if self.is_ended() {
                break;
            }
            self.step(stmt);
        }
        if !self.is_ended() {
            self.run_deferred(outer);
        }
        self.deferred.truncate(outer);
    }

    fn run_deferred(&mut self, keep: usize) {
        for at in (keep..self.deferred.len()).rev() {
            let (before, counted) = (self.function.insts.len(), self.lowerer.deferred_size);
            if counted > limits::DEFERRED_INSTRUCTIONS {
                let message = "`defer` gives too much code: each way out of its block has a copy";
                let session = self.lowerer.checked.session();
                if !session.has_errors() {
                    session.report(Code::LimitExceeded, self.lowerer.span, message);
                }
                return;
            }
            self.statement(self.deferred[at]);
            self.lowerer.deferred_size = counted + 1 + self.function.insts.len() - before;
        }
    }

    fn step(&mut self, stmt: &'l Stmt) {
        if stmt.span != Span::NONE {
            self.lowerer.span = stmt.span;
        }
        match &stmt.kind {
            StmtKind::Error => {}
            &StmtKind::Expr(value) => drop(self.value(value)),
            &StmtKind::Declare(local, value) => self.declare(local, value),
            &StmtKind::InitializeOnce(target, value) => {
                let guard = self.lowerer.guard_id(target.decl);
                let args = self.lowerer.arguments(target);
                let ty = self.pointer(ir::Ty::BOOL);
                let guard = self.emit(Op::Global(guard, args), &[], ty);
                let is_done = self.load(guard);
                let (_, first_time) = self.branch(is_done);
                self.inside(first_time, |this| {
                    let (value, done) = (this.value(value), this.integer(Scalar::Bool, 1));
                    let variable = this.global(target, this.ty(value));
                    this.store(variable, value);
                    this.store(guard, done);
                });
            }
            StmtKind::Block(all) => self.block(all),
            StmtKind::If(condition, then, None) => {
                self.guarded(*condition, &mut |this| this.statement(then))
            }
            StmtKind::If(condition, then, Some(otherwise)) => {
                let (arms, last) = chain_of(stmt);
                if arms.len() > LONGEST_NESTED_CHAIN {
                    return self.flat_chain(&arms, last, Self::statement);
                }
                let condition = self.value(*condition);
                let (if_true, if_false) = self.branch(condition);
                self.inside(if_true, |this| this.statement(then));
                self.inside(if_false, |this| this.statement(otherwise));
            }
            StmtKind::Loop(repetition) => self.loop_statement(repetition),
            StmtKind::Switch(label, selector, arms) => self.switch(*label, *selector, arms),
            &StmtKind::Break(label) => self.jump(label, false),
            &StmtKind::Continue(label) => self.jump(label, true),
            &StmtKind::Return(value) => {
                let value = value.map(|result| {
                    if self.returns_place { self.address_of(result) } else { self.value(result) }
                });
                if let (Some(value), true) = (value, self.has_precise_result) {
                    self.mark_precise(value);
                }
                self.leave(if self.function.result == ir::Ty::VOID { None } else { value });
            }
            StmtKind::Discard => drop(self.emit(Op::Discard, &[], ir::Ty::VOID)),
            StmtKind::Defer(deferred) => self.deferred.push(deferred),
            &StmtKind::Throw(error, handler) => {
                let error = self.value(error);
                self.throw(error, handler);
            }
            StmtKind::Catch(body, handlers) => self.catch(body, handlers),
        }
    }

    /// Runs the first arm whose condition holds: a block of `If`s in a row, each of which leaves it.
    pub(super) fn flat_chain<A: Copy>(
        &mut self,
        arms: &[(ExprId, A)],
        otherwise: Option<A>,
        run: impl Fn(&mut Self, A),
    ) {
        let body = self.new_region();
        let chain = self.emit(Op::Block(body), &[], ir::Ty::VOID);
        self.inside(body, |this| {
            for &(condition, arm) in arms {
                this.guarded(condition, &mut |this| {
                    run(this, arm);
                    this.exit(chain);
                });
            }
            if let Some(arm) = otherwise {
                run(this, arm);
            }
        });
    }

    /// `if (a && b)` is one `If` inside another.
    fn guarded(&mut self, condition: ExprId, body: &mut dyn FnMut(&mut Self)) {
        let checked = &self.lowerer.checked;
        if let ExprKind::Conditional(first, second, otherwise) = checked.expr(condition).kind
            && let ExprKind::Int(0) = checked.expr(otherwise).kind
        {
            return self.guarded(first, &mut |this| this.guarded(second, body));
        }
        let condition = self.value(condition);
        let (then, _) = self.branch(condition);
        self.inside(then, body);
    }

    fn declare(&mut self, local: LocalId, value: Option<ExprId>) {
        self.reopen(self.lowerer.checked.local(local).ty);
        let value = value.map(|initial| self.value(initial));
        if let (Some(value), true) = (value, self.lowerer.checked.local(local).is_precise) {
            self.mark_precise(value);
        }
        let variable = self.lowerer.checked.local(local);
        let is_array = matches!(self.lowerer.checked.types()[variable.ty], Type::Array(..))
            && variable.frozen.is_none();
        match value {
            Some(value) if !is_array && !variable.outlives_region => self.bind(local, value),
            _ => {
                let address = match self.locals.get(&local) {
                    Some(&Place::Address(hoisted)) if variable.outlives_region => hoisted,
                    _ => self.declare_variable(local),
                };
                if let Some(value) = value {
                    self.store(address, value);
                }
            }
        }
    }

    fn declare_variable(&mut self, local: LocalId) -> Value {
        let variable = self.lowerer.checked.local(local);
        let (name, declared) = (variable.name, variable.ty);
        let ty = self.term(declared);
        let address = match self.lowerer.specialized_variable(name, declared, ty) {
            Some(global) => {
                let pointer = self.pointer(ty);
                self.emit(Op::Global(global, ir::List::EMPTY), &[], pointer)
            }
            None => self.variable(name, ty),
        };
        self.locals.insert(local, Place::Address(address));
        address
    }

    /// A type such as `shape.Point` can be written without anything having opened `shape` yet.
    fn reopen(&mut self, ty: Ty) {
        let checked = &self.lowerer.checked;
        if !checked.types().contents(ty).opened {
            return;
        }
        match checked.types()[ty] {
            Type::Opened(slot, _) => {
                if let Some(source) =
                    checked.opened_variable(slot).and_then(|local| self.locals.get(&local)).cloned()
                {
                    let (source, ty) = (self.read(&source), self.term(ty));
                    self.emit(Op::Open { slot }, &[source], ty);
                }
            }
            _ => {
                for part in checked.types().parts(ty) {
                    self.reopen(part);
                }
            }
        }
    }

    /// Adds a construct with one region, and fills that while jumps to the label leave it.
    fn labelled(
        &mut self,
        op: impl FnOnce(RegionId) -> Op,
        label: Label,
        is_continue: bool,
        build: impl FnOnce(&mut Self, Value),
    ) {
        let region = self.new_region();
        let construct = self.emit(op(region), &[], ir::Ty::VOID);
        self.targets.push(Target {
            label,
            is_continue,
            construct,
            deferred: self.deferred.len(),
            error: None,
        });
        self.inside(region, |this| build(this, construct));
        self.targets.pop();
    }

    fn target(&self, label: Label, is_continue: bool) -> Target {
        let target = self
            .targets
            .iter()
            .rfind(|target| target.label == label && target.is_continue == is_continue);
        *target.expect("the checker found the target of each jump")
    }

    fn jump(&mut self, label: Label, is_continue: bool) {
        let target = self.target(label, is_continue);
        self.run_deferred(target.deferred);
        self.exit(target.construct);
    }

    fn exit(&mut self, construct: Value) {
        if !self.is_ended() {
            self.emit(Op::Exit(construct), &[], ir::Ty::VOID);
        }
    }

    fn leave(&mut self, value: Option<Value>) {
        self.run_deferred(0);
        if !self.is_ended() {
            self.emit(Op::Return, value.as_slice(), ir::Ty::VOID);
        }
    }

    fn loop_statement(&mut self, looped: &'l Loop) {
        let unrolling = match (looped.unrolling, looped.max_iterations) {
            (ir::Unrolling::Forced(_), _) | (_, None) => looped.unrolling,
            (_, Some(bound)) => ir::Unrolling::Bounded(self.lowerer.constant(bound, Scalar::I64)),
        };
        self.labelled(
            |body| Op::Loop(body, unrolling),
            looped.label,
            false,
            |this, construct| {
                let test = |this: &mut Self| {
                    let Some(condition) = looped.condition else { return };
                    if this.is_ended() {
                        return;
                    }
                    let condition = this.value(condition);
                    let (_, done) = this.branch(condition);
                    this.inside(done, |this| this.exit(construct));
                };
                if looped.tests_first {
                    test(this);
                }
                if looped.is_continued {
                    this.labelled(Op::Block, looped.label, true, |this, _| {
                        this.statement(&looped.body)
                    })
                } else {
                    this.statement(&looped.body)
                }
                if let Some(step) = looped.step
                    && !this.is_ended()
                {
                    this.value(step);
                }
                if !looped.tests_first {
                    test(this);
                }
            },
        );
    }

    fn switch(&mut self, label: Label, selector: ExprId, arms: &'l [Arm]) {
        let scalar = self
            .lowerer
            .checked
            .integer_scalar(self.lowerer.checked.ty(selector))
            .unwrap_or(Scalar::I32);
        let selector = self.value(selector);
        for stmt in arms.iter().flat_map(|arm| &arm.body) {
            if let StmtKind::Declare(local, _) = stmt.kind {
                self.declare_variable(local);
            }
        }
        let arms = &arms[1..];
        let falls_through =
            arms.iter().rev().skip(1).any(|arm| !arm.body.last().is_some_and(always_leaves));
        let first = if falls_through {
            let none = self.integer(Scalar::I32, arms.len() as i64);
            Some(self.variable_with(Name::EMPTY, none))
        } else {
            None
        };

        let regions: Vec<RegionId> = arms.iter().map(|_| self.new_region()).collect();
        let mut switch = Switch { cases: Vec::new(), default: RegionId(0) };
        for (arm, &body) in arms.iter().zip(&regions).filter(|(arm, _)| !arm.is_default) {
            switch.cases.push(Case {
                values: arm
                    .values
                    .iter()
                    .map(|&value| self.lowerer.constant(value, scalar))
                    .collect(),
                body,
            });
        }
        switch.default = arms
            .iter()
            .position(|arm| arm.is_default)
            .map_or_else(|| self.new_region(), |at| regions[at]);
        let construct = self.emit(Op::Switch(Box::new(switch)), &[selector], ir::Ty::VOID);

        let Some(first) = first else {
            self.targets.push(Target {
                label,
                is_continue: false,
                construct,
                deferred: self.deferred.len(),
                error: None,
            });
            for (arm, region) in arms.iter().zip(regions) {
                self.inside(region, |this| this.block(&arm.body));
            }
            self.targets.pop();
            return;
        };
        // The switch only finds the first arm to run; that one and all after it follow in a row.
        for (region, at) in regions.into_iter().zip(0..) {
            self.inside(region, |this| {
                let at = this.integer(Scalar::I32, at);
                this.store(first, at);
            });
        }
        let first = self.load(first);
        self.labelled(Op::Block, label, false, |this, _| {
            for (arm, at) in arms.iter().zip(0..) {
                let at = this.integer(Scalar::I32, at);
                let is_reached =
                    this.emit(Op::Binary(BinaryOp::LessEqual), &[first, at], ir::Ty::BOOL);
                let (region, _) = this.branch(is_reached);
                this.inside(region, |this| this.block(&arm.body));
            }
        });
    }

    pub(super) fn throw(&mut self, error: Value, handler: Option<Label>) {
        if let Some(label) = handler {
            if let Some(slot) = self.target(label, false).error {
                self.store(slot, error);
            }
            return self.jump(label, false);
        }
        let Some((flag, slot)) = self.failure else {
            // A body of the library is checked as it is lowered, and may have had errors.
            let session = self.lowerer.checked.session();
            if !session.has_errors() {
                session.report_inconsistency("a function throws, and does not say so");
            }
            return;
        };
        let yes = self.integer(Scalar::Bool, 1);
        self.store(flag, yes);
        self.store(slot, error);
        let value = if self.function.result != ir::Ty::VOID {
            Some(self.zero(self.function.result))
        } else {
            None
        };
        self.leave(value);
    }

    fn catch(&mut self, body: &'l Stmt, handlers: &'l [Handler]) {
        let region = self.new_region();
        let end = self.emit(Op::Block(region), &[], ir::Ty::VOID);
        self.inside(region, |this| this.handled(body, handlers, end));
    }

    /// Each handler follows a block, which a throw leaves and the rest skips.
    fn handled(&mut self, body: &'l Stmt, handlers: &'l [Handler], end: Value) {
        let Some((handler, inner)) = handlers.split_last() else { return self.statement(body) };
        let error = handler.error.map(|local| self.declare_variable(local));
        self.labelled(Op::Block, handler.label, false, |this, _| {
            if let Some(target) = this.targets.last_mut() {
                target.error = error;
            }
            this.handled(body, inner, end);
            this.exit(end);
        });
        self.statement(&handler.body);
    }
}

/// The arms of an `if` and of its `else if`s, and the last `else`.
fn chain_of(first: &Stmt) -> (Vec<(ExprId, &Stmt)>, Option<&Stmt>) {
    let (mut arms, mut rest) = (Vec::new(), Some(first));
    while let Some(stmt) = rest {
        rest = match &stmt.kind {
            StmtKind::If(condition, then, otherwise) => {
                arms.push((*condition, &**then));
                otherwise.as_deref()
            }
            StmtKind::Block(all) if all.len() == 1 && matches!(all[0].kind, StmtKind::If(..)) => {
                all.first()
            }
            _ => break,
        };
    }
    (arms, rest)
}

fn always_leaves(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Break(_)
        | StmtKind::Continue(_)
        | StmtKind::Return(_)
        | StmtKind::Throw(..)
        | StmtKind::Discard => true,
        StmtKind::Block(all) => all.last().is_some_and(always_leaves),
        StmtKind::If(_, then, Some(otherwise)) => always_leaves(then) && always_leaves(otherwise),
        _ => false,
    }
}
