//! Operators: built in for numbers and enums, and functions named `operator+` for the rest.

use super::overload::Failure;
use super::{Object, Overloads};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name, UnaryOp};
use crate::front::check::{
    Checker, ExprId, ExprKind, Kind, ModuleId, Numeric, ScalarSet, Shape, Ty, Type, Update,
};
use crate::front::syntax::ast::{Ident, Keyword};

impl Checker<'_> {
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        if self.any_error(&[left, right]) {
            return self.error_value(span);
        }
        self.operator(op.symbol(), &[left, right], span, |this| {
            this.builtin_binary(op, left, right, span)
        })
    }

    /// `None` is the unary plus.
    pub(super) fn unary(&mut self, op: Option<UnaryOp>, operand: ExprId, span: Span) -> ExprId {
        if self.any_error(&[operand]) {
            return self.error_value(span);
        }
        self.operator(op.map_or("+", UnaryOp::symbol), &[operand], span, |this| {
            this.builtin_unary(op, operand, span)
        })
    }

    /// A user's overload that fits exactly wins, then the built-in meaning, then any overload.
    fn operator(
        &mut self,
        symbol: &str,
        args: &[ExprId],
        span: Span,
        builtin: impl FnOnce(&mut Self) -> Option<ExprId>,
    ) -> ExprId {
        if self.index.has_user_operators && self.module() != ModuleId::LIBRARY {
            let mut overloads = self.operator_overloads(symbol, span);
            overloads.candidates.retain(|it| {
                self.decls[it.decl].module != ModuleId::LIBRARY
                    && self.decls[it.decl].params.is_empty()
            });
            if let Ok(chosen) = self.resolve(&overloads, args)
                && chosen.cost == 0
            {
                return self.finish_call(chosen, Object::Type, span);
            }
        }
        if let Some(value) = builtin(self) {
            return value;
        }
        self.call_operator(symbol, args, span)
            .unwrap_or_else(|notes| self.report_operands(symbol, args, notes, span))
    }

    fn operator_overloads(&mut self, symbol: &str, span: Span) -> Overloads {
        let name = self.session.names.intern(&["operator", symbol].concat());
        let mut candidates = self.lookup(name);
        candidates.retain(|it| {
            self.decls[it.decl].kind == Kind::Function && self.signature(it.decl).receiver.is_none()
        });
        Overloads { name: Ident { name, span }, candidates, object: Object::Type, explicit: None }
    }

    /// Fails with what is to be said of the user's overloads.
    fn call_operator(
        &mut self,
        symbol: &str,
        args: &[ExprId],
        span: Span,
    ) -> Result<ExprId, Vec<String>> {
        let mut overloads = self.operator_overloads(symbol, span);
        let mut methods = Vec::new();
        for (at, &arg) in args.iter().enumerate() {
            let value = self.look_through(arg);
            for found in self.members(self.ty(value), overloads.name.name) {
                match self.signature(found.decl).receiver {
                    Some(_) if at == 0 => methods.push(found),
                    None if overloads.candidates.iter().all(|it| it.decl != found.decl) => {
                        overloads.candidates.push(found)
                    }
                    _ => {}
                }
            }
        }
        if !methods.is_empty() {
            let object = Object::Value(self.look_through(args[0]));
            let methods =
                Overloads { name: overloads.name, candidates: methods, object, explicit: None };
            if let Ok(chosen) = self.resolve(&methods, &args[1..]) {
                return Ok(self.finish_call(chosen, object, span));
            }
        }
        // Built-in operands must not reach the library's generic operators, which are made of these.
        if args.iter().all(|&arg| self.numeric(self.ty(arg)).is_some()) {
            overloads.candidates.retain(|it| self.decls[it.decl].module != ModuleId::LIBRARY);
        }
        match self.resolve(&overloads, args) {
            Ok(chosen) => Ok(self.finish_call(chosen, Object::Type, span)),
            Err(Failure::None(mut rejected)) => {
                rejected.retain(|it| self.decls[it.0].module != ModuleId::LIBRARY);
                Err(self.explain_candidates(rejected, args))
            }
            Err(failure) => {
                self.report_failed_call(&overloads, args, failure, span);
                Ok(self.error_value(span))
            }
        }
    }

    fn report_operands(
        &mut self,
        symbol: &str,
        args: &[ExprId],
        notes: Vec<String>,
        span: Span,
    ) -> ExprId {
        if args.iter().all(|&arg| !self.is_broken(self.ty(arg))) {
            let types: Vec<String> =
                args.iter().map(|&arg| format!("`{}`", self.show(self.ty(arg)))).collect();
            let message = format!("cannot apply `{symbol}` to {}", types.join(" and "));
            self.error(Code::InvalidOperands, span, message).notes = notes;
        }
        self.error_value(span)
    }

    fn builtin_binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        use BinaryOp::*;
        let types = (self.ty(left), self.ty(right));
        if types.0 == Ty::NONE || types.1 == Ty::NONE {
            return self.compare_with_none(
                op,
                if types.0 == Ty::NONE { right } else { left },
                span,
            );
        }
        let (left, right) = (self.as_number(left)?, self.as_number(right)?);
        let (a, b) = (self.numeric(self.ty(left))?, self.numeric(self.ty(right))?);
        let shape = self.join_shapes(a.shape, b.shape)?;
        let bools = Numeric { shape, element: Ty::BOOL, scalars: ScalarSet::BOOL };
        let is_bitwise = op.is_shift() || matches!(op, BitAnd | BitOr | BitXor);
        if is_bitwise && ![a, b].iter().all(|it| it.scalars.is_within(ScalarSet::BITS)) {
            return None;
        }
        let (first, second) = match op {
            And | Or => (bools, bools),
            ShiftLeft | ShiftRight => {
                (promoted(Numeric { shape, ..a }), promoted(Numeric { shape, ..b }))
            }
            _ => {
                let joined = self.join_numeric(a, b)?;
                let joined = if is_bitwise || matches!(op, Equal | NotEqual) {
                    joined
                } else {
                    promoted(joined)
                };
                (joined, joined)
            }
        };
        let left = self.convert_numeric(left, first, self.exprs[left].span);
        let right = self.convert_numeric(right, second, self.exprs[right].span);
        let ty = if op.is_comparison() { self.shaped(shape, Ty::BOOL) } else { self.ty(left) };
        let folded =
            match (&self.exprs[left].kind, &self.exprs[right].kind, self.types[first.element]) {
                (&ExprKind::Int(a), &ExprKind::Int(b), Type::Scalar(scalar)) => {
                    op.on_integers(scalar, a, b)
                }
                _ => None,
            };
        self.cx.frame.has_zero_divisor |=
            matches!((op, &self.exprs[right].kind), (Divide | Remainder, ExprKind::Int(0)));
        let kind = match folded {
            Some(value) => ExprKind::Int(value),
            None if matches!(op, And | Or) && shape == Shape::Scalar => {
                let settled = self.push(ExprKind::Int((op == Or).into()), Ty::BOOL, span);
                if op == And {
                    ExprKind::Conditional(left, right, settled)
                } else {
                    ExprKind::Conditional(left, settled, right)
                }
            }
            None => ExprKind::Binary(op, left, right),
        };
        let value = self.push(kind, ty, span);
        let keeps_enum =
            is_bitwise && types.0 == types.1 && self.as_kind(types.0, Kind::Enum).is_some();
        Some(if keeps_enum { self.convert_element(value, types.0, span) } else { value })
    }

    fn compare_with_none(&mut self, op: BinaryOp, optional: ExprId, span: Span) -> Option<ExprId> {
        self.optional_of(self.ty(optional))?;
        let (_, present) = self.optional_parts(optional);
        match op {
            BinaryOp::NotEqual => Some(present),
            BinaryOp::Equal => {
                Some(self.push(ExprKind::Unary(UnaryOp::Not, present), Ty::BOOL, span))
            }
            _ => None,
        }
    }

    fn builtin_unary(
        &mut self,
        op: Option<UnaryOp>,
        operand: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let original = self.ty(operand);
        let operand = self.as_number(operand)?;
        let numeric = self.numeric(self.ty(operand))?;
        let to = match op {
            Some(UnaryOp::Not) => {
                Numeric { element: Ty::BOOL, scalars: ScalarSet::BOOL, ..numeric }
            }
            Some(UnaryOp::BitNot) => {
                numeric.scalars.is_within(ScalarSet::BITS).then_some(numeric)?
            }
            _ => promoted(numeric),
        };
        let operand = self.convert_numeric(operand, to, span);
        let Some(op) = op else {
            return Some(self.push(ExprKind::Convert(operand), self.ty(operand), span));
        };
        let op = if to.element == Ty::BOOL { UnaryOp::Not } else { op };
        let kind = match (&self.exprs[operand].kind, self.types[to.element]) {
            (&ExprKind::Int(value), Type::Scalar(scalar)) => {
                ExprKind::Int(op.on_integer(scalar, value))
            }
            (&ExprKind::Float(value), _) => ExprKind::Float(-value),
            _ => ExprKind::Unary(op, operand),
        };
        let value = self.push(kind, self.ty(operand), span);
        let keeps_enum = op == UnaryOp::BitNot && self.as_kind(original, Kind::Enum).is_some();
        Some(if keeps_enum { self.convert_element(value, original, span) } else { value })
    }

    pub(super) fn conditional(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
        span: Span,
    ) -> ExprId {
        if self.any_error(&[condition, then, otherwise]) {
            return self.error_value(span);
        }
        let (then, otherwise) = (self.dereference(then), self.dereference(otherwise));
        let (a, b) = (self.ty(then), self.ty(otherwise));
        let shape = self.numeric(self.ty(condition)).map_or(Shape::Scalar, |it| it.shape);
        let mut joined = if a == b && a != Ty::LIST { Some(a) } else { self.join_types(a, b) };
        if shape != Shape::Scalar {
            let numeric = joined.and_then(|ty| self.numeric(ty));
            joined = numeric
                .and_then(|it| Some((self.join_shapes(shape, it.shape)?, it.element)))
                .map(|it| self.shaped(it.0, it.1));
        }
        let Some(ty) = joined.filter(|&ty| ty != Ty::LIST) else {
            let message = format!(
                "the two sides of `?:` are `{}` and `{}`, which have no common type here",
                self.show(a),
                self.show(b)
            );
            return self.fail(Code::TypeMismatch, span, message);
        };
        let test = self.shaped(shape, Ty::BOOL);
        let (condition, then, otherwise) =
            (self.coerce(condition, test), self.coerce(then, ty), self.coerce(otherwise, ty));
        let kind = if shape == Shape::Scalar { ExprKind::Conditional } else { ExprKind::Select };
        self.push(kind(condition, then, otherwise), ty, span)
    }

    pub(in crate::front::check) fn assign(
        &mut self,
        place: ExprId,
        value: ExprId,
        span: Span,
    ) -> ExprId {
        if self.is_atomic(self.ty(place)) {
            return self.call_method(place, "store", &[value], span);
        }
        let value = self.coerce(value, self.ty(place));
        self.expect_writable(place, "assign to", self.exprs[place].span);
        self.push(ExprKind::Assign(place, value), self.ty(place), span)
    }

    pub(super) fn compound_assign(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        value: ExprId,
        span: Span,
    ) -> ExprId {
        if self.any_error(&[place, value]) {
            self.mark_written(place);
            return self.error_value(span);
        }
        let (ty, symbol) = (self.ty(place), [op.symbol(), "="].concat());
        let mut operand = value;
        match (self.numeric(ty), self.numeric(self.ty(value))) {
            // The right side takes the left side's scalar type first, as in slangc.
            (Some(to), Some(from)) if !op.is_shift() && to.element != Ty::BOOL => {
                let wanted = self.shaped(from.shape, to.element);
                if self.price(value, wanted).is_some() {
                    operand = self.coerce(value, wanted);
                }
            }
            (Some(_), Some(_)) => {}
            _ => {
                if let Ok(call) = self.call_operator(&symbol, &[place, value], span) {
                    return call;
                }
            }
        }
        self.update(op, place, operand, false, span)
            .unwrap_or_else(|| self.report_operands(&symbol, &[place, value], Vec::new(), span))
    }

    /// `++` and `--`. An overload for the postfix form is marked `__postfix`, or takes an extra `int`.
    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        is_prefix: bool,
        place: ExprId,
        span: Span,
    ) -> ExprId {
        let (ty, symbol) = (self.ty(place), op.symbol().repeat(2));
        if ty == Ty::ERROR {
            return place;
        }
        let one = self.push(ExprKind::Int(1), Ty::INT, span);
        if self.numeric(ty).is_none() {
            let mut overloads = self.operator_overloads(&symbol, span);
            let other = if is_prefix { Keyword::Postfix } else { Keyword::Prefix };
            overloads.candidates.retain(|it| !self.decls[it.decl].has(other));
            let forms: &[&[ExprId]] =
                if is_prefix { &[&[place]] } else { &[&[place, one], &[place]] };
            if let Some(chosen) = forms.iter().find_map(|args| self.resolve(&overloads, args).ok())
            {
                return self.finish_call(chosen, Object::Type, span);
            }
        }
        let unit = match self.numeric(ty) {
            Some(numeric) if numeric.element != Ty::BOOL => {
                Some(self.convert_element(one, numeric.element, span))
            }
            None if self.is_abstract(ty) => {
                Some(self.attempt(|this| this.construct(ty, &[one], span)))
                    .filter(|it| it.1.is_empty())
                    .map(|it| it.0)
            }
            _ => None,
        };
        let update = unit.and_then(|unit| self.update(op, place, unit, !is_prefix, span));
        update.unwrap_or_else(|| self.report_operands(&symbol, &[place], Vec::new(), span))
    }

    fn update(
        &mut self,
        op: BinaryOp,
        place: ExprId,
        operand: ExprId,
        yields_old: bool,
        span: Span,
    ) -> Option<ExprId> {
        let ty = self.ty(place);
        let [old, held] =
            [ty, self.ty(operand)].map(|ty| self.new_local(Name::EMPTY, span, ty, None));
        let (left, right) = (self.local_value(old, span), self.local_value(held, span));
        let (result, errors) = self.attempt(|this| this.binary(op, left, right, span));
        let new = self.try_convert(result, ty).filter(|_| errors.is_empty())?.value;
        self.expect_writable(place, "assign to", self.exprs[place].span);
        Some(self.push(
            ExprKind::Update(Update { place, operand: (held, operand), old, new, yields_old }),
            ty,
            span,
        ))
    }
}

/// Arithmetic on bools is done in `int`.
fn promoted(numeric: Numeric) -> Numeric {
    match numeric.element {
        Ty::BOOL => Numeric { element: Ty::INT, scalars: ScalarSet::INTEGERS, ..numeric },
        _ => numeric,
    }
}
