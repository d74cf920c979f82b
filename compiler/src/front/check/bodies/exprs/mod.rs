//! Expressions.

mod access;
mod assembly;
mod calls;
mod candidate;
mod constructors;
mod convert;
mod derivatives;
mod failed_call;
mod generality;
mod lists;
mod operators;
mod overload;
mod packs;
mod places;
mod pointers;
mod recording;
mod reference;
mod type_tests;
mod written;

pub(super) use access::{index, part};
pub(super) use calls::{call, call_method, discarded, refuse_if_reached};
pub(super) use candidate::Scratch;
pub(super) use constructors::construct;
pub(super) use convert::{coerce, convert_element, join_types, optional_parts};
pub(super) use derivatives::functions_named;
pub(super) use lists::{default_constructed, default_value, field_defaults};
pub(super) use operators::{assign, builtin_binary, builtin_unary, conditional};
pub(super) use packs::flatten_packs;
pub(super) use places::expect_writable;
pub(super) use reference::meaning_of;
pub(super) use written::{
    expect_ordered_type, expect_type, generic_argument, named_alias, ordered_type, parameters,
    stated_order, value_type, variable_type, written_type,
};

pub(super) use packs::Expansion;

use super::{BodyContext, lambdas};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name};
use crate::front::check::names::{self, Found};
use crate::front::check::{
    Database, DeclId, Expr, ExprId, ExprKind, Frozen, LibraryItem, Local, LocalId, Ty, Type,
    differential, types,
};
use crate::front::syntax::ast::{self, ExprKind as Syntax, Ident};

/// What an expression stands for.
pub enum Meaning {
    Value(ExprId),
    Type(Ty),
    /// A generic type without its arguments.
    Generic(Found),
    Namespace(DeclId),
    Functions(Overloads),
}

/// The functions that a name can mean.
pub struct Overloads {
    pub name: Ident,
    pub candidates: Vec<Found>,
    pub object: Object,
    /// The generic arguments that were written.
    pub explicit: Option<Vec<Ty>>,
}

/// What stands before the dot.
#[derive(Clone, Copy)]
pub enum Object {
    /// There is no dot, so an instance member belongs to `this`.
    Implicit,
    /// A type or namespace.
    Type,
    Value(ExprId),
}

impl BodyContext<'_, '_> {
    pub(super) fn push(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        let ty = types::canonical(self.db, ty);
        self.db.exprs.push(Expr { kind, ty: self.db.types.unordered(ty), order: None, span })
    }

    pub(super) fn error_value(&mut self, span: Span) -> ExprId {
        self.db.exprs.push(Expr { kind: ExprKind::Error, ty: Ty::ERROR, order: None, span })
    }

    pub(super) fn fail(&mut self, code: Code, span: Span, message: impl Into<String>) -> ExprId {
        self.db.error(code, span, message);
        self.error_value(span)
    }

    #[inline(always)]
    pub(super) fn ty(&self, value: ExprId) -> Ty {
        self.db.exprs[value].ty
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
        convert::coerce(self, value, ty)
    }

    pub(super) fn expect_value(&mut self, meaning: Meaning, span: Span) -> ExprId {
        match meaning {
            Meaning::Value(value) => value,
            Meaning::Type(Ty::ERROR) => self.error_value(span),
            Meaning::Functions(overloads) => calls::function_value(self, overloads, span),
            other => {
                let message = format!("expected a value, found {}", describe(self.db, &other));
                self.fail(Code::WrongKindOfName, span, message)
            }
        }
    }

    fn meaning(&mut self, syntax: &ast::Expr) -> Meaning {
        match self.ordered_meaning(syntax) {
            Meaning::Type(ty) => Meaning::Type(self.db.types.unordered(ty)),
            other => other,
        }
    }

    /// What an expression stands for, where a type keeps its matrix order.
    #[inline(always)]
    pub(super) fn ordered_meaning(&mut self, syntax: &ast::Expr) -> Meaning {
        let meaning = self.decide(syntax);
        if self.db.record.is_some() {
            recording::note_meaning(self, syntax, &meaning);
        }
        meaning
    }

