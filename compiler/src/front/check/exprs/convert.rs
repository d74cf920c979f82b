//! Implicit conversions and their costs, by which overloads are ranked.

use super::{Object, Overloads};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Name, Scalar};
use crate::front::check::{
    Builtin, Checker, ExprId, ExprKind, Kind, Mode, Numeric, ScalarSet, Shape, Ty, Type,
};
use crate::front::syntax::ast::{AttributeKind, Ident};
use crate::ir::{convert_number, round_float};

#[derive(Clone, Copy)]
pub(in crate::front::check) struct Converted {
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
    /// To a type that differs only in the order of its matrices.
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
/// From here on a conversion earns a warning.
pub(super) const LOSSY: u32 = 900;

pub(in crate::front::check) fn scalar_cost(from: Scalar, to: Scalar) -> u32 {
    // Among widenings, the smallest wins.
    let growth = to.size().saturating_sub(from.size());
    match (from, to) {
        _ if from == to => 0,
        (Scalar::Bool, Scalar::I32) => 120,
        (Scalar::Bool, _) if to.is_integer() => 130,
        (_, Scalar::Bool) => LOSSY,
        _ if from.is_float() => {
            if to.is_float() && growth > 0 {
                150 + growth
            } else {
                LOSSY
            }
        }
        (_, Scalar::F32) => 400,
        (_, Scalar::F64) => 450,
        (_, Scalar::F16) => 500,
        _ if to.size() < from.size() => LOSSY,
        _ if from.is_signed_integer() == to.is_signed_integer() => 150 + growth,
        _ if from.is_signed_integer() => 250 + growth,
        _ if growth > 0 => 200 + growth,
        _ => 300,
    }
}

impl Checker<'_> {
    pub(in crate::front::check) fn coerce(&mut self, value: ExprId, ty: Ty) -> ExprId {
        let (span, ty) = (self.exprs[value].span, self.canonical(self.types.unordered(ty)));
        if self.ty(value) == ty {
            return value;
        }
        if ty == Ty::ERROR || self.any_error(&[value]) {
            return self.error_value(span);
        }
        if let ExprKind::List(items) = self.exprs[value].kind.clone() {
            return self.initialize(ty, &items, span);
        }
        match self.try_convert(value, ty) {
            Some(Converted { value: converted, cost }) => {
                if cost >= LOSSY {
                    self.warn_lossy(value, ty);
                }
                converted
            }
            None if self.is_interface(ty) && self.is_broken(self.ty(value)) => {
                self.error_value(span)
            }
            None => {
                let message = self.explain_mismatch(value, ty);
                self.fail(Code::TypeMismatch, span, message)
            }
        }
    }

    pub(super) fn explain_mismatch(&mut self, value: ExprId, ty: Ty) -> String {
        let from = self.ty(value);
        let (expected, found) = (self.show(ty), self.show(from));
        let hint = match (self.types[from], self.types[ty]) {
            _ if expected == found => {
                "; they come from different interface values or scopes".into()
            }
            _ if self.is_interface(ty) => ", which does not conform to it".into(),
            (Type::Vector(_, have), Type::Vector(_, want)) => {
                match (self.types[have], self.types[want]) {
                    (Type::Int(have), Type::Int(want @ 1..=3)) if have > want => {
                        format!("; take the components with `.{}`", &"xyz"[..want as usize])
                    }
                    _ => String::new(),
                }
            }
            _ if self.integer_scalar(from).is_some()
                && self.integer_scalar(ty).is_some()
                && from != ty =>
            {
                format!("; convert it with `{expected}(…)`")
            }
            _ => String::new(),
        };
        format!("expected `{expected}`, found `{found}`{hint}")
    }

    pub(super) fn warn_lossy(&mut self, value: ExprId, to: Ty) {
        let is_test = self.numeric(to).is_some_and(|it| it.element == Ty::BOOL);
        let is_float = self.numeric(to).is_some_and(|it| it.scalars.is_within(ScalarSet::FLOATS));
        let is_exact = match self.exprs[value].kind {
            ExprKind::Float(number) => is_float || number.fract() == 0.0,
            _ => false,
        };
        if !is_test && !is_exact {
            let (from, to) = (self.show(self.ty(value)), self.show(to));
            let message = format!(
                "converting `{from}` to `{to}` may lose information; write `{to}(…)` if that is meant"
            );
            self.warn(Code::LossyConversion, self.exprs[value].span, message);
        }
    }

