//! Implicit conversions and their costs, by which overloads are ranked.

use super::{Object, Overloads, access, any_error, calls, lists, overload, places, pointers};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Name, Scalar};
use crate::front::check::bodies::{BodyContext, lambdas};
use crate::front::check::types::{self, LOSSY, scalar_cost};
use crate::front::check::{
    Database, ExprId, ExprKind, Kind, Mode, Numeric, ScalarSet, Shape, Ty, Type, bodies, decls,
    generics, names,
};
use crate::front::syntax::ast::{AttributeKind, Ident};
use crate::ir::{convert_number, round_float};

#[derive(Clone, Copy)]
pub struct Converted {
    pub value: ExprId,
    pub cost: u32,
}

/// An implicit conversion that has been priced. The common ones add nothing to the tree until
/// they are applied, so that an overload which loses leaves nothing behind.
#[derive(Clone, Copy)]
pub(super) struct Conversion {
    method: Method,
    pub cost: u32,
}

#[derive(Clone, Copy)]
enum Method {
    Identity,
    /// The types differ only in the order of their matrices.
    Reorder(Ty),
    Numeric(Numeric),
    Splat(Ty),
    /// A rare conversion, such as that of a list, whose only test is to build it.
    Built(ExprId),
}

impl From<Converted> for Conversion {
    fn from(Converted { value, cost }: Converted) -> Self {
        Self { method: Method::Built(value), cost }
    }
}

const REORDER: u32 = 1;
const TO_VECTOR: u32 = 2;
const TO_MATRIX: u32 = 10;
const DEREFERENCE: u32 = 10;
const FROM_LIST: u32 = 20;
const LITERAL_IN_RANGE: u32 = 23;
const TO_BASE: u32 = 50;
const TO_OPTIONAL: u32 = 150;
const FROM_ENUM: u32 = 160;
const BY_CONSTRUCTOR: u32 = 500;
const TO_GENERIC: u32 = 600;

pub fn coerce(cx: &mut BodyContext, value: ExprId, ty: Ty) -> ExprId {
    let (span, ty) = (cx.db.exprs[value].span, types::canonical(cx.db, cx.db.types.unordered(ty)));
    if cx.ty(value) == ty {
        return value;
    }
    if ty == Ty::ERROR || any_error(cx.db, &[value]) {
        return cx.error_value(span);
    }
    if let ExprKind::List(items) = cx.db.exprs[value].kind.clone() {
        return lists::initialize(cx, ty, &items, span);
    }
    match try_convert(cx, value, ty) {
        Some(Converted { value: converted, cost }) => {
            if cost >= LOSSY {
                warn_lossy(cx.db, value, ty);
            }
            converted
        }
        None if ty.is_interface(cx.db) && names::is_broken(cx.db, cx.ty(value)) => {
            cx.error_value(span)
        }
        None => {
            let message = explain_mismatch(cx.db, value, ty);
            cx.fail(Code::TypeMismatch, span, message)
        }
    }
}

pub(super) fn explain_mismatch(db: &mut Database, value: ExprId, ty: Ty) -> String {
    let from = db.ty(value);
    let (expected, found) = (ty.show(db), from.show(db));
    let hint = match (db.types[from], db.types[ty]) {
        _ if expected == found => "; they come from different interface values or scopes".into(),
        _ if ty.is_interface(db) => ", which does not conform to it".into(),
        (Type::Vector(_, have), Type::Vector(_, want)) => match (db.types[have], db.types[want]) {
            (Type::Int(have), Type::Int(want @ 1..=3)) if have > want => {
                format!("; take the components with `.{}`", &"xyz"[..want as usize])
            }
            _ => String::new(),
        },
        _ if types::integer_scalar(db, from).is_some()
            && types::integer_scalar(db, ty).is_some()
            && from != ty =>
        {
            format!("; convert it with `{expected}(…)`")
        }
        _ => String::new(),
    };
    format!("expected `{expected}`, found `{found}`{hint}")
}

