//! Folds the expressions that must be known while compiling.

use crate::base::diagnostic::Code;
use crate::base::{BinaryOp, Scalar, UnaryOp};
use crate::front::check::{
    Args, Checker, DeclRef, ExprId, ExprKind, LibraryItem, ModuleId, Operation, Primitive,
    StmtKind, Ty, Type,
};
use crate::front::syntax::ast;
use crate::ir::{convert_number, round_float};

impl Checker<'_> {
    /// The value as a term. `what` names the place that needs it.
    pub(in crate::front::check) fn expect_constant(&mut self, value: ExprId, what: &str) -> Ty {
        let (ty, span) = (self.ty(value), self.exprs[value].span);
        if let Some(term) = self.fold(value).filter(|_| {
            self.is_pack(ty) || self.is_abstract(ty) || self.integer_scalar(ty).is_some()
        }) {
            return term;
        }
        if self.divides_by_zero(value) {
            self.error(Code::DivisionByZero, span, "this constant divides by zero");
        } else if self.integer_scalar(ty).is_some() {
            self.error(Code::NotConstant, span, format!("{what} must be known while compiling"));
        } else if ty != Ty::ERROR {
            self.error(
                Code::NotConstant,
                span,
                format!("{what} must be an integer constant, not a `{}`", self.show(ty)),
            );
        }
        Ty::ERROR
    }

    fn divides_by_zero(&mut self, value: ExprId) -> bool {
        match self.exprs[value].kind.clone() {
            ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, _, divisor)
                if self.fold_to_int(divisor) == Some(0) =>
            {
                true
            }
            kind => kind.operands().into_iter().any(|it| self.divides_by_zero(it)),
        }
    }

    /// An integer that does not depend on generic arguments.
    pub fn integer(&mut self, syntax: &ast::Expr, what: &str) -> Option<i64> {
        let value = self.value(syntax);
        let term = self.expect_constant(value, what);
        if term != Ty::ERROR && self.types.as_int(term).is_none() {
            self.error(
                Code::NotConstant,
                syntax.span,
                format!("{what} cannot depend on a generic argument"),
            );
        }
        self.types.as_int(term)
    }

    pub fn fold_to_int(&mut self, value: ExprId) -> Option<i64> {
        let term = self.fold(value)?;
        self.types.as_int(term)
    }

    pub fn fold(&mut self, value: ExprId) -> Option<Ty> {
        let ty = self.ty(value);
        let (operation, operands) = match self.exprs[value].kind.clone() {
            ExprKind::Error => return Some(Ty::ERROR),
            ExprKind::Int(value) => return Some(self.types.int(value)),
            ExprKind::Term(term) => return Some(term),
            ExprKind::Zero => return self.integer_scalar(ty).map(|_| self.types.int(0)),
            ExprKind::Convert(inner) => match self.fold_float(inner) {
                Some(number) => {
                    let scalar = self.integer_scalar(ty)?;
                    let whole = convert_number(Scalar::F64, number.to_bits(), scalar);
                    return Some(self.types.int(whole as i64));
                }
                None => (Operation::Convert(self.integer_scalar(ty)?), vec![inner]),
            },
            ExprKind::Unary(op, a) => (Operation::Unary(op, self.integer_scalar(ty)?), vec![a]),
            ExprKind::Binary(op, a, b) => {
                if matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
                    && self.fold_to_int(b) == Some(0)
                {
                    return None;
                }
                (Operation::Binary(op, self.integer_scalar(self.ty(a))?), vec![a, b])
            }
            ExprKind::Conditional(condition, a, b) => match self.fold_to_int(condition) {
                Some(known) => return self.fold(if known != 0 { a } else { b }),
                None => (Operation::Select, vec![condition, a, b]),
            },
            ExprKind::Call(call) => return self.fold_call(call.callee, &call.args, ty),
            ExprKind::Each(pack) => return self.fold(pack).map(|pack| self.each(pack)),
            ExprKind::Expand(pattern, over) => {
                return self.fold(pattern).map(|pattern| self.expand(pattern, over));
            }
            _ => {
                let (source, args) = self.see_through(value).filter(|it| it.0 != value)?;
                let term = self.fold(source)?;
                return Some(args.into_iter().fold(term, |term, args| self.subst(term, args)));
            }
        };
        let operands = operands.into_iter().map(|it| self.fold(it)).collect::<Option<Vec<_>>>()?;
        Some(self.apply(operation, &operands))
    }

    fn fold_call(&mut self, callee: DeclRef, args: &[ExprId], ty: Ty) -> Option<Ty> {
        let scalar = self
            .integer_scalar(ty)
            .filter(|_| self.decls[callee.decl].module == ModuleId::LIBRARY)?;
        if self.decls[callee.decl].primitive == Some(Primitive::ElementCount) {
            return Some(self.elements_of(self.ty(args[0]))?.1).filter(|&len| len != Ty::UNSIZED);
        }
        let terms = args.iter().map(|&it| self.fold(it)).collect::<Option<Vec<_>>>()?;
        let (a, b, keeps_less) = match (self.decls[callee.decl].item?, &terms[..]) {
            (LibraryItem::Min, &[a, b]) => (a, b, true),
            (LibraryItem::Max, &[a, b]) => (a, b, false),
            (LibraryItem::Abs, &[a]) => {
                (a, self.apply(Operation::Unary(UnaryOp::Negate, scalar), &[a]), false)
            }
            _ => return None,
        };
        let is_less = self.apply(Operation::Binary(BinaryOp::Less, scalar), &[a, b]);
        Some(
            self.apply(
                Operation::Select,
                &if keeps_less { [is_less, a, b] } else { [is_less, b, a] },
            ),
        )
    }

    /// The arithmetic is the IR's, so that a value does not depend on who folds it.
    pub fn fold_float(&mut self, value: ExprId) -> Option<f64> {
        let Type::Scalar(scalar) = self.types[self.ty(value)] else { return None };
        if !scalar.is_float() {
            return None;
        }
        let bits = match self.exprs[value].kind {
            ExprKind::Float(number) => round_float(scalar, number).to_bits(),
            ExprKind::Convert(inner) => match self.integer_scalar(self.ty(inner)) {
                Some(from) => convert_number(from, self.fold_to_int(inner)? as u64, scalar),
                None => convert_number(Scalar::F64, self.fold_float(inner)?.to_bits(), scalar),
            },
            ExprKind::Unary(op @ UnaryOp::Negate, operand) => {
                op.on_number(scalar, self.fold_float(operand)?.to_bits())
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.fold_float(left)?, self.fold_float(right)?);
                op.on_numbers(scalar, left.to_bits(), right.to_bits())?
            }
            _ => {
                let (source, _) = self.see_through(value).filter(|it| it.0 != value)?;
                self.fold_float(source)?.to_bits()
            }
        };
        Some(f64::from_bits(bits))
    }

    /// The expression that a constant, or a part of one, was defined as, with the generic arguments
    /// to put in it, innermost first.
    fn see_through(&mut self, value: ExprId) -> Option<(ExprId, Vec<Args>)> {
        let (whole, at) = match self.exprs[value].kind {
            ExprKind::Local(local) => return self.see_through(self.locals[local].constant?),
            ExprKind::Initializer(it, None) if !self.decls[it.decl].body.is_running() => {
                let is_open = self.is_open(it.decl);
                let StmtKind::Return(Some(source)) =
                    self.body(it.decl).filter(|_| !is_open)?.code.kind
                else {
                    return None;
                };
                let (source, mut args) = self.see_through(source)?;
                args.push(it.args);
                return Some((source, args));
            }
            ExprKind::Field(whole, at) => (whole, at as usize),
            ExprKind::Element(whole, index) => {
                (whole, usize::try_from(self.fold_to_int(index)?).ok()?)
            }
            _ => return Some((value, Vec::new())),
        };
        let (whole, outer) = self.see_through(whole)?;
        let part = match &self.exprs[whole].kind {
            ExprKind::Construct(parts)
                if parts.iter().take(at + 1).all(|&it| self.ty(it) == self.ty(value)) =>
            {
                *parts.get(at)?
            }
            ExprKind::Construct(parts)
                if !matches!(self.types[self.ty(whole)], Type::Vector(..)) =>
            {
                *parts.get(at)?
            }
            &ExprKind::Splat(part) if self.ty(part) == self.ty(value) => part,
            _ => return None,
        };
        let (source, inner) = self.see_through(part)?;
        Some((source, [inner, outer].concat()))
    }
}
