//! The errors in a differentiable body: a derivative that would be lost, and a loop with no bound.
//!
//! Values and variables make a graph, without regard to order. A node *carries* a derivative if a
//! differentiable parameter reaches it, and is *needed* if it reaches a differentiable output.

use super::{
    differentiable, directions, functions, no_diff, passes_derivatives, requested_directions,
};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{BinaryOp, Map, Set};
use crate::front::check::{
    Database, DeclId, ExprId, ExprKind, FieldRole, Kind, Label, LibraryItem, LocalId, Loop, Mode,
    ModuleId, Parts, Stmt, StmtKind, constants, generics,
};
use crate::front::syntax::ast::AccessorKind;
use crate::ir::Unrolling;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Inputs,
    Outputs,
    Value(ExprId),
    /// What a call gives through its `out` and `inout` parameters.
    Written(ExprId),
    Variable(LocalId),
}

/// An error, if `carrier` carries a derivative and `user` is needed.
struct Suspect {
    carrier: Node,
    user: Node,
    span: Span,
    message: String,
}

struct Flow<'c, 's> {
    db: &'c mut Database<'s>,
    needs_backward: bool,
    /// The `out` parameters that give no derivative back.
    sinks: Vec<LocalId>,
    edges: Vec<(Node, Node)>,
    suspects: Vec<Suspect>,
    /// Each variable that is written, in order.
    writes: Vec<LocalId>,
    /// The initializer of each variable.
    starts: Map<LocalId, ExprId>,
    /// Set while the walk is inside a `no_diff`.
    is_excused: bool,
}

pub(super) fn check_derivative_flow(db: &mut Database, decl: DeclId) {
    let Some(body) = db.body(decl) else { return };
    let (slots, signature) = (functions::derivative_slots(db, decl, decl), db.signature(decl));
    let modes = signature
        .receiver
        .iter()
        .map(|receiver| receiver.mode)
        .chain(signature.params.iter().map(|param| param.mode));
    let mut edges = Vec::new();
    for ((&param, mode), _) in
        body.params.iter().zip(modes).zip(&slots).filter(|(_, slot)| slot.carries)
    {
        edges.push((Node::Inputs, Node::Variable(param)));
        if mode.writes() {
            edges.push((Node::Variable(param), Node::Outputs));
        }
    }
    let mut sinks = Vec::new();
    let skipped = usize::from(signature.receiver.is_some());
    for (param, at) in signature.params.iter().zip(skipped..) {
        if param.mode == Mode::Out && !slots[at].carries {
            sinks.push(body.params[at]);
        }
        if param.mode == Mode::ConstRef && slots[at].carries {
            db.error(
                Code::NotDifferentiable,
                param.span,
                "no derivative passes through `__constref`; remove it, or write `no_diff`",
            );
        }
    }
    if signature.receiver.is_some_and(|receiver| receiver.mode == Mode::ConstRef)
        && slots[0].carries
    {
        db.error(
            Code::NotDifferentiable,
            db.decls[decl].span,
            "no derivative passes through `[constref]`; remove it, or write `[NoDiffThis]`",
        );
    }
    generics::assume_equalities(db);
    let needs_backward = requested_directions(db, decl).backward;
    let (suspects, writes, starts) = Default::default();
    let mut flow =
        Flow { db, needs_backward, sinks, edges, suspects, writes, starts, is_excused: false };
    flow.statement(&body.code, slots.last().is_some_and(|slot| slot.carries));
    let Flow { edges, suspects, .. } = flow;
    let carrying = reach(Node::Inputs, edges.iter().copied());
    let needed = reach(Node::Outputs, edges.iter().map(|&(from, to)| (to, from)));
    for Suspect { carrier, user, span, message } in suspects {
        if !carrying.contains(&carrier) || !needed.contains(&user) {
            continue;
        }
        // slangc accepts a loss through an `out` parameter, so it waits for differentiation.
        if let (Node::Value(argument), Node::Written(_)) = (carrier, user) {
            let text = db.session.names.intern(&message);
            db.differentials.underived_arguments.insert(argument, text);
            db.session.report_once(Code::ErrorIfReached, span, message);
        } else {
            db.session.report_once(Code::LostDerivative, span, message);
        }
    }
}

