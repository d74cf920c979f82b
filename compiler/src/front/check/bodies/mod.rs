//! The bodies of functions, and the initializers of variables.

mod division;
mod flow;
mod frame;
mod jumps;
mod lambda;
mod locals;
mod stmts;

pub(super) use frame::Frame;

use std::rc::Rc;

use super::{
    Body, Checker, DeclId, ExprId, ExprKind, Frozen, Kind, LocalId, Mode, Parameter, Query, Stmt,
    StmtKind, Ty,
};
use crate::base::Name;
use crate::base::source::Span;
use crate::front::syntax::ast::{AccessorKind, Keyword};
use crate::front::syntax::parse_body;

impl Checker<'_> {
    /// `None` for a function without a body, or a variable without an initializer.
    pub fn body(&mut self, decl: DeclId) -> Option<Rc<Body>> {
        let it = &self.decls[decl];
        if matches!(it.kind, Kind::Field | Kind::Variable(_)) {
            // Inferring the type checks the initializer.
            self.type_of(decl);
        }
        match self.decls[decl].body.clone() {
            Query::Done(body) => return body,
            Query::Running => self.report_cycle(decl),
            Query::Pending if self.is_too_deep(decl) => {}
            Query::Pending => {
                self.decls[decl].body = Query::Running;
                let body = self.within(decl, |this| match this.decls[decl].kind {
                    Kind::Field | Kind::Variable(_) => {
                        let ty = this.type_of(decl);
                        this.initializer(decl, Some(ty))
                    }
                    _ => this.function_body(decl),
                });
                let body = body.map(Rc::new);
                self.decls[decl].body = Query::Done(body.clone());
                return body;
            }
        }
        None
    }

    pub(super) fn infer_from_initializer(&mut self, decl: DeclId, written: Option<Ty>) -> Ty {
        let body = self.initializer(decl, written).map(Rc::new);
        self.decls[decl].body = Query::Done(body.clone());
        match body.as_ref().map(|it| &it.code.kind) {
            Some(&StmtKind::Return(Some(value))) => self.ty(value),
            _ => Ty::ERROR,
        }
    }

    /// A body that returns the initial value. That of a field has `this` as a parameter if it uses it.
    fn initializer(&mut self, decl: DeclId, ty: Option<Ty>) -> Option<Body> {
        let syntax = self.decls[decl].syntax.clone();
        let crate::front::syntax::ast::DeclKind::Variable(variable) = &syntax.kind else {
            return None;
        };
        let Some(init) = &variable.init else { return self.implicit_initializer(decl, ty?) };
        self.assume_equalities();
        let this = (self.decls[decl].kind == Kind::Field).then(|| {
            let ty = self.self_type(self.decls[decl].parent);
            self.declare_local(Name::THIS, init.span, ty, Some(Frozen::Receiver))
        });
        let value = self.initial_value(init, ty);
        let params = this.filter(|&this| self.mentions_local(value, this));
        Some(self.finish_body(
            params.into_iter().collect(),
            Stmt { kind: StmtKind::Return(Some(value)), span: init.span },
        ))
    }

    /// A `static` variable without an initializer runs the constructor that takes no arguments.
    fn implicit_initializer(&mut self, decl: DeclId, ty: Ty) -> Option<Body> {
        if self.decls[decl].kind != Kind::Variable(crate::front::check::Storage::Static) {
            return None;
        }
        let span = self.decls[decl].span;
        let value = self.default_constructed(ty, span)?;
        Some(self.finish_body(Vec::new(), Stmt { kind: StmtKind::Return(Some(value)), span }))
    }

    fn mentions_local(&self, value: ExprId, local: LocalId) -> bool {
        match &self.exprs[value].kind {
            ExprKind::Local(it) => *it == local,
            kind => kind.operands().into_iter().any(|it| self.mentions_local(it, local)),
        }
    }

    /// The default of a parameter, in terms of the function's generic parameters.
    pub fn default_argument(&mut self, function: DeclId, at: u32) -> Rc<Body> {
        if let Some(known) = self.index.default_arguments.get(&(function, at)) {
            return known.clone();
        }
        let param = self.signature(function).params[at as usize].clone();
        let body = self.within(function, |this| {
            this.assume_equalities();
            let value = match param.syntax.as_ref().map(|it| &it.kind) {
                Some(crate::front::syntax::ast::DeclKind::Variable(variable)) => {
                    variable.init.as_ref().map(|it| this.value_as(it, param.ty))
                }
                _ => None,
            };
            this.finish_body(Vec::new(), Stmt { kind: StmtKind::Return(value), span: param.span })
        });
        self.index.default_arguments.entry((function, at)).or_insert(Rc::new(body)).clone()
    }

    fn function_body(&mut self, decl: DeclId) -> Option<Body> {
        let crate::front::syntax::Body::Unparsed(tokens) =
            self.decls[decl].function()?.body.clone()?
        else {
            return None;
        };
        let params = self.enter_function(decl);
        let syntax = parse_body(self, &tokens);
        let span = syntax.span;
        let code = match self.cx.frame.result {
            Some(ty) if self.decls[decl].kind == Kind::Constructor => {
                let start = self.field_defaults(ty, self.decls[decl].span);
                let this = self.declare_local(Name::THIS, span, ty, None);
                self.cx.frame.constructed = Some(this);
                let (code, value) = (self.statement(&syntax), self.local_value(this, span));
                let [start, end] =
                    [StmtKind::Declare(this, Some(start)), StmtKind::Return(Some(value))]
                        .map(|kind| Stmt { kind, span: Span::NONE });
                Stmt { kind: StmtKind::Block(vec![start, code, end]), span }
            }
            _ => self.statement(&syntax),
        };
        let body = self.finish_body(params, code);
        self.check_flow(decl, &body);
        if self.cx.frame.has_zero_divisor {
            self.check_divisions(&body.code);
        }
        Some(body)
    }

    /// Declares `this` and the parameters.
    fn enter_function(&mut self, decl: DeclId) -> Vec<LocalId> {
        self.assume_equalities();
        let (signature, span) = (self.signature(decl), self.decls[decl].span);
        self.cx.frame.result = Some(self.canonical(signature.result));
        self.cx.frame.throws = signature.throws;
        self.cx.frame.returns_place = self.decls[decl].kind == Kind::Accessor(AccessorKind::Ref);
        let this = signature.receiver.map(|it| {
            self.declare_local(
                Name::THIS,
                span,
                it.ty,
                (!it.mode.writes()).then_some(Frozen::Receiver),
            )
        });
        this.into_iter()
            .chain(signature.params.iter().map(|it| self.declare_parameter(it)))
            .collect()
    }

    fn declare_parameter(&mut self, param: &Parameter) -> LocalId {
        let is_const = param.has(Keyword::Const) || param.mode == Mode::ConstRef;
        let order = param.syntax.as_ref().and_then(|syntax| self.stated_order(syntax, param.ty));
        let local =
            self.declare_local(param.name, param.span, param.ty, is_const.then_some(Frozen::Const));
        self.locals[local].order = order;
        local
    }

    /// The body of a function that the compiler makes up: it returns what `build` makes of the
    /// receiver and the arguments.
    pub(super) fn made_up_body(
        &mut self,
        decl: DeclId,
        build: impl FnOnce(&mut Self, Option<ExprId>, &[ExprId]) -> ExprId,
    ) -> Body {
        self.cx.frame.is_witness = true;
        let params = self.enter_function(decl);
        let (signature, span) = (self.signature(decl), self.decls[decl].span);
        let values: Vec<ExprId> = params.iter().map(|&it| self.local_value(it, span)).collect();
        let (receiver, args) = values.split_at(signature.receiver.is_some().into());
        let value = build(self, receiver.first().copied(), args);
        let kind = match signature.result {
            Ty::VOID => StmtKind::Expr(value),
            result => StmtKind::Return(Some(self.coerce(value, result))),
        };
        self.finish_body(params, Stmt { kind, span })
    }

    fn finish_body(&mut self, params: Vec<LocalId>, code: Stmt) -> Body {
        let frame = &mut self.cx.frame;
        Body {
            params,
            captures: Vec::new(),
            code,
            runtime_input: frame.runtime_input,
            callees: std::mem::take(&mut frame.callees),
        }
    }
}
