//! Declarations inside a body.

use std::rc::Rc;

use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::front::check::{
    Checker, DeclId, ExprId, ExprKind, Frozen, Kind, Query, StmtKind, Storage, Ty, Type,
};
use crate::front::syntax::ast::{self, DeclKind, Keyword};

impl Checker<'_> {
    pub(super) fn local_declaration(&mut self, syntax: &Rc<ast::Decl>) -> Option<StmtKind> {
        let ast::Ident { name, span } = syntax.name;
        let has = |keyword| syntax.modifiers.has(keyword);
        let is_const = has(Keyword::Const) || has(Keyword::Constexpr) || has(Keyword::Let);
        let variable = match &syntax.kind {
            DeclKind::Variable(variable) => variable,
            DeclKind::Error => {
                self.declare_local(name, span, Ty::ERROR, None);
                return None;
            }
            DeclKind::Function(_) => {
                self.error(
                    Code::InvalidDeclaration,
                    span,
                    "a function cannot stand in another function; move it out, or use a lambda",
                );
                self.declare_local(name, span, Ty::ERROR, None);
                return None;
            }
            _ => {
                let decl = self.declare_in_block(syntax)?;
                self.index.local_decls.push(decl);
                return None;
            }
        };
        self.check_modifiers(syntax, crate::front::check::validate::Bearer::Local);
        let written = variable.ty.as_ref().map(|it| self.variable_type(it));
        let value = variable.init.as_ref().map(|it| self.initial_value(it, written));
        let ty = match (value.map(|it| self.ty(it)), written) {
            (_, Some(ty)) if !self.lacks_length(ty) => ty,
            (Some(ty), _) => ty,
            (None, Some(ty)) => ty,
            (None, None) => self.missing_type(syntax.name),
        };
        let ty = if self.stores(ty, &Self::lacks_length) {
            self.error(
                Code::InvalidType,
                span,
                format!("a variable needs a size, and `{}` has none", self.show(ty)),
            );
            Ty::ERROR
        } else {
            ty
        };
        self.check_placement(syntax, crate::front::check::validate::Bearer::Local, ty);
        if has(Keyword::Groupshared) || has(Keyword::Static) && !is_const {
            let value = match has(Keyword::Groupshared) {
                true => value,
                false => value.or_else(|| self.default_constructed(ty, span)),
            };
            return self.static_local(syntax, ty, value);
        }
        let value = value.or_else(|| self.implicit_value(ty, span));
        if is_const && value.is_none() && ty != Ty::ERROR {
            self.error(
                Code::InvalidDeclaration,
                span,
                format!("the constant `{}` needs a value", self.text(name)),
            );
        }
        let order = match (written, value) {
            (None, Some(value)) => self.order_of(value),
            _ => self.stated_order(syntax, ty),
        };
        let local = self.declare_local(name, span, ty, is_const.then_some(Frozen::Const));
        self.locals[local].is_precise = has(Keyword::Precise);
        self.locals[local].order = order;
        self.locals[local].constant = value.filter(|_| is_const);
        Some(StmtKind::Declare(local, value))
    }

    /// What a variable without an initializer starts as, if its type says.
    fn implicit_value(&mut self, ty: Ty, span: crate::base::source::Span) -> Option<ExprId> {
        if self.as_kind(ty, Kind::Struct).is_none() && !self.is_abstract(ty) {
            return None;
        }
        let value = self.default_value(ty, span);
        (!matches!(self.exprs[value].kind, ExprKind::Zero)).then_some(value)
    }

    /// Converted to the written type. `T[]` takes its length from the value.
    pub(super) fn initial_value(&mut self, syntax: &ast::Expr, written: Option<Ty>) -> ExprId {
        let value = self.value(syntax);
        let ty = self.ty(value);
        match written.map(|it| (it, self.types[it], self.types[ty])) {
            Some((_, Type::Array(a, Ty::UNSIZED), Type::Array(b, _))) if a == b => value,
            Some((written, ..)) => self.coerce(value, written),
            None if matches!(ty, Ty::LIST | Ty::NONE) => self.fail(
                Code::InvalidInitializer,
                syntax.span,
                format!("`{}` does not tell the type; write it", self.show(ty)),
            ),
            None => value,
        }
    }

    fn static_local(
        &mut self,
        syntax: &Rc<ast::Decl>,
        ty: Ty,
        value: Option<ExprId>,
    ) -> Option<StmtKind> {
        let decl = self.declare_in_block(syntax)?;
        self.decls[decl].ty = Query::Done(ty);
        self.decls[decl].body = Query::Done(None);
        if self.decls[decl].kind == Kind::Variable(Storage::Groupshared) && value.is_some() {
            self.report_groupshared_initializer(decl);
        }
        Some(StmtKind::InitializeOnce(self.own_reference(decl), value?))
    }

    /// Opens a scope for the declaration, which also holds the constants that it may mention.
    fn declare_in_block(&mut self, syntax: &Rc<ast::Decl>) -> Option<DeclId> {
        let block = self.add_made_up(Kind::Block, self.cx.scope, Name::EMPTY, syntax.name.span);
        self.bind_name(syntax.name.name, syntax.name.span, None);
        for local in self.cx.frame.visible_locals() {
            let Some(value) = self.locals[local].constant.and_then(|it| self.fold(it)) else {
                continue;
            };
            let crate::front::check::Local { name, span, ty, .. } = self.locals[local];
            let constant = self.add_made_up(Kind::Variable(Storage::Constant), block, name, span);
            self.decls[constant].ty = Query::Done(ty);
            self.decls[constant].value = Query::Done(Some(value));
            self.file_name(block, constant);
        }
        self.cx.scope = block;
        self.collect(block, syntax)
    }
}