fn reach(start: Node, edges: impl Iterator<Item = (Node, Node)>) -> Set<Node> {
    let mut successors: Map<Node, Vec<Node>> = Map::default();
    for (from, to) in edges {
        successors.entry(from).or_default().push(to);
    }
    let (mut seen, mut pending) = (Set::default(), vec![start]);
    while let Some(node) = pending.pop() {
        if seen.insert(node) {
            pending.extend(successors.get(&node).into_iter().flatten());
        }
    }
    seen
}

/// Whether a loop's step adds to the counter, subtracts from it, or assigns to it.
fn counts(db: &Database, step: ExprId, counter: LocalId) -> bool {
    let is_counter =
        |place: ExprId| matches!(db.exprs[place].kind, ExprKind::Local(local) if local == counter);
    match db.exprs[step].kind {
        ExprKind::Sequence(a, b) => counts(db, a, counter) || counts(db, b, counter),
        ExprKind::Assign(place, _) => is_counter(place),
        ExprKind::Update(update) => {
            is_counter(update.place)
                && matches!(
                    db.exprs[update.new].kind,
                    ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, ..)
                )
        }
        _ => false,
    }
}

fn ends_by_leaving(stmt: &Stmt, label: Label) -> bool {
    match &stmt.kind {
        StmtKind::Return(_) => true,
        StmtKind::Break(target) => *target == label,
        StmtKind::Block(all) => all.iter().any(|inner| ends_by_leaving(inner, label)),
        StmtKind::If(_, then, Some(otherwise)) => {
            ends_by_leaving(then, label) && ends_by_leaving(otherwise, label)
        }
        _ => false,
    }
}

impl Flow<'_, '_> {
    fn statement(&mut self, stmt: &Stmt, is_result_differentiable: bool) {
        let all = |this: &mut Self, all: &[Stmt]| {
            for inner in all.iter() {
                this.statement(inner, is_result_differentiable);
            }
        };
        let one = |this: &mut Self, inner: &Stmt| all(this, std::slice::from_ref(inner));
        match &stmt.kind {
            &StmtKind::Expr(value)
            | &StmtKind::Throw(value, _)
            | &StmtKind::InitializeOnce(_, value) => self.value(value),
            &StmtKind::Declare(local, Some(value)) => {
                self.starts.insert(local, value);
                self.value(value);
                self.edges.push((Node::Value(value), Node::Variable(local)));
            }
            &StmtKind::Return(Some(value)) => {
                self.value(value);
                if is_result_differentiable {
                    self.edges.push((Node::Value(value), Node::Outputs));
                }
            }
            StmtKind::Block(all) => {
                for inner in all.iter() {
                    one(self, inner);
                }
            }
            StmtKind::If(condition, then, otherwise) => {
                self.value(*condition);
                for branch in [then].into_iter().chain(otherwise) {
                    one(self, branch);
                }
            }
            StmtKind::Loop(repetition) => {
                let first = self.writes.len();
                one(self, &repetition.body);
                self.check_bound(repetition, first, stmt.span);
                for value in repetition.condition.into_iter().chain(repetition.step) {
                    self.value(value);
                }
            }
            StmtKind::Switch(_, selector, arms) => {
                self.value(*selector);
                for inner in arms.iter().flat_map(|arm| &arm.body) {
                    one(self, inner);
                }
            }
            StmtKind::Defer(deferred) => one(self, deferred),
            StmtKind::Catch(body, handlers) => {
                for inner in
                    [&**body].into_iter().chain(handlers.iter().map(|handler| &handler.body))
                {
                    one(self, inner);
                }
            }
            _ => {}
        }
    }

