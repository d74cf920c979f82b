//! Follows the paths through a body: for missing returns, unreachable code, and variables that are
//! read before anything is written to them. A write to any part counts as a write to the whole, and
//! a loop is taken to run, so that filling an array raises nothing.
//!
//! This is definite-assignment analysis, as one forward pass over the structured tree.

use crate::base::Map;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{
    Body, Database, DeclId, ExprId, ExprKind, Kind, Label, LocalId, Loop, Mode, ModuleId, Stmt,
    StmtKind, Ty, Type, decls,
};

/// The variables that may be unwritten here; `None` where control cannot reach.
type State = Option<Vec<LocalId>>;

struct Flow<'c, 's> {
    db: &'c mut Database<'s>,
    state: State,
    /// What the jumps to each label bring; true is for `continue`.
    arrivals: Map<(Label, bool), Vec<LocalId>>,
    outs: Vec<LocalId>,
    reported: Vec<LocalId>,
    /// After an error nothing is known of the paths.
    is_reliable: bool,
    findings: Vec<(Code, Span, String)>,
}

fn join(a: State, b: State) -> State {
    let (Some(mut all), Some(more)) = (a.clone(), b.clone()) else { return a.or(b) };
    all.extend(more);
    all.sort();
    all.dedup();
    Some(all)
}

/// Reports the warnings. If the function can end without its result, this gives the message for that.
pub fn check_flow(db: &mut Database, decl: DeclId, body: &Body) -> Option<String> {
    if db.decls[decl].module == ModuleId::LIBRARY {
        return None;
    }
    let signature = db.signature(decl);
    let params = body.params.iter().rev().zip(signature.params.iter().rev());
    let outs: Vec<LocalId> = params
        .filter(|(_, param)| param.mode == Mode::Out && holds_data(db, param.ty))
        .map(|(local, _)| *local)
        .collect();
    let (arrivals, reported, findings) = Default::default();
    let mut flow = Flow {
        db,
        state: Some(outs.clone()),
        arrivals,
        outs,
        reported,
        is_reliable: true,
        findings,
    };
    flow.statement(&body.code);
    let lacks_return = flow.state.is_some() && !matches!(signature.result, Ty::VOID | Ty::ERROR);
    flow.leave_function();
    if !flow.is_reliable {
        return None;
    }
    for (code, span, message) in flow.findings {
        db.error(code, span, message);
    }
    if !lacks_return {
        return None;
    }
    let (name, result) = (db.name(decl), signature.result.show(db));
    Some(format!("`{name}` can reach its end without returning a `{result}`"))
}

/// Whether a value of the type can be unwritten.
fn holds_data(db: &mut Database, ty: Ty) -> bool {
    ty.as_builtin(db).is_none()
        && decls::stores(db, ty, &|db, ty| {
            matches!(db.types[ty], Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..))
                || ty.as_kind(db, Kind::Enum).is_some()
        })
}

impl Flow<'_, '_> {
    fn statements(&mut self, all: &[Stmt]) {
        let mut is_warned = self.state.is_none();
        for stmt in all {
            let is_idle = match &stmt.kind {
                StmtKind::Block(inner) => inner.is_empty(),
                kind => matches!(kind, StmtKind::Break(_)) || stmt.span == Span::NONE,
            };
            if self.state.is_none() && !is_idle && !std::mem::replace(&mut is_warned, true) {
                self.findings.push((
                    Code::Unreachable,
                    stmt.span,
                    "this code is never reached".into(),
                ));
            }
            self.statement(stmt);
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Error => self.is_reliable = false,
            &StmtKind::Expr(value)
            | &StmtKind::InitializeOnce(_, value)
            | &StmtKind::Declare(_, Some(value)) => self.read(value),
            &StmtKind::Declare(local, None) => {
                if holds_data(self.db, self.db.locals[local].ty)
                    && let Some(unwritten) = &mut self.state
                {
                    unwritten.push(local);
                }
            }
            StmtKind::Block(all) => self.statements(all),
            StmtKind::If(condition, then, otherwise) => {
                self.read(*condition);
                let (known, before) = (self.truth(*condition), self.state.clone());
                self.statement(then);
                let after = std::mem::replace(&mut self.state, before);
                if let Some(otherwise) = otherwise {
                    self.statement(otherwise);
                }
                self.state = match known {
                    Some(true) if otherwise.is_some() => after,
                    _ => join(after, self.state.take()),
                };
            }
            StmtKind::Loop(repetition) => self.loop_statement(repetition),
            StmtKind::Switch(label, selector, arms) => {
                self.read(*selector);
                let before = self.state.take();
                for arm in arms {
                    if arm.is_default || !arm.values.is_empty() {
                        self.state = join(self.state.take(), before.clone());
                    }
                    self.statements(&arm.body);
                }
                if arms.iter().all(|arm| !arm.is_default) {
                    self.state = join(self.state.take(), before);
                }
                self.arrive(*label, false);
            }
            &StmtKind::Break(label) => self.jump(label, false),
            &StmtKind::Continue(label) => self.jump(label, true),
            StmtKind::Return(value) => {
                if let Some(value) = *value {
                    self.read(value);
                }
                self.leave_function();
            }
            StmtKind::Discard => self.state = None,
            StmtKind::Defer(deferred) => {
                // It runs later, so only what it writes is known now.
                let count = self.findings.len();
                self.statement(deferred);
                self.findings.truncate(count);
            }
            &StmtKind::Throw(error, _) => {
                self.read(error);
                self.state = None;
            }
            StmtKind::Catch(body, handlers) => {
                let before = self.state.clone();
                self.statement(body);
                for handler in handlers {
                    let after = std::mem::replace(&mut self.state, before.clone());
                    self.statement(&handler.body);
                    self.state = join(after, self.state.take());
                }
            }
        }
    }

