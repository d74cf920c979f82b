//! Operators: built in for numbers and enums, and functions named `operator+` for the rest.

use super::overload::{self, Failure};
use super::{
    Object, Overloads, access, any_error, calls, constructors, convert, failed_call, places,
};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name, UnaryOp};
use crate::front::check::bodies::BodyContext;
use crate::front::check::{
    Database, ExprId, ExprKind, Kind, ModuleId, Numeric, ScalarSet, Shape, Ty, Type, Update, names,
    types,
};
use crate::front::syntax::ast::{Ident, Keyword};

pub(super) fn binary(
    cx: &mut BodyContext,
    op: BinaryOp,
    left: ExprId,
    right: ExprId,
    span: Span,
) -> ExprId {
    if any_error(cx.db, &[left, right]) {
        return cx.error_value(span);
    }
    operator(cx, op.symbol(), &[left, right], span, |cx| builtin_binary(cx, op, left, right, span))
}

/// Applies a unary operator; `None` stands for the unary plus.
pub(super) fn unary(
    cx: &mut BodyContext,
    op: Option<UnaryOp>,
    operand: ExprId,
    span: Span,
) -> ExprId {
    if any_error(cx.db, &[operand]) {
        return cx.error_value(span);
    }
    operator(cx, op.map_or("+", UnaryOp::symbol), &[operand], span, |cx| {
        builtin_unary(cx, op, operand, span)
    })
}

/// A user's overload that fits exactly wins, then the built-in meaning, then any overload. A generic
/// overload comes first only if it has an `[OverloadRank]` above zero.
fn operator(
    cx: &mut BodyContext,
    symbol: &str,
    args: &[ExprId],
    span: Span,
    builtin: impl FnOnce(&mut BodyContext) -> Option<ExprId>,
) -> ExprId {
    if cx.db.index.has_user_operators && cx.db.module() != ModuleId::LIBRARY {
        let mut overloads = operator_overloads(cx.db, symbol, span);
        overloads.candidates.retain(|found| {
            cx.db.decls[found.decl].module != ModuleId::LIBRARY
                && (cx.db.decls[found.decl].params.is_empty()
                    || overload::stated_rank(cx.db, found.decl) > 0)
        });
        if let Ok(chosen) = overload::resolve(cx, &overloads, args)
            && chosen.cost == 0
        {
            return calls::finish_call(cx, chosen, Object::Type, span);
        }
    }
    if let Some(value) = builtin(cx) {
        return value;
    }
    call_operator(cx, symbol, args, span)
        .unwrap_or_else(|notes| report_operands(cx, symbol, args, notes, span))
}

fn operator_overloads(db: &mut Database, symbol: &str, span: Span) -> Overloads {
    let name = db.session.names.intern(&["operator", symbol].concat());
    let mut candidates = names::lookup(db, name);
    candidates.retain(|found| {
        db.decls[found.decl].kind == Kind::Function && db.signature(found.decl).receiver.is_none()
    });
    Overloads { name: Ident { name, span }, candidates, object: Object::Type, explicit: None }
}

/// Calls a declared operator. It fails with notes on why the user's overloads do not apply.
fn call_operator(
    cx: &mut BodyContext,
    symbol: &str,
    args: &[ExprId],
    span: Span,
) -> Result<ExprId, Vec<String>> {
    let mut overloads = operator_overloads(cx.db, symbol, span);
    let mut methods = Vec::new();
    for (at, &arg) in args.iter().enumerate() {
        let value = access::look_through(cx, arg);
        for found in names::members(cx.db, cx.ty(value), overloads.name.name) {
            match cx.db.signature(found.decl).receiver {
                Some(_) if at == 0 => methods.push(found),
                None if overloads.candidates.iter().all(|known| known.decl != found.decl) => {
                    overloads.candidates.push(found)
                }
                _ => {}
            }
        }
    }
    if !methods.is_empty() {
        let object = Object::Value(access::look_through(cx, args[0]));
        let methods =
            Overloads { name: overloads.name, candidates: methods, object, explicit: None };
        if let Ok(chosen) = overload::resolve(cx, &methods, &args[1..]) {
            return Ok(calls::finish_call(cx, chosen, object, span));
        }
    }
    // Built-in operands must not reach the library's generic operators, which are made of these.
    if args.iter().all(|&arg| types::numeric(cx.db, cx.ty(arg)).is_some()) {
        overloads.candidates.retain(|found| cx.db.decls[found.decl].module != ModuleId::LIBRARY);
    }
    match overload::resolve(cx, &overloads, args) {
        Ok(chosen) => Ok(calls::finish_call(cx, chosen, Object::Type, span)),
        Err(Failure::None(mut rejected)) => {
            rejected.retain(|&(decl, _)| cx.db.decls[decl].module != ModuleId::LIBRARY);
            Err(failed_call::explain_candidates(cx, rejected, args))
        }
        Err(failure) => {
            failed_call::report_failed_call(cx, &overloads, args, failure, span);
            Ok(cx.error_value(span))
        }
    }
}

