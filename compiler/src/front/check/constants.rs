//! Constant folding, for the expressions that must be known while compiling.

use super::{
    Args, Database, DeclRef, ExprId, ExprKind, Kind, LibraryItem, ModuleId, Operation, Primitive,
    StmtKind, Storage, Ty, Type, decls, types,
};
use crate::base::diagnostic::Code;
use crate::base::{BinaryOp, Scalar, UnaryOp};
use crate::ir::{convert_number, round_float};

/// The value as a term. `what` names the place that needs it.
pub(super) fn expect_constant(db: &mut Database, value: ExprId, what: &str) -> Ty {
    let (ty, span) = (db.ty(value), db.exprs[value].span);
    if let Some(term) = fold(db, value)
        && (ty.is_pack(db) || ty.is_abstract(db) || types::integer_scalar(db, ty).is_some())
    {
        return term;
    }
    if let ExprKind::Float(number) = db.exprs[value].kind {
        let whole = number as i64;
        db.warn(Code::LossyConversion, span, format!("{what} is an integer, so this is {whole}"));
        return db.types.int(whole);
    }
    if divides_by_zero(db, value) {
        db.error(Code::DivisionByZero, span, "this constant divides by zero");
    } else if types::integer_scalar(db, ty).is_some() {
        db.error(Code::NotConstant, span, format!("{what} must be known while compiling"));
    } else if ty != Ty::ERROR {
        db.error(
            Code::NotConstant,
            span,
            format!("{what} must be an integer constant, not a `{}`", ty.show(db)),
        );
    }
    Ty::ERROR
}

fn divides_by_zero(db: &mut Database, value: ExprId) -> bool {
    match db.exprs[value].kind.clone() {
        ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, _, divisor)
            if fold_to_int(db, divisor) == Some(0) =>
        {
            true
        }
        kind => kind.operands().into_iter().any(|operand| divides_by_zero(db, operand)),
    }
}

pub(super) fn fold_to_int(db: &mut Database, value: ExprId) -> Option<i64> {
    let term = fold(db, value)?;
    db.types.as_int(term)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Constant,
    /// The length of an array, which may depend on specialization constants.
    Length,
}

pub(super) fn fold(db: &mut Database, value: ExprId) -> Option<Ty> {
    fold_as(db, value, Goal::Constant)
}

/// The length of an array as a term.
pub(super) fn expect_length(db: &mut Database, value: ExprId) -> Ty {
    if types::integer_scalar(db, db.ty(value)).is_some()
        && let Some(term) = fold_as(db, value, Goal::Length)
    {
        return term;
    }
    expect_constant(db, value, "the length of an array")
}

fn fold_as(db: &mut Database, value: ExprId, goal: Goal) -> Option<Ty> {
    let ty = db.ty(value);
    let (operation, operands) = match db.exprs[value].kind.clone() {
        ExprKind::Error => return Some(Ty::ERROR),
        ExprKind::Int(value) => return Some(db.types.int(value)),
        ExprKind::Global(global)
            if goal == Goal::Length
                && db.decls[global.decl].kind == Kind::Variable(Storage::Specialization) =>
        {
            types::integer_scalar(db, ty)?;
            return Some(db.types.intern(Type::Deferred(global)));
        }
        ExprKind::Term(term) => return Some(term),
        ExprKind::Zero => return types::integer_scalar(db, ty).map(|_| db.types.int(0)),
        ExprKind::Convert(inner) => match fold_float(db, inner) {
            Some(number) => {
                let scalar = types::integer_scalar(db, ty)?;
                let Type::Scalar(from) = db.types[db.ty(inner)] else { return None };
                let whole = convert_number(from, number.to_bits(), scalar);
                return Some(db.types.int(whole as i64));
            }
            None => (Operation::Convert(types::integer_scalar(db, ty)?), vec![inner]),
        },
        ExprKind::Unary(op, a) => (Operation::Unary(op, types::integer_scalar(db, ty)?), vec![a]),
        ExprKind::Binary(op, a, b) => {
            if matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && fold_to_int(db, b) == Some(0)
            {
                return None;
            }
            (Operation::Binary(op, types::integer_scalar(db, db.ty(a))?), vec![a, b])
        }
        ExprKind::Conditional(condition, a, b) => match fold_to_int(db, condition) {
            Some(known) => return fold_as(db, if known != 0 { a } else { b }, goal),
            None => (Operation::Select, vec![condition, a, b]),
        },
        ExprKind::Call(call) => return fold_call(db, call.callee, &call.args, ty, goal),
        ExprKind::Each(pack) => return fold_as(db, pack, goal).map(|pack| db.types.each(pack)),
        ExprKind::Expand(pattern, over) => {
            return fold_as(db, pattern, goal).map(|pattern| db.types.expand(pattern, over));
        }
        _ => {
            let (source, args) = see_through(db, value).filter(|&(source, _)| source != value)?;
            let term = fold_as(db, source, goal)?;
            return Some(args.into_iter().fold(term, |term, args| types::subst(db, term, args)));
        }
    };
    let operands = operands
        .into_iter()
        .map(|operand| fold_as(db, operand, goal))
        .collect::<Option<Vec<_>>>()?;
    Some(types::apply(db, operation, &operands))
}

