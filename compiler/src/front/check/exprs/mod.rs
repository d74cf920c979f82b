//! Expressions.

mod access;
mod call;
mod candidate;
mod constant;
mod construct;
mod convert;
mod failed_call;
mod generality;
mod lists;
mod operators;
mod overload;
mod packs;
mod places;
mod reference;
mod type_tests;

pub(super) use candidate::Scratch;
pub(super) use convert::scalar_cost;
pub(super) use packs::Expansion;

use super::names::Found;
use super::{
    Checker, DeclId, Expr, ExprId, ExprKind, Frozen, LibraryItem, Local, LocalId, Ty, Type,
};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name};
use crate::front::syntax::ast::{self, ExprKind as Syntax, Ident};

/// What an expression stands for.
pub(super) enum Meaning {
    Value(ExprId),
    Type(Ty),
    /// A generic type without its arguments.
    Generic(Found),
    Namespace(DeclId),
    Functions(Overloads),
}

pub(super) struct Overloads {
    pub name: Ident,
    pub candidates: Vec<Found>,
    pub object: Object,
    /// The generic arguments that were written.
    pub explicit: Option<Vec<Ty>>,
}

/// What stands before the dot.
#[derive(Clone, Copy)]
pub(super) enum Object {
    /// Nothing: an instance member is one of `this`.
    Implicit,
    /// A type or namespace.
    Type,
    Value(ExprId),
}