fn report_operands(
    cx: &mut BodyContext,
    symbol: &str,
    args: &[ExprId],
    notes: Vec<String>,
    span: Span,
) -> ExprId {
    if args.iter().all(|&arg| !names::is_broken(cx.db, cx.ty(arg))) {
        let types: Vec<String> =
            args.iter().map(|&arg| format!("`{}`", cx.ty(arg).show(cx.db))).collect();
        let message = format!("cannot apply `{symbol}` to {}", types.join(" and "));
        cx.db.error(Code::InvalidOperands, span, message).notes = notes;
    }
    cx.error_value(span)
}

pub fn builtin_binary(
    cx: &mut BodyContext,
    op: BinaryOp,
    left: ExprId,
    right: ExprId,
    span: Span,
) -> Option<ExprId> {
    use BinaryOp::*;
    let (left_type, right_type) = (cx.ty(left), cx.ty(right));
    if left_type == Ty::NONE || right_type == Ty::NONE {
        return compare_with_none(cx, op, if left_type == Ty::NONE { right } else { left }, span);
    }
    let (left, right) = (constructors::as_number(cx, left)?, constructors::as_number(cx, right)?);
    let (a, b) = (types::numeric(cx.db, cx.ty(left))?, types::numeric(cx.db, cx.ty(right))?);
    let shape = cx.db.types.join_shapes(a.shape, b.shape)?;
    let bools = Numeric { shape, element: Ty::BOOL, scalars: ScalarSet::BOOL };
    let is_bitwise = op.is_shift() || matches!(op, BitAnd | BitOr | BitXor);
    if is_bitwise && ![a, b].iter().all(|side| side.scalars.is_within(ScalarSet::BITS)) {
        return None;
    }
    let (first, second) = match op {
        And | Or => (bools, bools),
        ShiftLeft | ShiftRight => {
            (promoted(Numeric { shape, ..a }), promoted(Numeric { shape, ..b }))
        }
        _ => {
            let joined = cx.db.types.join_numeric(a, b)?;
            let joined = if is_bitwise || matches!(op, Equal | NotEqual) {
                joined
            } else {
                promoted(joined)
            };
            (joined, joined)
        }
    };
    let left = convert::convert_numeric(cx, left, first, cx.db.exprs[left].span);
    let right = convert::convert_numeric(cx, right, second, cx.db.exprs[right].span);
    let ty = if op.is_comparison() { cx.db.types.shaped(shape, Ty::BOOL) } else { cx.ty(left) };
    let folded =
        match (&cx.db.exprs[left].kind, &cx.db.exprs[right].kind, cx.db.types[first.element]) {
            (&ExprKind::Int(a), &ExprKind::Int(b), Type::Scalar(scalar)) => {
                op.on_literals(scalar, a, b)
            }
            _ => None,
        };
    cx.frame.has_zero_divisor |=
        matches!((op, &cx.db.exprs[right].kind), (Divide | Remainder, ExprKind::Int(0)));
    let kind = match folded {
        Some(value) => ExprKind::Int(value),
        None if matches!(op, And | Or)
            && shape == Shape::Scalar
            && cx.db.modules[cx.db.module()].short_circuits =>
        {
            let settled = cx.push(ExprKind::Int((op == Or).into()), Ty::BOOL, span);
            if op == And {
                ExprKind::Conditional(left, right, settled)
            } else {
                ExprKind::Conditional(left, settled, right)
            }
        }
        None => ExprKind::Binary(op, left, right),
    };
    let value = cx.push(kind, ty, span);
    let keeps_enum =
        is_bitwise && left_type == right_type && left_type.as_kind(cx.db, Kind::Enum).is_some();
    Some(if keeps_enum { convert::convert_element(cx, value, left_type, span) } else { value })
}