pub(super) fn warn_lossy(db: &mut Database, value: ExprId, to: Ty) {
    let is_test = types::numeric(db, to).is_some_and(|numeric| numeric.element == Ty::BOOL);
    let is_float =
        types::numeric(db, to).is_some_and(|numeric| numeric.scalars.is_within(ScalarSet::FLOATS));
    let is_exact = match db.exprs[value].kind {
        ExprKind::Float(number) => is_float || number.fract() == 0.0,
        _ => false,
    };
    if !is_test && !is_exact {
        let (from, to) = (db.ty(value).show(db), to.show(db));
        let message = format!(
            "converting `{from}` to `{to}` may lose information; write `{to}(…)` if that is meant"
        );
        db.warn(Code::LossyConversion, db.exprs[value].span, message);
    }
}

/// Converts a value if it can, and reports nothing.
pub(super) fn try_convert(cx: &mut BodyContext, value: ExprId, to: Ty) -> Option<Converted> {
    let conversion = price(cx, value, to)?;
    Some(Converted { value: apply_conversion(cx, value, conversion), cost: conversion.cost })
}

/// Finds how a value converts to a type, and at what cost.
pub(super) fn price(cx: &mut BodyContext, value: ExprId, to: Ty) -> Option<Conversion> {
    let (from, to) = (cx.ty(value), cx.db.types.unordered(to));
    if from == to {
        return Some(Conversion { method: Method::Identity, cost: 0 });
    }
    if types::differ_only_in_order(cx.db, from, to) {
        return Some(Conversion { method: Method::Reorder(to), cost: REORDER });
    }
    if let (Some(from), Some(to)) = (types::numeric(cx.db, from), types::numeric(cx.db, to))
        && let Some(cost) = numeric_cost(cx.db, value, from, to)
    {
        return Some(Conversion { method: Method::Numeric(to), cost });
    }
    if matches!(cx.db.types[to], Type::Vector(element, _) | Type::Matrix(element, ..) if element == from)
    {
        return Some(Conversion { method: Method::Splat(to), cost: TO_VECTOR });
    }
    build_conversion(cx, value, to).map(Conversion::from)
}

pub(super) fn apply_conversion(
    cx: &mut BodyContext,
    value: ExprId,
    conversion: Conversion,
) -> ExprId {
    let span = cx.db.exprs[value].span;
    match conversion.method {
        Method::Identity => value,
        Method::Reorder(to) => cx.push(ExprKind::Convert(value), to, span),
        Method::Numeric(to) => convert_numeric(cx, value, to, span),
        Method::Splat(to) => cx.push(ExprKind::Splat(value), to, span),
        Method::Built(converted) => converted,
    }
}