impl Checker<'_> {
    pub(super) fn push(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        let ty = self.canonical(ty);
        self.exprs.push(Expr { kind, ty: self.types.unordered(ty), order: None, span })
    }

    pub(super) fn error_value(&mut self, span: Span) -> ExprId {
        self.exprs.push(Expr { kind: ExprKind::Error, ty: Ty::ERROR, order: None, span })
    }

    pub(super) fn fail(&mut self, code: Code, span: Span, message: impl Into<String>) -> ExprId {
        self.error(code, span, message);
        self.error_value(span)
    }

    #[inline(always)]
    pub fn ty(&self, value: ExprId) -> Ty {
        self.exprs[value].ty
    }

    fn any_error(&self, values: &[ExprId]) -> bool {
        values.iter().any(|&value| match &self.exprs[value].kind {
            ExprKind::List(items) => self.any_error(items),
            _ => self.ty(value) == Ty::ERROR,
        })
    }

    pub(super) fn value(&mut self, syntax: &ast::Expr) -> ExprId {
        let meaning = self.meaning(syntax);
        self.expect_value(meaning, syntax.span)
    }

    /// An unknown callee may be a misspelled `sizeof`, so it takes types too.
    fn any_arguments(&mut self, all: &[ast::Expr]) -> Vec<ExprId> {
        let value = |syntax| match self.meaning(syntax) {
            Meaning::Value(value) => Some(value),
            _ => None,
        };
        all.iter().filter_map(value).collect()
    }

    pub(super) fn value_as(&mut self, syntax: &ast::Expr, ty: Ty) -> ExprId {
        let value = self.value(syntax);
        self.coerce(value, ty)
    }

    pub(super) fn expect_value(&mut self, meaning: Meaning, span: Span) -> ExprId {
        match meaning {
            Meaning::Value(value) => value,
            Meaning::Type(Ty::ERROR) => self.error_value(span),
            Meaning::Functions(overloads) => self.function_value(overloads, span),
            other => {
                let message = format!("expected a value, found {}", self.describe(&other));
                self.fail(Code::WrongKindOfName, span, message)
            }
        }
    }

    pub(super) fn describe(&self, meaning: &Meaning) -> String {
        match meaning {
            Meaning::Value(value) => format!("a value of type `{}`", self.show(self.ty(*value))),
            Meaning::Type(ty) => format!("the type `{}`", self.show(*ty)),
            Meaning::Generic(found) => format!("the type `{}`", self.name(found.decl)),
            Meaning::Namespace(decl) => format!("the namespace `{}`", self.name(*decl)),
            Meaning::Functions(overloads) => {
                format!("the function `{}`", self.text(overloads.name.name))
            }
        }
    }

    pub(super) fn namespace(&mut self, syntax: &ast::Expr) -> Option<DeclId> {
        match self.meaning(syntax) {
            Meaning::Namespace(namespace) => return Some(namespace),
            Meaning::Value(value) if self.ty(value) == Ty::ERROR => {}
            other => {
                let message = format!("expected a namespace, found {}", self.describe(&other));
                self.error(Code::WrongKindOfName, syntax.span, message);
            }
        }
        None
    }

    pub(super) fn meaning(&mut self, syntax: &ast::Expr) -> Meaning {
        match self.ordered_meaning(syntax) {
            Meaning::Type(ty) => Meaning::Type(self.types.unordered(ty)),
            other => other,
        }
    }

    /// Like [`Self::meaning`], but a type keeps its matrix order.
    pub(super) fn ordered_meaning(&mut self, syntax: &ast::Expr) -> Meaning {
        let span = syntax.span;
        Meaning::Value(match &syntax.kind {
            Syntax::Name(name) => return self.name_meaning(Ident { name: *name, span }),
            Syntax::GlobalName(name) => return self.global_meaning(Ident { name: *name, span }),
            Syntax::Member(object, name) => {
                return match (self.meaning(object), self.text(name.name)) {
                    (Meaning::Functions(overloads), which @ ("fwd_diff" | "bwd_diff")) => {
                        self.derivatives_of(overloads, which == "bwd_diff", object.span)
                    }
                    (meaning, _) => self.member(meaning, *name, span),
                };
            }
            Syntax::Generic(generic, args) => {
                return self.with_generic_arguments(generic, args, span);
            }
            Syntax::Index(object, indices) => match self.ordered_meaning(object) {
                element @ (Meaning::Type(_) | Meaning::Generic(_)) => {
                    let element = self.expect_ordered_type(element, object.span);
                    return Meaning::Type(self.array_type(element, indices, span));
                }
                meaning => {
                    let (object, indices) =
                        (self.expect_value(meaning, object.span), self.arguments(indices));
                    self.index(object, &indices, span)
                }
            },
            Syntax::Integer(value, scalar) => {
                self.push(ExprKind::Int(scalar.wrap(*value as i64)), Ty::scalar(*scalar), span)
            }
            Syntax::Float(value, scalar) => self.push(
                ExprKind::Float(crate::ir::round_float(*scalar, *value)),
                Ty::scalar(*scalar),
                span,
            ),
            Syntax::Bool(value) => self.push(ExprKind::Int((*value).into()), Ty::BOOL, span),
            Syntax::String(text) => {
                let ty = self.library_type(LibraryItem::String, &[]);
                self.push(ExprKind::Text(*text), ty, span)
            }
            Syntax::None => self.push(ExprKind::Zero, Ty::NONE, span),
            Syntax::List(items) => {
                let items = self.arguments(items);
                self.push(ExprKind::List(items.into()), Ty::LIST, span)
            }
            Syntax::Call(callee, args) => {
                if let (&Syntax::Name(name), [pack]) = (&callee.kind, &args[..])
                    && let Some(part) = self.pack_part_named(name)
                {
                    return self.part_of_pack(part, pack, span);
                }
                let (callee, order) = match self.ordered_meaning(callee) {
                    Meaning::Type(ty) => {
                        (Meaning::Type(self.types.unordered(ty)), self.types.order(ty))
                    }
                    other => (other, None),
                };
                let args = match callee {
                    Meaning::Value(it) if self.ty(it) == Ty::ERROR => self.any_arguments(args),
                    _ => self.arguments(args),
                };
                let value = self.call(callee, &args, span);
                self.exprs[value].order = order;
                value
            }
            Syntax::Cast(ty, operand) => {
                let (ty, operand) = (self.ordered_type(ty), self.value(operand));
                let value = self.cast(self.types.unordered(ty), operand, span);
                self.exprs[value].order = self.types.order(ty);
                value
            }
            Syntax::Binary(op, left, right) => match (op, self.meaning(left)) {
                (BinaryOp::BitAnd, Meaning::Type(left)) => {
                    let right = self.written_type(right);
                    return Meaning::Type(self.types.intern(Type::Both(left, right)));
                }
                (_, meaning) => {
                    let left = self.expect_value(meaning, left.span);
                    let right = self
                        .assuming((*op == BinaryOp::And).then_some(left), |this| this.value(right));
                    self.binary(*op, left, right, span)
                }
            },
            Syntax::Modified(ast::Keyword::NoDiff, inner) => match self.ordered_meaning(inner) {
                Meaning::Value(value) => {
                    self.check_no_diff(value, span);
                    self.without_derivative(value)
                }
                meaning => return meaning,
            },
            Syntax::Derivative { backward, function } => {
                return self.derivative_meaning(function, *backward);
            }
            // `unorm` and `snorm` are read from the syntax where a variable is lowered.
            Syntax::Modified(keyword, inner) => match self.ordered_meaning(inner) {
                Meaning::Type(ty) => {
                    return Meaning::Type(self.with_order(ty, keyword.matrix_order()));
                }
                meaning => return meaning,
            },
            Syntax::FunctionType(params, result) => {
                let params: Vec<Ty> = params.iter().map(|it| self.value_type(it)).collect();
                let (params, result) = (self.types.list(&params), self.written_type(result));
                return Meaning::Type(self.types.intern(Type::Function(params, result)));
            }
            Syntax::Expand(pattern) => return self.expansion(pattern, span),
            Syntax::Each(pack) => return self.each_element(pack, span),
            _ => self.operation(syntax),
        })
    }

    /// The expressions that can only be values.
    fn operation(&mut self, syntax: &ast::Expr) -> ExprId {
        let span = syntax.span;
        match &syntax.kind {
            Syntax::Plus(operand) => {
                let operand = self.value(operand);
                self.unary(None, operand, span)
            }
            Syntax::Unary(op, operand) => {
                let operand = self.value(operand);
                self.unary(Some(*op), operand, span)
            }
            Syntax::Assign(op, place, value) => {
                let (place, value) = (self.value(place), self.value(value));
                match op {
                    Some(op) => self.compound_assign(*op, place, value, span),
                    None => self.assign(place, value, span),
                }
            }
            Syntax::Step { op, prefix, operand } => {
                let place = self.value(operand);
                self.step(*op, *prefix, place, span)
            }
            Syntax::Conditional(condition, then, otherwise) => {
                let condition = self.value(condition);
                let then = self.assuming(Some(condition), |this| this.value(then));
                let otherwise = self.value(otherwise);
                self.conditional(condition, then, otherwise, span)
            }
            Syntax::Comma(first, second) => {
                let (first, second) = (self.discarded(first), self.value(second));
                self.push(ExprKind::Sequence(first, second), self.ty(second), span)
            }
            Syntax::Tuple(items) => {
                let items = self.arguments(items);
                self.tuple(&items, span)
            }
            Syntax::Is(subject, ty) => self.type_test(subject, ty, span),
            Syntax::As(value, ty) => self.type_cast(value, ty, span),
            Syntax::Measure(measure, args) => self.measure(*measure, args, span),
            Syntax::Try(call) => self.try_call(call, span),
            Syntax::Lambda(params, body) => self.lambda(params, body, span),

            Syntax::Pointer => {
                self.error(Code::Unsupported, span, "wgpu has no pointers")
                    .note("index a `RWStructuredBuffer`, or pass the variable as `inout`");
                self.error_value(span)
            }
            _ => self.error_value(span),
        }
    }

    pub(super) fn new_local(
        &mut self,
        name: Name,
        span: Span,
        ty: Ty,
        frozen: Option<Frozen>,
    ) -> LocalId {
        let ty = self.canonical(ty);
        self.locals.push(Local {
            name,
            span,
            ty,
            frozen,
            is_written: false,
            is_precise: false,
            order: None,
            outlives_region: false,
            constant: None,
            slot: None,
        })
    }

    pub(super) fn local_value(&mut self, local: LocalId, span: Span) -> ExprId {
        self.push(ExprKind::Local(local), self.locals[local].ty, span)
    }

    /// Evaluates `value` once, however often `using` mentions it.
    pub(super) fn with_temporary(
        &mut self,
        value: ExprId,
        using: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let Expr { ty, span, .. } = self.exprs[value];
        let local = self.new_local(Name::EMPTY, span, ty, None);
        let copy = self.local_value(local, span);
        let body = using(self, copy);
        self.push(ExprKind::Let(local, value, body), self.ty(body), self.exprs[body].span)
    }
}