    /// Every expression of a body is decided here.
    fn decide(&mut self, syntax: &ast::Expr) -> Meaning {
        let span = syntax.span;
        Meaning::Value(match &syntax.kind {
            Syntax::Name(name) => {
                return reference::name_meaning(self, Ident { name: *name, span });
            }
            Syntax::GlobalName(name) => {
                return reference::global_meaning(self, Ident { name: *name, span });
            }
            Syntax::Member(object, name) => {
                return match (self.meaning(object), name.name) {
                    // The parser has reported that the name is missing.
                    (_, Name::EMPTY) => Meaning::Value(self.error_value(span)),
                    (Meaning::Functions(overloads), Name::FWD_DIFF | Name::BWD_DIFF) => {
                        let is_backward = name.name == Name::BWD_DIFF;
                        derivatives::derivatives_of(self, overloads, is_backward, object.span)
                    }
                    (meaning, _) => access::member(self, meaning, *name, span),
                };
            }
            Syntax::Generic(generic, args) => {
                return reference::with_generic_arguments(self, generic, args, span);
            }
            Syntax::Index(object, indices) => match self.ordered_meaning(object) {
                element @ (Meaning::Type(_) | Meaning::Generic(_)) => {
                    let element = written::expect_ordered_type(self.db, element, object.span);
                    return Meaning::Type(written::array_type(self, element, indices, span));
                }
                meaning => {
                    let object = self.expect_value(meaning, object.span);
                    let indices = packs::arguments(self, indices);
                    access::index(self, object, &indices, span)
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
                let ty = names::library_type(self.db, LibraryItem::String, &[]);
                self.push(ExprKind::Text(*text), ty, span)
            }
            Syntax::None => self.push(ExprKind::Zero, Ty::NONE, span),
            Syntax::List(items) => {
                let items = packs::arguments(self, items);
                self.push(ExprKind::List(items.into()), Ty::LIST, span)
            }
            Syntax::Call(callee, args) => {
                if let (&Syntax::Name(name), [pack]) = (&callee.kind, &args[..])
                    && let Some(part) = packs::pack_part_named(self.db, name)
                {
                    return packs::part_of_pack(self, part, pack, span);
                }
                let (callee, order) = match self.ordered_meaning(callee) {
                    Meaning::Type(ty) => {
                        (Meaning::Type(self.db.types.unordered(ty)), self.db.types.order(ty))
                    }
                    other => (other, None),
                };
                let args = match callee {
                    Meaning::Value(value) if self.ty(value) == Ty::ERROR => {
                        self.any_arguments(args)
                    }
                    _ => packs::arguments(self, args),
                };
                let value = calls::call(self, callee, &args, span);
                self.db.exprs[value].order = order;
                value
            }
            Syntax::Cast(ty, operand) => {
                let (ty, operand) = (written::ordered_type(self, ty), self.value(operand));
                let value = constructors::cast(self, self.db.types.unordered(ty), operand, span);
                self.db.exprs[value].order = self.db.types.order(ty);
                value
            }
            Syntax::Binary(op, left, right) => match (op, self.meaning(left)) {
                (BinaryOp::BitAnd, Meaning::Type(left)) => {
                    let right = written::written_type(self, right);
                    return Meaning::Type(self.db.types.intern(Type::Both(left, right)));
                }
                (_, meaning) => {
                    let left = self.expect_value(meaning, left.span);
                    let guard = if *op == BinaryOp::And { Some(left) } else { None };
                    let right = self.assuming(guard, |cx| cx.value(right));
                    operators::binary(self, *op, left, right, span)
                }
            },
            Syntax::Modified(ast::Keyword::NoDiff, inner) => match self.ordered_meaning(inner) {
                Meaning::Value(value) => {
                    differential::check_no_diff(self.db, value, span);
                    derivatives::without_derivative(self, value)
                }
                meaning => return meaning,
            },
            Syntax::Derivative { backward, function } => {
                return derivatives::derivative_meaning(self, function, *backward);
            }
            // `unorm` and `snorm` are read from the syntax where a variable is lowered.
            Syntax::Modified(keyword, inner) => match self.ordered_meaning(inner) {
                Meaning::Type(ty) => {
                    return Meaning::Type(types::with_order(self.db, ty, keyword.matrix_order()));
                }
                meaning => return meaning,
            },
            Syntax::FunctionType(params, result) => {
                let params: Vec<Ty> =
                    params.iter().map(|param| written::value_type(self, param)).collect();
                let params = self.db.types.list(&params);
                let result = written::written_type(self, result);
                return Meaning::Type(self.db.types.intern(Type::Function(params, result)));
            }
            Syntax::PointerTo(pointee) => {
                return Meaning::Type(pointers::pointer_type(self, pointee));
            }
            Syntax::Expand(pattern) => return packs::expansion(self, pattern, span),
            Syntax::Each(pack) => return packs::each_element(self, pack, span),
            _ => self.operation(syntax),
        })
    }

    /// The expressions that can only be values.
    fn operation(&mut self, syntax: &ast::Expr) -> ExprId {
        let span = syntax.span;
        match &syntax.kind {
            Syntax::Plus(operand) => {
                let operand = self.value(operand);
                operators::unary(self, None, operand, span)
            }
            Syntax::Unary(op, operand) => {
                let operand = self.value(operand);
                operators::unary(self, Some(*op), operand, span)
            }
            Syntax::Assign(op, place, value) => {
                let (place, value) = (self.value(place), self.value(value));
                match op {
                    Some(op) => operators::compound_assign(self, *op, place, value, span),
                    None => operators::assign(self, place, value, span),
                }
            }
            Syntax::Step { op, prefix, operand } => {
                let place = self.value(operand);
                operators::step(self, *op, *prefix, place, span)
            }
            Syntax::Conditional(condition, then, otherwise) => {
                let condition = self.value(condition);
                let then = self.assuming(Some(condition), |cx| cx.value(then));
                let otherwise = self.value(otherwise);
                operators::conditional(self, condition, then, otherwise, span)
            }
            Syntax::Comma(first, second) => {
                let (first, second) = (calls::discarded(self, first), self.value(second));
                self.push(ExprKind::Sequence(first, second), self.ty(second), span)
            }
            Syntax::Tuple(items) => {
                let items = packs::arguments(self, items);
                packs::tuple(self, &items, span)
            }
            Syntax::Is(subject, ty) => type_tests::type_test(self, subject, ty, span),
            Syntax::As(value, ty) => type_tests::type_cast(self, value, ty, span),
            Syntax::Measure(measure, args) => type_tests::measure(self, *measure, args, span),
            Syntax::Try(call) => calls::try_call(self, call, span),
            Syntax::Lambda(params, body) => lambdas::lambda(self, params, body, span),
            Syntax::Dereference(pointer) => {
                let pointer = self.value(pointer);
                pointers::dereference(self, pointer, span)
            }
            Syntax::AddressOf(place) => {
                let place = self.value(place);
                pointers::address_of(self, place, pointers::Taken::ByOperator, span)
            }
            Syntax::Null => {
                let ty = names::library_type(self.db, LibraryItem::NullPointer, &[]);
                self.push(ExprKind::Zero, ty, span)
            }
            Syntax::Assembly(text, operands) => assembly::block(self, *text, operands, span),
            Syntax::TargetCode(code, ty) => {
                let ty = match ty {
                    Some(ty) => written::written_type(self, ty),
                    None => self.frame.result.unwrap_or(Ty::VOID),
                };
                let item = match code {
                    ast::TargetCode::Assembly => LibraryItem::Assembly,
                    ast::TargetCode::MissingCase => LibraryItem::MissingTargetCase,
                };
                calls::call_library(self, item, &[ty], &[], span)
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
        let ty = types::canonical(self.db, ty);
        self.db.locals.push(Local {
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
        self.push(ExprKind::Local(local), self.db.locals[local].ty, span)
    }

    /// Evaluates `value` once, however often `using` mentions it.
    fn with_temporary(
        &mut self,
        value: ExprId,
        using: impl FnOnce(&mut Self, ExprId) -> ExprId,
    ) -> ExprId {
        let Expr { ty, span, .. } = self.db.exprs[value];
        let local = self.new_local(Name::EMPTY, span, ty, None);
        let copy = self.local_value(local, span);
        let body = using(self, copy);
        self.push(ExprKind::Let(local, value, body), self.ty(body), self.db.exprs[body].span)
    }
}

fn any_error(db: &Database, values: &[ExprId]) -> bool {
    values.iter().any(|&value| match &db.exprs[value].kind {
        ExprKind::List(items) => any_error(db, items),
        _ => db.ty(value) == Ty::ERROR,
    })
}

fn describe(db: &Database, meaning: &Meaning) -> String {
    match meaning {
        Meaning::Value(value) => format!("a value of type `{}`", db.ty(*value).show(db)),
        Meaning::Type(ty) => format!("the type `{}`", ty.show(db)),
        Meaning::Generic(found) => format!("the type `{}`", db.name(found.decl)),
        Meaning::Namespace(decl) => format!("the namespace `{}`", db.name(*decl)),
        Meaning::Functions(overloads) => {
            format!("the function `{}`", db.text(overloads.name.name))
        }
    }
}

pub(super) fn namespace(cx: &mut BodyContext, syntax: &ast::Expr) -> Option<DeclId> {
    match cx.meaning(syntax) {
        Meaning::Namespace(namespace) => return Some(namespace),
        Meaning::Value(value) if cx.ty(value) == Ty::ERROR => {}
        other => {
            let message = format!("expected a namespace, found {}", describe(cx.db, &other));
            cx.db.error(Code::WrongKindOfName, syntax.span, message);
        }
    }
    None
}