fn compare_with_none(
    cx: &mut BodyContext,
    op: BinaryOp,
    optional: ExprId,
    span: Span,
) -> Option<ExprId> {
    cx.ty(optional).optional_of(cx.db)?;
    let (_, present) = convert::optional_parts(cx, optional);
    match op {
        BinaryOp::NotEqual => Some(present),
        BinaryOp::Equal => Some(cx.push(ExprKind::Unary(UnaryOp::Not, present), Ty::BOOL, span)),
        _ => None,
    }
}

pub fn builtin_unary(
    cx: &mut BodyContext,
    op: Option<UnaryOp>,
    operand: ExprId,
    span: Span,
) -> Option<ExprId> {
    let original = cx.ty(operand);
    let operand = constructors::as_number(cx, operand)?;
    let numeric = types::numeric(cx.db, cx.ty(operand))?;
    let to = match op {
        Some(UnaryOp::Not) => Numeric { element: Ty::BOOL, scalars: ScalarSet::BOOL, ..numeric },
        Some(UnaryOp::BitNot) if numeric.scalars.is_within(ScalarSet::BITS) => numeric,
        Some(UnaryOp::BitNot) => return None,
        _ => promoted(numeric),
    };
    let operand = convert::convert_numeric(cx, operand, to, span);
    let Some(written) = op else {
        return Some(cx.push(ExprKind::Convert(operand), cx.ty(operand), span));
    };
    let op = if to.element == Ty::BOOL { UnaryOp::Not } else { written };
    let kind = match (&cx.db.exprs[operand].kind, cx.db.types[to.element]) {
        (&ExprKind::Int(value), Type::Scalar(scalar)) => {
            ExprKind::Int(op.on_integer(scalar, value))
        }
        (&ExprKind::Float(value), _) => ExprKind::Float(-value),
        _ => ExprKind::Unary(op, operand),
    };
    let value = cx.push(kind, cx.ty(operand), span);
    let keeps_type = match written {
        UnaryOp::BitNot => original.as_kind(cx.db, Kind::Enum).is_some(),
        // As in slangc, `!` of an integer is an integer.
        UnaryOp::Not => {
            numeric.scalars.is_within(ScalarSet::INTEGERS) && !original.is_abstract(cx.db)
        }
        UnaryOp::Negate => false,
    };
    Some(if keeps_type { convert::convert_element(cx, value, original, span) } else { value })
}

pub fn conditional(
    cx: &mut BodyContext,
    condition: ExprId,
    then: ExprId,
    otherwise: ExprId,
    span: Span,
) -> ExprId {
    if any_error(cx.db, &[condition, then, otherwise]) {
        return cx.error_value(span);
    }
    let (then, otherwise) = (access::dereference(cx, then), access::dereference(cx, otherwise));
    let (a, b) = (cx.ty(then), cx.ty(otherwise));
    let shape = types::numeric(cx.db, cx.ty(condition)).map_or(Shape::Scalar, |test| test.shape);
    let mut joined = if a == b && a != Ty::LIST { Some(a) } else { convert::join_types(cx, a, b) };
    if shape != Shape::Scalar {
        let numeric = joined.and_then(|ty| types::numeric(cx.db, ty));
        joined = numeric
            .and_then(|sides| Some((cx.db.types.join_shapes(shape, sides.shape)?, sides.element)))
            .map(|(shape, element)| cx.db.types.shaped(shape, element));
    }
    let Some(ty) = joined.filter(|&ty| ty != Ty::LIST) else {
        let message = format!(
            "the two sides of `?:` are `{}` and `{}`, which have no common type here",
            a.show(cx.db),
            b.show(cx.db)
        );
        return cx.fail(Code::TypeMismatch, span, message);
    };
    let test = cx.db.types.shaped(shape, Ty::BOOL);
    let condition = convert::coerce(cx, condition, test);
    let then = convert::coerce(cx, then, ty);
    let otherwise = convert::coerce(cx, otherwise, ty);
    let kind = if shape == Shape::Scalar { ExprKind::Conditional } else { ExprKind::Select };
    cx.push(kind(condition, then, otherwise), ty, span)
}