/// The conversions of lists, buffers, structs, enums, lambdas and optionals.
fn build_conversion(cx: &mut BodyContext, value: ExprId, to: Ty) -> Option<Converted> {
    let (from, span) = (cx.ty(value), cx.db.exprs[value].span);
    let priced = |value, cost| Some(Converted { value, cost });
    if let ExprKind::List(items) = cx.db.exprs[value].kind.clone() {
        let (value, errors) = cx.attempt(|cx| lists::list_as(cx, to, &items, span));
        return if errors.is_empty() && cx.ty(value) == to {
            priced(value, FROM_LIST)
        } else {
            None
        };
    }
    // A parameter `T name[]` has the length of its argument, which may have none either.
    if let (Type::Array(element, len), Type::Array(wanted, Ty::UNSIZED)) =
        (cx.db.types[from], cx.db.types[to])
        && element == wanted
        && matches!(cx.db.types[len], Type::Param(param, _) if cx.db.decls[param].name == Name::EMPTY)
    {
        return priced(cx.push(ExprKind::Convert(value), to, span), REORDER);
    }
    if from.transparent_contents(cx.db).is_some() {
        let contents = access::contents(cx, value);
        let converted = try_convert(cx, contents, to)?;
        return priced(converted.value, converted.cost + DEREFERENCE);
    }
    if let Some(resource) = pointers::described_resource(cx, value, to) {
        return priced(resource, DEREFERENCE);
    }
    if let Some(base) = upcast(cx, value, to) {
        return priced(base, TO_BASE);
    }
    if let Some(enumeration) = from.as_kind(cx.db, Kind::Enum) {
        let tag = Ty::scalar(decls::enum_scalar(cx.db, enumeration.decl));
        let is_unscoped = cx.db.decls.has_attribute(enumeration.decl, AttributeKind::UnscopedEnum)
            || cx.db.decls[enumeration.decl].name == Name::EMPTY;
        let takes_it = |to: Numeric| is_unscoped || to.element == tag;
        if to == Ty::BOOL || types::numeric(cx.db, to).is_some_and(takes_it) {
            let value = convert_element(cx, value, tag, span);
            let converted = try_convert(cx, value, to)?;
            return priced(converted.value, converted.cost + FROM_ENUM);
        }
    }
    if to == Ty::BOOL
        && let Some(address) = pointers::address_bits(cx, value)
    {
        return priced(convert_element(cx, address, to, span), BY_CONSTRUCTOR);
    }
    if let Type::Function(..) = cx.db.types[to] {
        return lambdas::lambda_as_function(cx, value, to).and_then(|value| priced(value, TO_BASE));
    }
    if to.is_interface(cx.db) {
        return wrap(cx, value, to).and_then(|value| priced(value, TO_BASE));
    }
    if let Some(inner) = to.optional_of(cx.db)
        && let Some(converted) = convert_to_optional(cx, value, to, inner)
    {
        return Some(converted);
    }
    convert_by_constructor(cx, value, to)
}

fn numeric_cost(db: &mut Database, value: ExprId, from: Numeric, to: Numeric) -> Option<u32> {
    let shape = match (from.shape, to.shape) {
        (a, b) if a == b => 0,
        (Shape::Scalar, Shape::Matrix(..)) => TO_MATRIX,
        (Shape::Scalar, _) => TO_VECTOR,
        (Shape::Vector(len), Shape::Scalar | Shape::Vector(_)) if db.types.is_one(len) => TO_VECTOR,
        _ => return None,
    };
    let element = match (db.types[from.element], db.types[to.element], &db.exprs[value].kind) {
        _ if from.element == to.element => 0,
        (Type::Scalar(a), Type::Scalar(b), &ExprKind::Int(number))
            if a.is_integer() && b.is_integer() && b.wrap(number) == number =>
        {
            let changes_sign = a.is_signed_integer() != b.is_signed_integer();
            LITERAL_IN_RANGE + scalar_cost(a, b) / 10 + u32::from(changes_sign)
        }
        (Type::Scalar(a), Type::Scalar(b), _) => scalar_cost(a, b),
        (Type::Scalar(a), ..) if !a.is_float() || to.scalars.is_within(ScalarSet::FLOATS) => {
            TO_GENERIC
        }
        (_, Type::Scalar(_), _) => LOSSY - 1,
        _ => return None,
    };
    Some(shape + element)
}

/// Converts a number to any scalar type, and a scalar to any shape.
pub(super) fn convert_numeric(
    cx: &mut BodyContext,
    mut value: ExprId,
    to: Numeric,
    span: Span,
) -> ExprId {
    let Some(Numeric { mut shape, .. }) = types::numeric(cx.db, cx.ty(value)) else { return value };
    if shape != to.shape && shape != Shape::Scalar {
        (value, shape) = (access::part(cx, value, 0, span), Shape::Scalar);
    }
    let alike = cx.db.types.shaped(shape, to.element);
    let value = convert_element(cx, value, alike, span);
    if shape == to.shape {
        return value;
    }
    let ty = cx.db.types.shaped(to.shape, to.element);
    cx.push(ExprKind::Splat(value), ty, span)
}

