//! Integer division by a constant zero. Only code that always runs is judged, since a condition may
//! well guard against that very constant.

use crate::base::BinaryOp;
use crate::base::diagnostic::Code;
use crate::front::check::{Database, ExprId, ExprKind, Stmt, StmtKind};

/// Reports the divisions by zero in a statement, and tells whether what follows it always runs too.
pub fn check_divisions(db: &mut Database, stmt: &Stmt) -> bool {
    match stmt.kind {
        StmtKind::Block(ref all) => return all.iter().all(|inner| check_divisions(db, inner)),
        StmtKind::Expr(value)
        | StmtKind::Declare(_, Some(value))
        | StmtKind::Return(Some(value)) => check_divisions_in(db, value),
        _ => {}
    }
    matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::Declare(..))
}

fn check_divisions_in(db: &mut Database, value: ExprId) {
    match db.exprs[value].kind {
        ExprKind::Conditional(condition, ..) => check_divisions_in(db, condition),
        ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, _, divisor)
            if matches!(db.exprs[divisor].kind, ExprKind::Int(0)) =>
        {
            db.error(Code::DivisionByZero, db.exprs[value].span, "this divides by zero");
        }
        ref kind => {
            for operand in kind.operands() {
                check_divisions_in(db, operand);
            }
        }
    }
}
