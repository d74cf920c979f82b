//! Calls, once the callee and the arguments are known.

use super::overload::Match;
use super::{Meaning, Object, Overloads};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{
    Call, Checker, DeclRef, ExprId, ExprKind, Kind, LibraryItem, Mode, Ty, Type, count,
};
use crate::front::syntax::ast::{self, AttributeKind, Ident};

impl Checker<'_> {
    pub(in crate::front::check) fn call(
        &mut self,
        callee: Meaning,
        args: &[ExprId],
        span: Span,
    ) -> ExprId {
        if self.any_error(args) {
            self.assume_written(args);
            return self.error_value(span);
        }
        match callee {
            Meaning::Functions(overloads) => match self.resolve(&overloads, args) {
                Ok(chosen) => self.finish_call(chosen, overloads.object, span),
                Err(failure) => {
                    self.report_failed_call(&overloads, args, failure, span);
                    self.assume_written(args);
                    self.error_value(span)
                }
            },
            Meaning::Type(ty) => self.construct(ty, args, span),
            Meaning::Generic(found) => self.construct_generic(found, args, span),
            other => {
                let callee = self.expect_value(other, span);
                self.call_value(callee, args, span)
            }
        }
    }

    fn call_value(&mut self, callee: ExprId, args: &[ExprId], span: Span) -> ExprId {
        let callee = self.look_through(callee);
        let ty = self.ty(callee);
        if let Type::Function(params, result) = self.types[ty] {
            let params = self.types[params].clone();
            if params.len() != args.len() {
                let message = format!(
                    "this function takes {}, not {}",
                    count(params.len(), "argument"),
                    args.len()
                );
                return self.fail(Code::NoMatchingCall, span, message);
            }
            let args =
                args.iter().zip(params.iter()).map(|(&arg, &ty)| self.coerce(arg, ty)).collect();
            return self.push(ExprKind::CallValue(callee, args), result, span);
        }
        if self.is_broken(ty) {
            self.assume_written(args);
            return self.error_value(span);
        }
        let candidates = self.members(ty, Name::CALL_OPERATOR);
        if candidates.is_empty() {
            let message = format!("a value of type `{}` cannot be called", self.show(ty));
            return self.fail(Code::WrongKindOfName, self.exprs[callee].span, message);
        }
        let name = Ident { name: Name::CALL_OPERATOR, span };
        let overloads =
            Overloads { name, candidates, object: Object::Value(callee), explicit: None };
        self.call(Meaning::Functions(overloads), args, span)
    }

    pub(super) fn call_library(
        &mut self,
        item: LibraryItem,
        explicit: &[Ty],
        args: &[ExprId],
        span: Span,
    ) -> ExprId {
        let candidates = self.library_overloads(item);
        let name = Ident { name: self.decls[candidates[0].decl].name, span };
        let overloads =
            Overloads { name, candidates, object: Object::Type, explicit: Some(explicit.to_vec()) };
        self.call(Meaning::Functions(overloads), args, span)
    }

    pub(in crate::front::check) fn call_method(
        &mut self,
        object: ExprId,
        name: &str,
        args: &[ExprId],
        span: Span,
    ) -> ExprId {
        let name = Ident { name: self.session.names.intern(name), span };
        let method = self.member(Meaning::Value(object), name, span);
        self.call(method, args, span)
    }

    pub(super) fn finish_call(&mut self, chosen: Match, object: Object, span: Span) -> ExprId {
        let Match { callee, mut args, lossy, .. } = chosen;
        if !self.check_use(callee.decl, span) {
            return self.error_value(span);
        }
        for (arg, to) in lossy {
            self.warn_lossy(arg, to);
        }
        let signature = self.signature(callee.decl);
        for (&arg, param) in args.iter().zip(&signature.params) {
            if param.mode.writes() {
                self.mark_written(arg);
            }
        }
        match self.receiver_for(callee, object, span) {
            Ok(Some(receiver)) => args.insert(0, receiver),
            Ok(None) => {}
            Err(error) => return error,
        }
        if self.decls[callee.decl].kind == Kind::Subscript {
            return self.accessed(callee, args, span);
        }
        match signature.receiver.map(|it| it.mode) {
            Some(Mode::InOut) => {
                if self.why_not_writable(args[0]).is_some() {
                    let what =
                        format!("call the`[mutating]` method `{}` on", self.name(callee.decl));
                    self.expect_writable(args[0], &what, span);
                } else {
                    self.mark_written(args[0]);
                }
            }
            Some(Mode::Ref) => self.mark_written(args[0]),
            _ => {}
        }
        let mut handler = None;
        if let Some(error) = signature.throws {
            let error = self.subst(error, callee.args);
            if self.cx.frame.tried.take_if(|it| *it == span).is_some() || self.cx.frame.is_witness {
                handler = self.handler_for(error, span);
            } else {
                let message =
                    format!("`{}` can throw, so the call needs `try`", self.name(callee.decl));
                self.error(Code::UnhandledThrow, span, message);
            }
        }
        self.cx.frame.callees.push(callee.decl);
        let result = self.subst(signature.result, callee.args);
        let call = self.push(
            ExprKind::Call(Call { callee, args: args.into(), is_default: false, handler }),
            result,
            span,
        );
        if signature.receiver.is_some() { call } else { self.after_object(object, call) }
    }

    /// A static member ignores the value before the dot, which may still tell its type at run time.
    pub(super) fn after_object(&mut self, object: Object, member: ExprId) -> ExprId {
        match object {
            Object::Value(value)
                if self.types.contents(self.ty(value)).opened
                    || matches!(self.exprs[value].kind, ExprKind::Call(_)) =>
            {
                self.push(
                    ExprKind::Sequence(value, member),
                    self.ty(member),
                    self.exprs[member].span,
                )
            }
            _ => member,
        }
    }

    pub(super) fn try_call(&mut self, call: &ast::Expr, span: Span) -> ExprId {
        let outer = self.cx.frame.tried.replace(call.span);
        let value = self.value(call);
        let unused = std::mem::replace(&mut self.cx.frame.tried, outer);
        if unused.is_some() && self.ty(value) != Ty::ERROR {
            self.error(
                Code::UnhandledThrow,
                span,
                "`try` must stand before a call of a function that throws",
            );
        }
        value
    }

    pub(super) fn function_value(&mut self, overloads: Overloads, span: Span) -> ExprId {
        let found = overloads.candidates[0];
        let is_alone = overloads.candidates[1..].iter().all(|other| {
            other.distance > found.distance || self.has_same_parameters(found.decl, other.decl)
        });
        let mut given = Vec::new();
        let args = match self.given_arguments(found, overloads.explicit.as_deref(), &mut given) {
            Ok(()) => self.infer(found.decl, &given, &[]).ok(),
            Err(_) => None,
        };
        let signature = self.signature(found.decl);
        let is_plain = signature.receiver.is_none()
            && signature.throws.is_none()
            && signature.params.iter().all(|it| it.mode == Mode::In);
        let (true, true, Some(args)) = (is_alone, is_plain, args) else {
            let message = format!("`{}` must be called", self.text(overloads.name.name));
            self.error(Code::WrongKindOfName, span, message)
                .note("a function is a value only if it is not overloaded, and has no `this` or `out` parameters");
            return self.error_value(span);
        };
        let params: Vec<Ty> = signature.params.iter().map(|it| self.subst(it.ty, args)).collect();
        let ty = Type::Function(self.types.list(&params), self.subst(signature.result, args));
        let ty = self.types.intern(ty);
        self.push(ExprKind::FunctionValue(DeclRef { decl: found.decl, args }), ty, span)
    }

    /// An expression whose value is not used.
    pub(in crate::front::check) fn discarded(&mut self, syntax: &ast::Expr) -> ExprId {
        let value = self.value(syntax);
        self.check_discard(value);
        match self.exprs[value].kind {
            ExprKind::List(_) | ExprKind::FunctionValue(_) => self.fail(
                Code::WrongKindOfName,
                syntax.span,
                "this does nothing; is a call or a type missing?",
            ),
            _ => value,
        }
    }

    fn check_discard(&mut self, value: ExprId) {
        match self.exprs[value].kind {
            ExprKind::Call(Call { callee: DeclRef { decl, .. }, .. })
                if self.has_attribute(decl, AttributeKind::NoDiscard)
                    && self.decls[decl].kind == Kind::Function
                    && self.ty(value) != Ty::VOID =>
            {
                let message = format!("the result of `{}` must be used", self.name(decl));
                self.error(Code::DiscardedResult, self.exprs[value].span, message)
                    .note("cast it to `void` to drop it");
            }
            ExprKind::Conditional(_, a, b) => {
                self.check_discard(a);
                self.check_discard(b);
            }
            ExprKind::Sequence(_, last) => self.check_discard(last),
            _ => {}
        }
    }
}