    /// Converts a value if it can, and reports nothing.
    pub(in crate::front::check) fn try_convert(
        &mut self,
        value: ExprId,
        to: Ty,
    ) -> Option<Converted> {
        let conversion = self.price(value, to)?;
        Some(Converted { value: self.apply_conversion(value, conversion), cost: conversion.cost })
    }

    /// Finds how a value converts to a type, and at what cost.
    pub(super) fn price(&mut self, value: ExprId, to: Ty) -> Option<Conversion> {
        let (from, to) = (self.ty(value), self.types.unordered(to));
        if from == to {
            return Some(Conversion { method: Method::Identity, cost: 0 });
        }
        if self.differ_only_in_order(from, to) {
            return Some(Conversion { method: Method::Reorder(to), cost: REORDER });
        }
        if let (Some(from), Some(to)) = (self.numeric(from), self.numeric(to))
            && let Some(cost) = self.numeric_cost(value, from, to)
        {
            return Some(Conversion { method: Method::Numeric(to), cost });
        }
        if matches!(self.types[to], Type::Vector(element, _) | Type::Matrix(element, ..) if element == from)
        {
            return Some(Conversion { method: Method::Splat(to), cost: TO_VECTOR });
        }
        self.build_conversion(value, to).map(Conversion::from)
    }

    pub(super) fn apply_conversion(&mut self, value: ExprId, conversion: Conversion) -> ExprId {
        let span = self.exprs[value].span;
        match conversion.method {
            Method::Identity => value,
            Method::Reorder(to) => self.push(ExprKind::Convert(value), to, span),
            Method::Numeric(to) => self.convert_numeric(value, to, span),
            Method::Splat(to) => self.push(ExprKind::Splat(value), to, span),
            Method::Built(converted) => converted,
        }
    }

    /// The conversions of lists, buffers, structs, enums, lambdas and optionals.
    fn build_conversion(&mut self, value: ExprId, to: Ty) -> Option<Converted> {
        let (from, span) = (self.ty(value), self.exprs[value].span);
        let priced = |value, cost| Some(Converted { value, cost });
        if let ExprKind::List(items) = self.exprs[value].kind.clone() {
            let (value, errors) = self.attempt(|this| this.list_as(to, &items, span));
            return if errors.is_empty() && self.ty(value) == to {
                priced(value, FROM_LIST)
            } else {
                None
            };
        }
        if self.transparent_contents(from).is_some() {
            let contents = self.contents(value);
            let converted = self.try_convert(contents, to)?;
            return priced(converted.value, converted.cost + DEREFERENCE);
        }
        if let Some(base) = self.upcast(value, to) {
            return priced(base, TO_BASE);
        }
        if let Some(enumeration) = self.as_kind(from, Kind::Enum) {
            let tag = Ty::scalar(self.enum_scalar(enumeration.decl));
            let is_unscoped = self.has_attribute(enumeration.decl, AttributeKind::UnscopedEnum)
                || self.decls[enumeration.decl].name == Name::EMPTY;
            if to == tag || to == Ty::BOOL || is_unscoped && self.numeric(to).is_some() {
                let value = self.convert_element(value, tag, span);
                let converted = self.try_convert(value, to)?;
                return priced(converted.value, converted.cost + FROM_ENUM);
            }
        }
        if let Type::Function(..) = self.types[to] {
            return self.lambda_as_function(value, to).and_then(|value| priced(value, TO_BASE));
        }
        if self.is_interface(to) {
            return self.wrap(value, to).and_then(|value| priced(value, TO_BASE));
        }
        if let Some(inner) = self.optional_of(to)
            && let Some(converted) = self.convert_to_optional(value, to, inner)
        {
            return Some(converted);
        }
        self.convert_by_constructor(value, to)
    }