fn fold_call(
    db: &mut Database,
    callee: DeclRef,
    args: &[ExprId],
    ty: Ty,
    goal: Goal,
) -> Option<Ty> {
    let scalar = types::integer_scalar(db, ty)?;
    if db.decls[callee.decl].module != ModuleId::LIBRARY {
        return None;
    }
    if db.decls[callee.decl].primitive == Some(Primitive::ElementCount) {
        return Some(db.types.elements_of(db.ty(args[0]))?.1).filter(|&len| len != Ty::UNSIZED);
    }
    let terms = args.iter().map(|&arg| fold_as(db, arg, goal)).collect::<Option<Vec<_>>>()?;
    let (a, b, keeps_less) = match (db.decls[callee.decl].item?, &terms[..]) {
        (LibraryItem::Min, &[a, b]) => (a, b, true),
        (LibraryItem::Max, &[a, b]) => (a, b, false),
        (LibraryItem::Abs, &[a]) => {
            (a, types::apply(db, Operation::Unary(UnaryOp::Negate, scalar), &[a]), false)
        }
        _ => return None,
    };
    let is_less = types::apply(db, Operation::Binary(BinaryOp::Less, scalar), &[a, b]);
    Some(types::apply(
        db,
        Operation::Select,
        &if keeps_less { [is_less, a, b] } else { [is_less, b, a] },
    ))
}

/// The arithmetic is the IR's, so that a value does not depend on who folds it.
pub(super) fn fold_float(db: &mut Database, value: ExprId) -> Option<f64> {
    let Type::Scalar(scalar) = db.types[db.ty(value)] else { return None };
    if !scalar.is_float() {
        return None;
    }
    let bits = match db.exprs[value].kind {
        ExprKind::Float(number) => round_float(scalar, number).to_bits(),
        ExprKind::Convert(inner) => match types::integer_scalar(db, db.ty(inner)) {
            Some(from) => convert_number(from, fold_to_int(db, inner)? as u64, scalar),
            None => convert_number(Scalar::F64, fold_float(db, inner)?.to_bits(), scalar),
        },
        ExprKind::Unary(op @ UnaryOp::Negate, operand) => {
            op.on_number(scalar, fold_float(db, operand)?.to_bits())
        }
        ExprKind::Binary(op, left, right) => {
            let (left, right) = (fold_float(db, left)?, fold_float(db, right)?);
            op.on_numbers(scalar, left.to_bits(), right.to_bits())?
        }
        _ => {
            let (source, _) = see_through(db, value).filter(|&(source, _)| source != value)?;
            fold_float(db, source)?.to_bits()
        }
    };
    Some(f64::from_bits(bits))
}

/// The expression that a constant, or a part of one, was defined as, with the generic arguments
/// to put in it, innermost first.
fn see_through(db: &mut Database, value: ExprId) -> Option<(ExprId, Vec<Args>)> {
    let (whole, at) = match db.exprs[value].kind {
        ExprKind::Local(local) => return see_through(db, db.locals[local].constant?),
        ExprKind::Initializer(constant, None) if !db.decls[constant.decl].body.is_running() => {
            let body = db.body(constant.decl)?;
            if decls::is_open(db, constant.decl) {
                return None;
            }
            let StmtKind::Return(Some(source)) = body.code.kind else {
                return None;
            };
            let (source, mut args) = see_through(db, source)?;
            args.push(constant.args);
            return Some((source, args));
        }
        ExprKind::Field(whole, at) => (whole, at as usize),
        ExprKind::Element(whole, index) => (whole, usize::try_from(fold_to_int(db, index)?).ok()?),
        _ => return Some((value, Vec::new())),
    };
    let (whole, outer) = see_through(db, whole)?;
    let part = match &db.exprs[whole].kind {
        ExprKind::Construct(parts)
            if parts.iter().take(at + 1).all(|&earlier| db.ty(earlier) == db.ty(value)) =>
        {
            *parts.get(at)?
        }
        ExprKind::Construct(parts) if !matches!(db.types[db.ty(whole)], Type::Vector(..)) => {
            *parts.get(at)?
        }
        &ExprKind::Splat(part) if db.ty(part) == db.ty(value) => part,
        _ => return None,
    };
    let (source, inner) = see_through(db, part)?;
    Some((source, [inner, outer].concat()))
}