    fn loop_statement(&mut self, looped: &Loop) {
        let before = self.state.clone();
        let findings = self.findings.len();
        let reported = self.reported.len();
        if looped.tests_first
            && let Some(condition) = looped.condition
        {
            self.read(condition);
        }
        self.statement(&looped.body);
        self.arrive(looped.label, true);
        for &value in looped.step.iter().chain(&looped.condition) {
            self.read(value);
        }
        // An earlier iteration may have written what a later one reads.
        if let Some(after) = &self.state {
            let is_carried = |local: &LocalId| {
                before.as_ref().is_some_and(|unwritten| unwritten.contains(local))
                    && !after.contains(local)
            };
            let reads = self.reported[reported..].iter().map(is_carried).collect::<Vec<_>>();
            let mut reads = reads.into_iter();
            let new = self.findings.split_off(findings);
            self.findings.extend(
                new.into_iter().filter(|&(code, _, _)| {
                    code == Code::Unreachable || reads.next() != Some(true)
                }),
            );
        }
        let is_endless =
            looped.condition.is_none_or(|condition| self.truth(condition) == Some(true));
        self.state = match self.state.take() {
            _ if is_endless => None,
            None if looped.tests_first => before,
            after => after,
        };
        self.arrive(looped.label, false);
    }

    fn truth(&self, condition: ExprId) -> Option<bool> {
        if let ExprKind::Int(value) = self.db.exprs[condition].kind {
            Some(value != 0)
        } else {
            None
        }
    }

    fn jump(&mut self, label: Label, is_continue: bool) {
        let earlier = self.arrivals.remove(&(label, is_continue));
        if let Some(all) = join(earlier, self.state.take()) {
            self.arrivals.insert((label, is_continue), all);
        }
    }

    fn arrive(&mut self, label: Label, is_continue: bool) {
        self.state = join(self.state.take(), self.arrivals.remove(&(label, is_continue)));
    }

    fn leave_function(&mut self) {
        for local in self.state.take().unwrap_or_default() {
            if self.outs.contains(&local) && !self.reported.contains(&local) {
                let variable = &self.db.locals[local];
                let message = format!(
                    "the `out` parameter `{}` is not written on every path",
                    self.db.text(variable.name)
                );
                self.findings.push((Code::UnwrittenOut, variable.span, message));
                self.reported.push(local);
            }
        }
    }

    fn read(&mut self, value: ExprId) {
        let expr = &self.db.exprs[value];
        self.is_reliable &= expr.ty != Ty::ERROR;
        if self.state.as_ref().is_none_or(Vec::is_empty) {
            return;
        }
        match expr.kind.clone() {
            ExprKind::Local(local) => {
                if self.state.iter().flatten().any(|&unwritten| unwritten == local)
                    && !self.reported.contains(&local)
                {
                    let message = format!(
                        "`{}` may be read before it is given a value",
                        self.db.text(self.db.locals[local].name)
                    );
                    self.findings.push((Code::Uninitialized, expr.span, message));
                    self.reported.push(local);
                }
            }
            ExprKind::Assign(place, value) => {
                self.read(value);
                self.write(place);
            }
            ExprKind::Call(call) => {
                let signature = self.db.signature(call.callee.decl);
                let modes = signature
                    .receiver
                    .iter()
                    .map(|receiver| receiver.mode)
                    .chain(signature.params.iter().map(|param| param.mode));
                let (written, read): (Vec<_>, Vec<_>) =
                    call.args.iter().zip(modes).partition(|(_, mode)| mode.writes());
                for (&arg, _) in read {
                    self.read(arg);
                }
                for (&arg, _) in written {
                    self.write(arg);
                }
            }
            kind => {
                for operand in kind.operands() {
                    self.read(operand);
                }
            }
        }
    }

    fn write(&mut self, place: ExprId) {
        match self.db.exprs[place].kind.clone() {
            ExprKind::Local(local) => {
                if let Some(all) = &mut self.state {
                    all.retain(|&other| other != local);
                }
            }
            ExprKind::Contents(buffer) => self.read(buffer),
            ExprKind::Construct(parts) => {
                for &part in parts.iter() {
                    self.write(part);
                }
            }
            kind => {
                let operands = kind.operands();
                if let Some((&whole, indices)) = operands.split_first() {
                    for &index in indices {
                        self.read(index);
                    }
                    self.write(whole);
                }
            }
        }
    }
}