    fn numeric_cost(&mut self, value: ExprId, from: Numeric, to: Numeric) -> Option<u32> {
        let shape = match (from.shape, to.shape) {
            (a, b) if a == b => 0,
            (Shape::Scalar, Shape::Matrix(..)) => TO_MATRIX,
            (Shape::Scalar, _) => TO_VECTOR,
            (Shape::Vector(len), Shape::Scalar | Shape::Vector(_)) if self.is_one(len) => TO_VECTOR,
            _ => return None,
        };
        let element =
            match (self.types[from.element], self.types[to.element], &self.exprs[value].kind) {
                _ if from.element == to.element => 0,
                (Type::Scalar(a), Type::Scalar(b), &ExprKind::Int(number))
                    if a.is_integer() && b.is_integer() && b.wrap(number) == number =>
                {
                    LITERAL_IN_RANGE + scalar_cost(a, b) / 10
                }
                (Type::Scalar(a), Type::Scalar(b), _) => scalar_cost(a, b),
                (Type::Scalar(a), ..)
                    if !a.is_float() || to.scalars.is_within(ScalarSet::FLOATS) =>
                {
                    TO_GENERIC
                }
                (_, Type::Scalar(_), _) => LOSSY - 1,
                _ => return None,
            };
        Some(shape + element)
    }

    /// To any scalar type, and from a scalar to any shape.
    pub(super) fn convert_numeric(&mut self, mut value: ExprId, to: Numeric, span: Span) -> ExprId {
        let Some(Numeric { mut shape, .. }) = self.numeric(self.ty(value)) else { return value };
        if shape != to.shape && shape != Shape::Scalar {
            (value, shape) = (self.part(value, 0, span), Shape::Scalar);
        }
        let alike = self.shaped(shape, to.element);
        let value = self.convert_element(value, alike, span);
        if shape == to.shape {
            return value;
        }
        let ty = self.shaped(to.shape, to.element);
        self.push(ExprKind::Splat(value), ty, span)
    }

    /// To another scalar type or an enum, in the same shape. Literals stay literals.
    pub(in crate::front::check) fn convert_element(
        &mut self,
        value: ExprId,
        to: Ty,
        span: Span,
    ) -> ExprId {
        let from = self.ty(value);
        if from == to {
            return value;
        }
        let kind = match (self.exprs[value].kind.clone(), self.integer_scalar(to), self.types[to]) {
            (ExprKind::Int(number), Some(scalar), _) => ExprKind::Int(scalar.wrap(number)),
            (ExprKind::Int(number), _, Type::Scalar(scalar)) => {
                let source = self.integer_scalar(from).unwrap_or(Scalar::I64);
                ExprKind::Float(f64::from_bits(convert_number(source, number as u64, scalar)))
            }
            (ExprKind::Float(number), None, Type::Scalar(scalar)) => {
                ExprKind::Float(round_float(scalar, number))
            }
            _ => ExprKind::Convert(value),
        };
        self.push(kind, to, span)
    }

    /// The same place as a base struct, as the contents of its buffer, or as the type it holds.
    pub(super) fn upcast(&mut self, value: ExprId, to: Ty) -> Option<ExprId> {
        let mut value = value;
        while self.ty(value) != to {
            let ty = self.ty(value);
            value = match (self.types[ty], self.types[to]) {
                _ if self.transparent_contents(ty).is_some() => self.contents(value),
                (_, Type::Opened(_, interface)) if interface == ty => self.open(value),
                (Type::Named(it), Type::Named(_)) => {
                    let base = self.base_struct(it)?;
                    self.push(ExprKind::Field(value, 0), base, self.exprs[value].span)
                }
                _ => return None,
            };
        }
        Some(value)
    }

    /// For an `out` or `inout` argument. Integers that differ only in sign are converted both ways.
    pub(super) fn convert_place(&mut self, place: ExprId, to: Ty, mode: Mode) -> Option<Converted> {
        let to = self.types.unordered(to);
        if let Some(value) = self.upcast(place, to) {
            return Some(Converted { value, cost: if value == place { 0 } else { TO_BASE } });
        }
        if mode != Mode::Ref && self.differ_only_in_order(self.ty(place), to) {
            let value = self.push(ExprKind::Convert(place), to, self.exprs[place].span);
            self.cx.frame.converted_places.push(value);
            return Some(Converted { value, cost: REORDER });
        }
        let (a, b) = (self.numeric(self.ty(place))?, self.numeric(to)?);
        let (Type::Scalar(x), Type::Scalar(y)) = (self.types[a.element], self.types[b.element])
        else {
            return None;
        };
        let is_alike =
            a.shape == b.shape && x.is_integer() && y.is_integer() && x.size() == y.size();
        (is_alike && mode != Mode::Ref).then(|| {
            let value = self.push(ExprKind::Convert(place), to, self.exprs[place].span);
            self.cx.frame.converted_places.push(value);
            Converted { value, cost: scalar_cost(x, y) }
        })
    }