    /// A loop needs no attribute if its step alone takes a counter from one constant to another.
    fn check_bound(&mut self, looped: &Loop, first_write: usize, span: Span) {
        let runs_once = !looped.is_continued && ends_by_leaving(&looped.body, looped.label);
        if runs_once
            || looped.max_iterations.is_some()
            || matches!(looped.unrolling, Unrolling::Forced(_))
        {
            return;
        }
        let db = &mut *self.db;
        let operands =
            looped.condition.map_or(Parts::None, |condition| db.exprs[condition].kind.operands());
        let is_constant = |db: &mut Database, &value: &ExprId| constants::fold(db, value).is_some();
        let is_counted = match operands[..] {
            [a, b] => [(a, b), (b, a)].into_iter().any(|(mut counter, limit)| {
                while let ExprKind::Convert(inner) = db.exprs[counter].kind {
                    counter = inner;
                }
                let ExprKind::Local(local) = db.exprs[counter].kind else { return false };
                let start = self.starts.get(&local);
                !self.writes[first_write..].contains(&local)
                    && looped.step.is_some_and(|step| counts(db, step, local))
                    && is_constant(db, &limit)
                    && start.is_none_or(|start| is_constant(db, start))
            }),
            _ => looped
                .condition
                .is_some_and(|condition| constants::fold_to_int(db, condition) == Some(0)),
        };
        if !is_counted {
            let message = "a loop in a differentiable function needs a bound on its iterations";
            db.error(Code::UnboundedLoop, span, message)
                .note("put `[MaxIters(n)]` or `[ForceUnroll]` before it");
        }
    }

    fn value(&mut self, value: ExprId) {
        let kind = self.db.exprs[value].kind.clone();
        let outer = self.is_excused;
        self.is_excused |= self.db.differentials.excused.contains(&value);
        let operands = kind.operands();
        for &operand in operands.iter() {
            self.value(operand);
        }
        let sources = match kind {
            ExprKind::Local(local) => vec![Node::Variable(local)],
            ExprKind::Call(call) => self.call(value, call.callee.decl, &call.args),
            ExprKind::Accessed(target, args) => {
                match self.db.decls.accessor(target.decl, AccessorKind::Get) {
                    Some(getter) => self.call(value, getter, &args),
                    None => Vec::new(),
                }
            }
            ExprKind::Field(..) if self.is_no_diff_field(value) => Vec::new(),
            _ => {
                match kind {
                    ExprKind::Assign(place, new) => self.write(place, new),
                    ExprKind::Let(local, bound, _) => {
                        self.edges.push((Node::Value(bound), Node::Variable(local)))
                    }
                    ExprKind::Update(update) => {
                        self.edges.push((Node::Value(update.operand), Node::Variable(update.held)));
                        self.edges.push((Node::Value(update.place), Node::Variable(update.old)));
                        self.write(update.place, update.new);
                    }
                    _ => {}
                }
                operands.into_iter().map(Node::Value).collect()
            }
        };
        self.is_excused = outer;
        if !sources.is_empty() && differentiable::is_differentiable(self.db, self.db.ty(value)) {
            self.edges.extend(sources.into_iter().map(|source| (source, Node::Value(value))));
        }
    }

    fn is_no_diff_field(&mut self, value: ExprId) -> bool {
        let ExprKind::Field(whole, at) = self.db.exprs[value].kind else { return false };
        let Some(named) = self.db.ty(whole).as_kind(self.db, Kind::Struct) else {
            return false;
        };
        matches!(self.db.fields(named.decl)[at as usize].role,
            FieldRole::Declared(field) if no_diff::is_no_diff(self.db, field))
    }