pub fn assign(cx: &mut BodyContext, place: ExprId, value: ExprId, span: Span) -> ExprId {
    if cx.ty(place).is_atomic(cx.db) {
        return calls::call_method(cx, place, Name::STORE, &[value], span);
    }
    let value = convert::coerce(cx, value, cx.ty(place));
    places::expect_writable(cx, place, "assign to", cx.db.exprs[place].span);
    cx.push(ExprKind::Assign(place, value), cx.ty(place), span)
}

pub(super) fn compound_assign(
    cx: &mut BodyContext,
    op: BinaryOp,
    place: ExprId,
    value: ExprId,
    span: Span,
) -> ExprId {
    if any_error(cx.db, &[place, value]) {
        places::mark_written(cx.db, place);
        return cx.error_value(span);
    }
    let (ty, symbol) = (cx.ty(place), [op.symbol(), "="].concat());
    let mut operand = value;
    match (types::numeric(cx.db, ty), types::numeric(cx.db, cx.ty(value))) {
        // The right side takes the left side's scalar type first, as in slangc.
        (Some(to), Some(from)) if !op.is_shift() && to.element != Ty::BOOL => {
            let wanted = cx.db.types.shaped(from.shape, to.element);
            if convert::price(cx, value, wanted).is_some() {
                operand = convert::coerce(cx, value, wanted);
            }
        }
        (Some(_), Some(_)) => {}
        _ => {
            if let Ok(call) = call_operator(cx, &symbol, &[place, value], span) {
                return call;
            }
        }
    }
    update(cx, op, place, operand, false, span)
        .unwrap_or_else(|| report_operands(cx, &symbol, &[place, value], Vec::new(), span))
}

/// `++` and `--`. An overload for the postfix form is marked `__postfix`, or takes an extra `int`.
pub(super) fn step(
    cx: &mut BodyContext,
    op: BinaryOp,
    is_prefix: bool,
    place: ExprId,
    span: Span,
) -> ExprId {
    let (ty, symbol) = (cx.ty(place), op.symbol().repeat(2));
    if ty == Ty::ERROR {
        return place;
    }
    let one = cx.push(ExprKind::Int(1), Ty::INT, span);
    if types::numeric(cx.db, ty).is_none() {
        let mut overloads = operator_overloads(cx.db, &symbol, span);
        let other = if is_prefix { Keyword::Postfix } else { Keyword::Prefix };
        overloads.candidates.retain(|found| !cx.db.decls[found.decl].has(other));
        let forms: &[&[ExprId]] = if is_prefix { &[&[place]] } else { &[&[place, one], &[place]] };
        if let Some(chosen) =
            forms.iter().find_map(|args| overload::resolve(cx, &overloads, args).ok())
        {
            return calls::finish_call(cx, chosen, Object::Type, span);
        }
    }
    let unit = match types::numeric(cx.db, ty) {
        Some(numeric) if numeric.element != Ty::BOOL => {
            Some(convert::convert_element(cx, one, numeric.element, span))
        }
        None if ty.is_abstract(cx.db) => {
            let (unit, errors) = cx.attempt(|cx| constructors::construct(cx, ty, &[one], span));
            if errors.is_empty() { Some(unit) } else { None }
        }
        _ => None,
    };
    let update = unit.and_then(|unit| update(cx, op, place, unit, !is_prefix, span));
    update.unwrap_or_else(|| report_operands(cx, &symbol, &[place], Vec::new(), span))
}

fn update(
    cx: &mut BodyContext,
    op: BinaryOp,
    place: ExprId,
    operand: ExprId,
    yields_old: bool,
    span: Span,
) -> Option<ExprId> {
    let ty = cx.ty(place);
    let [old, held] = [ty, cx.ty(operand)].map(|ty| cx.new_local(Name::EMPTY, span, ty, None));
    let (left, right) = (cx.local_value(old, span), cx.local_value(held, span));
    let (result, errors) = cx.attempt(|cx| binary(cx, op, left, right, span));
    let new = convert::try_convert(cx, result, ty)?.value;
    if !errors.is_empty() {
        return None;
    }
    places::expect_writable(cx, place, "assign to", cx.db.exprs[place].span);
    Some(cx.push(ExprKind::Update(Update { place, operand, held, old, new, yields_old }), ty, span))
}

/// Arithmetic on bools is done in `int`.
fn promoted(numeric: Numeric) -> Numeric {
    match numeric.element {
        Ty::BOOL => Numeric { element: Ty::INT, scalars: ScalarSet::INTEGERS, ..numeric },
        _ => numeric,
    }
}