/// Converts to another scalar type or to an enum, in the same shape. Literals stay literals.
pub fn convert_element(cx: &mut BodyContext, value: ExprId, to: Ty, span: Span) -> ExprId {
    let from = cx.ty(value);
    if from == to {
        return value;
    }
    let kind = match (
        cx.db.exprs[value].kind.clone(),
        types::integer_scalar(cx.db, to),
        cx.db.types[to],
    ) {
        (ExprKind::Int(number), Some(scalar), _) => ExprKind::Int(scalar.wrap(number)),
        (ExprKind::Int(number), _, Type::Scalar(scalar)) => {
            let source = types::integer_scalar(cx.db, from).unwrap_or(Scalar::I64);
            ExprKind::Float(f64::from_bits(convert_number(source, number as u64, scalar)))
        }
        (ExprKind::Float(number), None, Type::Scalar(scalar)) => {
            ExprKind::Float(round_float(scalar, number))
        }
        _ => ExprKind::Convert(value),
    };
    cx.push(kind, to, span)
}

/// The same place as a base struct, as the contents of its buffer, or as the type it holds.
pub(super) fn upcast(cx: &mut BodyContext, value: ExprId, to: Ty) -> Option<ExprId> {
    let mut value = value;
    while cx.ty(value) != to {
        let ty = cx.ty(value);
        value = match (cx.db.types[ty], cx.db.types[to]) {
            _ if ty.transparent_contents(cx.db).is_some() => access::contents(cx, value),
            (_, Type::Opened(_, interface)) if interface == ty => places::open(cx, value),
            (Type::Named(named), Type::Named(_)) => {
                let base = decls::base_struct(cx.db, named)?;
                cx.push(ExprKind::Field(value, 0), base, cx.db.exprs[value].span)
            }
            _ => return None,
        };
    }
    Some(value)
}

/// Converts an `out` or `inout` argument. Integers that differ only in sign convert both ways.
pub(super) fn convert_place(
    cx: &mut BodyContext,
    place: ExprId,
    to: Ty,
    mode: Mode,
) -> Option<Converted> {
    let to = cx.db.types.unordered(to);
    if let Some(value) = upcast(cx, place, to) {
        return Some(Converted { value, cost: if value == place { 0 } else { TO_BASE } });
    }
    if mode != Mode::Ref && types::differ_only_in_order(cx.db, cx.ty(place), to) {
        let value = cx.push(ExprKind::Convert(place), to, cx.db.exprs[place].span);
        cx.frame.converted_places.push(value);
        return Some(Converted { value, cost: REORDER });
    }
    let (a, b) = (types::numeric(cx.db, cx.ty(place))?, types::numeric(cx.db, to)?);
    let (Type::Scalar(x), Type::Scalar(y)) = (cx.db.types[a.element], cx.db.types[b.element])
    else {
        return None;
    };
    let is_alike = a.shape == b.shape && x.is_integer() && y.is_integer() && x.size() == y.size();
    if !is_alike || mode == Mode::Ref {
        return None;
    }
    let value = cx.push(ExprKind::Convert(place), to, cx.db.exprs[place].span);
    cx.frame.converted_places.push(value);
    Some(Converted { value, cost: scalar_cost(x, y) })
}

fn wrap(cx: &mut BodyContext, value: ExprId, interface: Ty) -> Option<ExprId> {
    let value = match cx.db.exprs[value].kind {
        ExprKind::FunctionValue(_) => lambdas::function_object(cx, value),
        _ => access::look_through(cx, value),
    };
    generics::witness(cx.db, cx.ty(value), interface)?;
    if !interface.needs_witness(cx.db) {
        return None;
    }
    Some(cx.push(ExprKind::Wrap(value), interface, cx.db.exprs[value].span))
}

