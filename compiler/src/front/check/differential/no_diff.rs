//! `no_diff`: on a declaration, in its type or an alias of that, and before an expression.

use super::{passes_derivatives, requested_directions};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{Database, DeclId, ExprId, ExprKind, Kind, ModuleId, Ty, bodies};
use crate::front::syntax::ast::{self, AccessorKind, Keyword};

/// Whether a field or an alias is marked `no_diff`, or the result of a function, property or
/// subscript is.
pub(super) fn is_no_diff(db: &mut Database, decl: DeclId) -> bool {
    let syntax = db.decls[decl].syntax.clone();
    is_no_diff_in(db, decl, &syntax)
}

/// Whether a piece of syntax in `scope` is marked `no_diff`. A parameter has no handle to ask by.
pub(super) fn is_no_diff_in(db: &mut Database, scope: DeclId, syntax: &ast::Decl) -> bool {
    let ty = match &syntax.kind {
        ast::DeclKind::Variable(variable) => variable.ty.as_ref(),
        ast::DeclKind::Function(function) => function.result.as_ref(),
        ast::DeclKind::Property(accessed) | ast::DeclKind::Subscript(accessed) => {
            Some(&accessed.ty)
        }
        ast::DeclKind::Alias { target, .. } => Some(target),
        _ => None,
    };
    syntax.modifiers.has(Keyword::NoDiff)
        || ty.is_some_and(|written| is_no_diff_type(db, scope, written))
}

fn is_no_diff_type(db: &mut Database, scope: DeclId, written: &ast::Expr) -> bool {
    match &written.kind {
        ast::ExprKind::Modified(keyword, inner) => {
            *keyword == Keyword::NoDiff || is_no_diff_type(db, scope, inner)
        }
        ast::ExprKind::Index(element, _) => is_no_diff_type(db, scope, element),
        _ if db.decls[scope].module == ModuleId::LIBRARY => false,
        _ => {
            let alias = db.within(scope, |db| bodies::named_alias(db, written));
            // An alias that names itself has the error type.
            alias.is_some_and(|alias| db.type_of(alias) != Ty::ERROR && is_no_diff(db, alias))
        }
    }
}

pub fn check_no_diff(db: &mut Database, value: ExprId, span: Span) {
    let is_in_plain_function = db
        .decls
        .ancestors(db.scope.decl)
        .find(|&scope| db.decls[scope].kind != Kind::Block)
        .is_some_and(|caller| {
            let declaration = &db.decls[caller];
            declaration.kind == Kind::Function
                && declaration.syntax.modifiers.attributes.is_empty()
                && declaration.module != ModuleId::LIBRARY
        });
    let message = match db.exprs[value].kind {
        ExprKind::Local(_) | ExprKind::Field(..) | ExprKind::Binary(..) | ExprKind::Unary(..) => {
            "`no_diff` stands before a call or a subscript; write `detach(…)` around another value"
        }
        _ if is_in_plain_function && db.ty(value) != Ty::ERROR => {
            "`no_diff` means nothing here, since this function is not `[Differentiable]`"
        }
        _ => return,
    };
    db.error(Code::NotDifferentiable, span, message);
}

/// As in slangc, `no_diff` only excuses a call: one that is differentiable stays so.
pub fn is_differentiable_call(db: &mut Database, value: ExprId) -> bool {
    let callee = match db.exprs[value].kind {
        ExprKind::Construct(_) | ExprKind::Splat(_) | ExprKind::Convert(_) => return true,
        ExprKind::Let(_, _, inner) | ExprKind::Wrap(inner) => {
            return is_differentiable_call(db, inner);
        }
        ExprKind::Call(ref call) => Some(call.callee.decl),
        ExprKind::Accessed(target, _) => db.decls.accessor(target.decl, AccessorKind::Get),
        _ => None,
    };
    let caller =
        db.decls.ancestors(db.scope.decl).find(|&scope| db.decls[scope].kind != Kind::Block);
    let needs_backward = caller.is_some_and(|caller| requested_directions(db, caller).backward);
    callee.is_some_and(|callee| passes_derivatives(db, callee, needs_backward))
}

/// Records that a `no_diff` stands before the expression.
pub fn excuse(db: &mut Database, value: ExprId) {
    db.differentials.excused.insert(value);
}
