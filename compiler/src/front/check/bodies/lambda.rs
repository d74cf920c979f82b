//! A lambda is a struct of copies of the variables that it uses, with an `operator()`.

use std::mem;
use std::rc::Rc;

use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Handle, Name};
use crate::front::check::{
    Body, Call, Checker, DeclId, ExprId, ExprKind, FieldInfo, FieldRole, Kind, LibraryItem,
    LocalId, Mode, Parameter, Query, Receiver, Signature, Ty, Type,
};
use crate::front::syntax::ast;

impl Checker<'_> {
    pub(in crate::front::check) fn lambda(
        &mut self,
        params: &[Rc<ast::Decl>],
        syntax: &ast::Stmt,
        span: Span,
    ) -> ExprId {
        let params = self.parameters(params);
        let first = LocalId::new(self.locals.len());
        let frame = &mut self.cx.frame;
        frame.lambdas.push((first, Vec::new()));
        let outer = (
            frame.result.take(),
            frame.throws.take(),
            frame.constructed.take(),
            mem::take(&mut frame.targets),
        );
        let (mut locals, code) = self.in_block(|this| {
            let locals: Vec<LocalId> = params.iter().map(|it| this.declare_parameter(it)).collect();
            (locals, this.statement(syntax))
        });
        let frame = &mut self.cx.frame;
        let result = frame.result.unwrap_or(Ty::VOID);
        (frame.result, frame.throws, frame.constructed, frame.targets) = outer;
        let captures = frame.lambdas.pop().map_or_else(Vec::new, |it| it.1);

        let types: Vec<Ty> = captures.iter().map(|&it| self.locals[it].ty).collect();
        if types.iter().chain([&result]).any(|&ty| self.types.contents(ty).opened) {
            let message = "a lambda cannot capture or return a value whose type comes from an interface value";
            return self.fail(Code::Unsupported, span, message);
        }
        if result == Ty::ERROR || params.iter().any(|it| it.ty == Ty::ERROR) {
            return self.error_value(span);
        }
        let (ty, method) = self.declare_lambda(&types, params, result, span);
        locals.insert(0, self.new_local(Name::THIS, span, ty, None));
        let values = captures.iter().map(|&it| self.local_value(it, span)).collect();
        let body =
            Body { params: locals, captures, code, runtime_input: None, callees: Vec::new() };
        self.check_flow(method, &body);
        self.decls[method].body = Query::Done(Some(Rc::new(body)));
        self.push(ExprKind::Construct(values), ty, span)
    }

    /// The first `return` settles a lambda's result type, and the others must agree with it.
    pub(super) fn later_lambda_result(&mut self, syntax: &ast::Expr, ty: Ty) -> ExprId {
        let value = self.value(syntax);
        if matches!(self.ty(value), Ty::ERROR | Ty::LIST | Ty::NONE)
            || [Ty::ERROR, self.ty(value)].contains(&ty)
        {
            return self.coerce(value, ty);
        }
        let message = format!(
            "this lambda returns a `{}` above, and a `{}` here",
            self.show(ty),
            self.show(self.ty(value))
        );
        self.fail(Code::TypeMismatch, syntax.span, message)
    }

    /// A function that calls a lambda without captures, if that has the wanted `functype`.
    pub(in crate::front::check) fn lambda_as_function(
        &mut self,
        lambda: ExprId,
        wanted: Ty,
    ) -> Option<ExprId> {
        let (ty, span) = (self.ty(lambda), self.exprs[lambda].span);
        let it = self.as_kind(ty, Kind::Lambda).filter(|it| self.fields(it.decl).is_empty())?;
        let signature = self.signature(self.filed(it.decl, Name::CALL_OPERATOR)[0]);
        let params: Vec<Ty> = signature.params.iter().map(|param| param.ty).collect();
        let own = Type::Function(self.types.list(&params), signature.result);
        let own = self.types.intern(own);
        if self.subst(own, it.args) != wanted
            || signature.params.iter().any(|it| it.mode != Mode::In)
        {
            return None;
        }
        let decl = self.add_made_up(Kind::Function, it.decl, Name::EMPTY, span);
        self.decls[decl].signature =
            Query::Done(Rc::new(Signature { receiver: None, ..(*signature).clone() }));
        let body = self.within(decl, |this| {
            this.made_up_body(decl, |this, _, args| {
                let ty = this.declared_type(it.decl);
                let object = this.push(ExprKind::Construct([].into()), ty, span);
                this.call_method(object, "operator()", args, span)
            })
        });
        self.decls[decl].body = Query::Done(Some(Rc::new(body)));
        Some(self.push(
            ExprKind::FunctionValue(crate::front::check::DeclRef { decl, ..it }),
            wanted,
            span,
        ))
    }

    /// A lambda that calls the function.
    pub(in crate::front::check) fn function_object(&mut self, function: ExprId) -> ExprId {
        let (ExprKind::FunctionValue(callee), Type::Function(types, result)) =
            (self.exprs[function].kind.clone(), self.types[self.ty(function)])
        else {
            return function;
        };
        let span = self.exprs[function].span;
        let params = self.types[types]
            .iter()
            .map(|&ty| Parameter::by_value(Name::EMPTY, span, ty))
            .collect();
        let (ty, method) = self.declare_lambda(&[], params, result, span);
        let body = self.within(method, |this| {
            this.made_up_body(method, |this, _, args| {
                this.push(
                    ExprKind::Call(Call {
                        callee,
                        args: args.into(),
                        is_default: false,
                        handler: None,
                    }),
                    result,
                    span,
                )
            })
        });
        self.decls[method].body = Query::Done(Some(Rc::new(body)));
        self.push(ExprKind::Construct([].into()), ty, span)
    }

    fn declare_lambda(
        &mut self,
        captures: &[Ty],
        params: Vec<Parameter>,
        result: Ty,
        span: Span,
    ) -> (Ty, DeclId) {
        let name = self.session.names.intern("lambda");
        let decl = self.add_made_up(Kind::Lambda, self.cx.scope, name, span);
        let ty = self.declared_type(decl);
        let args: Vec<Ty> = [result].into_iter().chain(params.iter().map(|it| it.ty)).collect();
        let is_plain = params.iter().all(|it| it.mode == Mode::In);
        let interface =
            is_plain.then(|| (self.library_type(LibraryItem::FunctionInterface, &args), span));
        self.decls[decl].bases = Query::Done(interface.into_iter().collect());
        self.decls[decl].fields = Query::Done(
            captures.iter().map(|&ty| FieldInfo { ty, role: FieldRole::Capture }).collect(),
        );

        let method = self.add_made_up(Kind::Function, decl, Name::CALL_OPERATOR, span);
        let receiver = Some(Receiver { ty, mode: Mode::In });
        self.decls[method].signature =
            Query::Done(Rc::new(Signature { receiver, params, result, throws: None }));
        self.file_name(decl, method);
        (ty, method)
    }
}
