//! Integer division by a constant zero. Only code that always runs is judged, since a condition may
//! well guard against that very constant.

use crate::base::BinaryOp;
use crate::base::diagnostic::Code;
use crate::front::check::{Checker, ExprId, ExprKind, Stmt, StmtKind};

impl Checker<'_> {
    /// Returns whether what follows the statement always runs too.
    pub(super) fn check_divisions(&mut self, stmt: &Stmt) -> bool {
        match stmt.kind {
            StmtKind::Block(ref all) => return all.iter().all(|it| self.check_divisions(it)),
            StmtKind::Expr(value)
            | StmtKind::Declare(_, Some(value))
            | StmtKind::Return(Some(value)) => self.check_divisions_in(value),
            _ => {}
        }
        matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::Declare(..))
    }

    fn check_divisions_in(&mut self, value: ExprId) {
        match self.exprs[value].kind {
            ExprKind::Conditional(condition, ..) => self.check_divisions_in(condition),
            ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, _, divisor)
                if matches!(self.exprs[divisor].kind, ExprKind::Int(0)) =>
            {
                self.error(Code::DivisionByZero, self.exprs[value].span, "this divides by zero");
            }
            ref kind => kind.operands().into_iter().for_each(|it| self.check_divisions_in(it)),
        }
    }
}