fn convert_to_optional(
    cx: &mut BodyContext,
    value: ExprId,
    to: Ty,
    inner: Ty,
) -> Option<Converted> {
    let (from, span) = (cx.ty(value), cx.db.exprs[value].span);
    let none = cx.push(ExprKind::Zero, to, span);
    if from == Ty::NONE {
        return Some(Converted { value: none, cost: TO_OPTIONAL });
    }
    let some = |cx: &mut BodyContext, value| {
        let present = cx.push(ExprKind::Int(1), Ty::BOOL, span);
        cx.push(ExprKind::Construct([value, present].into()), to, span)
    };
    // An absent value stays absent, even where an `Optional` could hold it.
    if from.optional_of(cx.db).is_none() {
        let Converted { value, cost } = try_convert(cx, value, inner)?;
        return Some(Converted { value: some(cx, value), cost: cost + TO_OPTIONAL });
    }
    let mut cost = None;
    let value = cx.with_temporary(value, |cx, source| {
        let (held, present) = optional_parts(cx, source);
        let Some(converted) = try_convert(cx, held, inner) else { return none };
        cost = Some(converted.cost + 1);
        let held = some(cx, converted.value);
        cx.push(ExprKind::Conditional(present, held, none), to, span)
    });
    Some(Converted { value, cost: cost? })
}

/// The value of an `Optional`, and whether it has one.
pub fn optional_parts(cx: &mut BodyContext, optional: ExprId) -> (ExprId, ExprId) {
    let inner = cx.ty(optional).optional_of(cx.db).unwrap_or(Ty::ERROR);
    let span = cx.db.exprs[optional].span;
    (
        cx.push(ExprKind::Field(optional, 0), inner, span),
        cx.push(ExprKind::Field(optional, 1), Ty::BOOL, span),
    )
}

fn convert_by_constructor(cx: &mut BodyContext, value: ExprId, to: Ty) -> Option<Converted> {
    let can_have = to.as_kind(cx.db, Kind::Struct).is_some()
        || to.is_abstract(cx.db)
        || cx.db.index.has_implicit_extensions;
    if !can_have || cx.db.scope.is_converting {
        return None;
    }
    let mut candidates = names::members(cx.db, to, Name::INIT);
    candidates
        .retain(|found| cx.db.decls.has_attribute(found.decl, AttributeKind::ImplicitConversion));
    if candidates.is_empty() {
        return None;
    }
    let span = cx.db.exprs[value].span;
    let name = Ident { name: Name::INIT, span };
    // At most one constructor takes part in a conversion.
    cx.db.scope.is_converting = true;
    let chosen = overload::resolve(
        cx,
        &Overloads { name, candidates, object: Object::Type, explicit: None },
        &[value],
    );
    cx.db.scope.is_converting = false;
    let chosen = chosen.ok()?;
    let decl = chosen.callee.decl;
    let stated = cx
        .db
        .decls
        .attribute(decl, AttributeKind::ImplicitConversion)
        .cloned()
        .and_then(|attribute| bodies::attribute_argument(cx.db, decl, &attribute, 0));
    let cost = chosen.cost.saturating_add(stated.unwrap_or(BY_CONSTRUCTOR)).min(LOSSY - 1);
    Some(Converted { value: calls::finish_call(cx, chosen, Object::Type, span), cost })
}

/// The type that values of both types convert to.
pub fn join_types(cx: &mut BodyContext, a: Ty, b: Ty) -> Option<Ty> {
    if let (Some(a), Some(b)) = (types::numeric(cx.db, a), types::numeric(cx.db, b)) {
        let joined = cx.db.types.join_numeric(a, b)?;
        return Some(cx.db.types.shaped(joined.shape, joined.element));
    }
    [(a, b), (b, a)].into_iter().find_map(|(from, to)| {
        let local = cx.new_local(Name::EMPTY, Span::NONE, from, None);
        let value = cx.local_value(local, Span::NONE);
        price(cx, value, to).map(|_| to)
    })
}