    /// The variable that a place lies in, and whether the place can hold a derivative.
    fn variable_of(&mut self, place: ExprId) -> (Option<LocalId>, bool) {
        let holds = differentiable::is_differentiable(self.db, self.db.ty(place))
            && !self.is_no_diff_field(place);
        let inner = match self.db.exprs[place].kind {
            ExprKind::Local(local) => return (Some(local), holds && !self.sinks.contains(&local)),
            ExprKind::Global(_) | ExprKind::Contents(_) => return (None, false),
            ref kind => kind.operands().first().copied(),
        };
        let (variable, is_held) = inner.map_or((None, false), |inner| self.variable_of(inner));
        (variable, holds && is_held)
    }

    fn write(&mut self, place: ExprId, new: ExprId) {
        let (variable, holds) = self.variable_of(place);
        self.writes.extend(variable);
        if let ExprKind::Accessed(target, args) = self.db.exprs[place].kind.clone()
            && let Some(setter) = self.db.decls.accessor(target.decl, AccessorKind::Set)
        {
            let sources = self.call(place, setter, &[&args[..], &[new]].concat());
            return self
                .edges
                .extend(sources.into_iter().map(|source| (source, Node::Value(place))));
        }
        match variable {
            Some(variable) if holds => {
                self.edges.push((Node::Value(new), Node::Variable(variable)))
            }
            _ => {
                let message = "this place cannot hold a derivative, so that of the value would be lost; wrap the value in `detach`";
                self.suspect(Node::Value(new), Node::Outputs, place, message.into());
            }
        }
    }

    fn suspect(&mut self, carrier: Node, user: Node, at: ExprId, message: String) {
        if !self.is_excused {
            self.suspects.push(Suspect { carrier, user, span: self.db.exprs[at].span, message });
        }
    }

    /// Gives the nodes that flow into the call.
    fn call(&mut self, call: ExprId, callee: DeclId, args: &[ExprId]) -> Vec<Node> {
        let db = &mut *self.db;
        let is_library = db.decls[callee].module == ModuleId::LIBRARY;
        if db.decls[callee].item == Some(LibraryItem::Detach) {
            return Vec::new();
        }
        let directions = directions(db, callee);
        let passes = passes_derivatives(db, callee, self.needs_backward);
        let signature = db.signature(callee);
        let modes = signature
            .receiver
            .iter()
            .map(|receiver| receiver.mode)
            .chain(signature.params.iter().map(|param| param.mode));
        let slots = if passes && !is_library {
            functions::derivative_slots(db, callee, callee)
        } else {
            Vec::new()
        };
        let carries = |at: usize| slots.get(at).is_none_or(|slot| slot.carries);
        let name = db.name(callee).to_owned();
        let mut sources = Vec::new();
        for (at, (&arg, mode)) in args.iter().zip(modes).enumerate() {
            if carries(at) && mode != Mode::Out {
                sources.push(Node::Value(arg));
            }
            if !mode.writes() {
                continue;
            }
            let (variable, holds) = self.variable_of(arg);
            self.writes.extend(variable);
            if let Some(variable) = variable
                && holds
                && carries(at)
            {
                self.edges.push((Node::Written(call), Node::Variable(variable)));
            } else if !holds
                && slots.get(at).is_some_and(|slot| slot.carries)
                && !self.is_no_diff_field(arg)
            {
                let message =
                    format!("`{name}` writes a derivative here, which this place cannot hold");
                self.suspect(Node::Inputs, Node::Outputs, arg, message);
            }
        }
        self.edges.extend(sources.iter().map(|&source| (source, Node::Written(call))));
        if !passes {
            let how = if directions.forward && !is_library {
                "only differentiable forward"
            } else {
                "not differentiable"
            };
            let mark = if is_library { "" } else { "mark it `[Differentiable]`, or " };
            let message = format!(
                "`{name}` is {how}, so a derivative would be lost here; \
                 {mark}put `no_diff` before the call"
            );
            for &source in &sources {
                self.suspect(source, Node::Value(call), call, message.clone());
                self.suspect(source, Node::Written(call), call, message.clone());
            }
        }
        if carries(args.len()) { sources } else { Vec::new() }
    }
}
