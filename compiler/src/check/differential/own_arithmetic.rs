//! Derivatives are zeroed and added float by float. This warns of a `dzero` or `dadd` that seems to
//! do something else.

use crate::base::BinaryOp;
use crate::check::{Checker, DeclId, ExprId, ExprKind, Kind, ModuleId, Stmt, StmtKind};
use crate::diagnostic::Code;

/// The expressions that a statement and those inside it evaluate.
fn collect_roots(stmt: &Stmt, roots: &mut Vec<ExprId>) {
    match &stmt.kind {
        StmtKind::Expr(value) => roots.push(*value),
        StmtKind::Declare(_, value) | StmtKind::Return(value) => roots.extend(value),
        StmtKind::Block(all) => all.iter().for_each(|it| collect_roots(it, roots)),
        StmtKind::If(condition, then, otherwise) => {
            roots.push(*condition);
            [then].into_iter().chain(otherwise).for_each(|it| collect_roots(it, roots));
        }
        StmtKind::Loop(repetition) => collect_roots(&repetition.body, roots),
        StmtKind::Switch(_, _, arms) => {
            arms.iter().flat_map(|arm| &arm.body).for_each(|it| collect_roots(it, roots))
        }
        _ => {}
    }
}

impl Checker<'_> {
    /// `owner` makes a struct differentiable.
    pub(super) fn check_own_arithmetic(&mut self, owner: DeclId) {
        for (name, instead) in [("dzero", "sets each float to zero"), ("dadd", "adds each float")] {
            let interned = self.session.names.intern(name);
            for function in self.filed(owner, interned).to_vec() {
                if self.decls[function].kind == Kind::Function && !self.only_adds(function) {
                    let message = format!(
                        "`fwd_diff` and `bwd_diff` do not call this `{name}`, but one that {instead}"
                    );
                    self.session.report(
                        Code::IgnoredArithmetic,
                        self.decls[function].span,
                        message,
                    );
                }
            }
        }
    }

    /// Whether it reads each parameter, and makes floats only by copying, zeroing and adding.
    fn only_adds(&mut self, function: DeclId) -> bool {
        let Some(body) = self.body(function) else { return true };
        let (mut pending, mut unread) = (Vec::new(), body.params.clone());
        collect_roots(&body.code, &mut pending);
        let mut has_floats = false;
        while let Some(value) = pending.pop() {
            let kind = self.exprs[value].kind.clone();
            pending.extend(kind.operands());
            if let ExprKind::Local(local) = kind {
                unread.retain(|&it| it != local);
            }
            if !self.is_differentiable(self.ty(value)) {
                continue;
            }
            has_floats |= !kind.operands().is_empty();
            let is_plain = match kind {
                ExprKind::Float(number) => number == 0.0,
                ExprKind::Convert(from) => self.fold_to_int(from).is_none_or(|it| it == 0),
                ExprKind::Binary(op, ..) => op == BinaryOp::Add,
                ExprKind::Unary(..) | ExprKind::Global(_) => false,
                ExprKind::Call(call) => {
                    let callee = &self.decls[call.callee.decl];
                    let name = self.name(call.callee.decl);
                    callee.kind == Kind::Constructor
                        || matches!(name, "dzero" | "dadd" | "add" | "+")
                        || callee.module != ModuleId::LIBRARY && self.is_made_up(call.callee.decl)
                }
                _ => true,
            };
            if !is_plain {
                return false;
            }
        }
        unread.is_empty() || !has_floats
    }
}