    fn wrap(&mut self, value: ExprId, interface: Ty) -> Option<ExprId> {
        let value = match self.exprs[value].kind {
            ExprKind::FunctionValue(_) => self.function_object(value),
            _ => self.look_through(value),
        };
        self.witness(self.ty(value), interface).filter(|_| self.needs_witness(interface))?;
        Some(self.push(ExprKind::Wrap(value), interface, self.exprs[value].span))
    }

    fn convert_to_optional(&mut self, value: ExprId, to: Ty, inner: Ty) -> Option<Converted> {
        let (from, span) = (self.ty(value), self.exprs[value].span);
        let none = self.push(ExprKind::Zero, to, span);
        if from == Ty::NONE {
            return Some(Converted { value: none, cost: TO_OPTIONAL });
        }
        let some = |this: &mut Self, value| {
            let present = this.push(ExprKind::Int(1), Ty::BOOL, span);
            this.push(ExprKind::Construct([value, present].into()), to, span)
        };
        // An absent value stays absent, even where an `Optional` could hold it.
        if self.optional_of(from).is_none() {
            let Converted { value, cost } = self.try_convert(value, inner)?;
            return Some(Converted { value: some(self, value), cost: cost + TO_OPTIONAL });
        }
        let mut cost = None;
        let value = self.with_temporary(value, |this, source| {
            let (held, present) = this.optional_parts(source);
            let Some(converted) = this.try_convert(held, inner) else { return none };
            cost = Some(converted.cost + 1);
            let held = some(this, converted.value);
            this.push(ExprKind::Conditional(present, held, none), to, span)
        });
        Some(Converted { value, cost: cost? })
    }

    /// The value of an `Optional`, and whether it has one.
    pub(in crate::front::check) fn optional_parts(&mut self, optional: ExprId) -> (ExprId, ExprId) {
        let (inner, span) =
            (self.optional_of(self.ty(optional)).unwrap_or(Ty::ERROR), self.exprs[optional].span);
        (
            self.push(ExprKind::Field(optional, 0), inner, span),
            self.push(ExprKind::Field(optional, 1), Ty::BOOL, span),
        )
    }

    fn convert_by_constructor(&mut self, value: ExprId, to: Ty) -> Option<Converted> {
        let can_have = self.as_kind(to, Kind::Struct).is_some()
            || self.is_abstract(to)
            || self.index.has_implicit_extensions;
        if !can_have || self.cx.frame.is_converting {
            return None;
        }
        let mut candidates = self.members(to, Name::INIT);
        candidates.retain(|it| self.has_attribute(it.decl, AttributeKind::ImplicitConversion));
        if candidates.is_empty() {
            return None;
        }
        let span = self.exprs[value].span;
        let name = Ident { name: Name::INIT, span };
        // At most one constructor takes part in a conversion.
        self.cx.frame.is_converting = true;
        let chosen = self.resolve(
            &Overloads { name, candidates, object: Object::Type, explicit: None },
            &[value],
        );
        self.cx.frame.is_converting = false;
        let chosen = chosen.ok()?;
        let decl = chosen.callee.decl;
        let stated = self
            .attribute(decl, AttributeKind::ImplicitConversion)
            .cloned()
            .and_then(|it| self.attribute_argument(decl, &it, 0));
        let cost = chosen.cost.saturating_add(stated.unwrap_or(BY_CONSTRUCTOR)).min(LOSSY - 1);
        Some(Converted { value: self.finish_call(chosen, Object::Type, span), cost })
    }

    /// The type that values of both types convert to.
    pub(in crate::front::check) fn join_types(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        if let (Some(a), Some(b)) = (self.numeric(a), self.numeric(b)) {
            let joined = self.join_numeric(a, b)?;
            return Some(self.shaped(joined.shape, joined.element));
        }
        [(a, b), (b, a)].into_iter().find_map(|(from, to)| {
            let local = self.new_local(Name::EMPTY, Span::NONE, from, None);
            let value = self.local_value(local, Span::NONE);
            self.price(value, to).map(|_| to)
        })
    }

    pub fn is_atomic(&self, ty: Ty) -> bool {
        matches!(self.as_builtin(ty), Some((Builtin::Atomic, _)))
    }
}
