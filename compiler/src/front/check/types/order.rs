//! The order of matrices, which decides their bytes and nothing else.
//!
//! [`Type::Ordered`] stands in generic arguments, aliases and associated types, from where it
//! reaches the fields of an instance. It is never the outermost part of the type of a value, so
//! operators, conversions and member lookup do not meet it.

use super::{Args, Ty, Type};
use crate::front::check::{
    Builtin, Checker, DeclId, DeclRef, ExprId, ExprKind, FieldRole, Kind, Parts,
};
use crate::front::syntax::ast::{self, DeclKind, Keyword};
use crate::ir::MatrixOrder;

impl Keyword {
    pub(crate) fn matrix_order(self) -> Option<MatrixOrder> {
        match self {
            Self::RowMajor => Some(MatrixOrder::RowMajor),
            Self::ColumnMajor => Some(MatrixOrder::ColumnMajor),
            _ => None,
        }
    }
}

impl super::Types {
    #[inline(always)]
    pub fn unordered(&self, ty: Ty) -> Ty {
        if let Type::Ordered(_, inner) = self[ty] { inner } else { ty }
    }

    pub fn order(&self, ty: Ty) -> Option<MatrixOrder> {
        if let Type::Ordered(order, _) = self[ty] { Some(order) } else { None }
    }
}

impl Checker<'_> {
    /// Whether the type is a matrix, or an array or buffer of them.
    pub fn takes_order(&self, ty: Ty) -> bool {
        match self.types[ty] {
            Type::Matrix(..) | Type::Ordered(..) => true,
            Type::Array(element, _) => self.takes_order(element),
            _ => {
                matches!(self.as_builtin(ty), Some((Builtin::Buffer(_), contents)) if self.takes_order(contents))
            }
        }
    }

    /// The type with this order in place of its own, if there is one and the type takes it.
    pub fn with_order(&mut self, ty: Ty, order: Option<MatrixOrder>) -> Ty {
        match order {
            Some(order) if self.takes_order(ty) => {
                self.types.intern(Type::Ordered(order, self.types.unordered(ty)))
            }
            _ => ty,
        }
    }

    /// Interns a type in normal form, where the order of an array's or a buffer's matrices stands
    /// around the whole.
    pub(super) fn hoist_order(&mut self, term: Type) -> Ty {
        let (order, term) = match term {
            Type::Array(element, len) => {
                (self.types.order(element), Type::Array(self.types.unordered(element), len))
            }
            Type::Named(buffer)
                if let Some(Builtin::Buffer(_)) = self.decls[buffer.decl].builtin
                    && let Some(&contents) = self.types[buffer.args].first()
                    && let Type::Ordered(order, contents) = self.types[contents] =>
            {
                let args = [&[contents], &self.types[buffer.args][1..]].concat();
                (Some(order), Type::Named(DeclRef { args: self.types.list(&args), ..buffer }))
            }
            _ => (None, term),
        };
        let ty = self.types.intern(term);
        self.with_order(ty, order)
    }

    /// The parts of a type, with an order put back on the elements or contents.
    pub(in crate::front::check) fn ordered_parts(&mut self, ty: Ty) -> Parts<Ty> {
        let parts = self.types.parts(self.types.unordered(ty));
        let Some(order) = self.types.order(ty) else { return parts };
        let mut parts = parts.to_vec();
        parts[0] = self.with_order(parts[0], Some(order));
        Parts::Shared(parts.into())
    }

    /// Removes the orders from a type and from all its generic arguments.
    fn erase_orders(&mut self, ty: Ty) -> Ty {
        if !self.types.contents(ty).order {
            return ty;
        }
        self.map_parts(self.types.unordered(ty), &mut Self::erase_orders)
    }

    /// Whether a value converts by being copied part by part. A buffer cannot be copied.
    pub(in crate::front::check) fn differ_only_in_order(&mut self, from: Ty, to: Ty) -> bool {
        (self.types.contents(from).order || self.types.contents(to).order)
            && !matches!(self.as_builtin(from), Some((Builtin::Buffer(_), _)))
            && !self.is_interface(from)
            && self.erase_orders(from) == self.erase_orders(to)
    }

    /// In format version 1 an order did not reach through generic arguments. The declarations of
    /// such a module must keep the types that its code was compiled with.
    pub(in crate::front::check) fn predates_ordered_arguments(&self) -> bool {
        let binary = &self.modules[self.module()].binary;
        binary.as_ref().is_some_and(|binary| binary.file.version == 1)
    }

    pub(super) fn without_inner_orders(&mut self, ty: Ty) -> Ty {
        let erased = self.erase_orders(ty);
        self.with_order(erased, self.types.order(ty))
    }

    /// The order that a declaration in the current scope states for its value or result of type `ty`.
    pub fn stated_order(&mut self, syntax: &ast::Decl, ty: Ty) -> Option<MatrixOrder> {
        if !self.takes_order(ty) {
            return None;
        }
        // As in slangc, the keyword of a declaration does nothing to an array.
        let mut keywords = syntax.modifiers.keywords.iter();
        if !matches!(self.types[ty], Type::Array(..))
            && let Some(order) = keywords.find_map(|(keyword, _)| keyword.matrix_order())
        {
            return Some(order);
        }
        let written = match &syntax.kind {
            DeclKind::Variable(variable) => variable.ty.as_ref()?,
            DeclKind::Function(function) => function.result.as_ref()?,
            DeclKind::Property(accessed) | DeclKind::Subscript(accessed) => &accessed.ty,
            _ => return None,
        };
        // The type has been checked before, so what it reports and demands is known.
        let obligations = self.obligations.len();
        let (ordered, _) = self.attempt(|this| this.ordered_type(written));
        self.obligations.truncate(obligations);
        self.types.order(ordered)
    }

    /// The type of a value with the order that it was declared with, as inference takes it.
    pub(in crate::front::check) fn ordered_type_of(&mut self, value: ExprId) -> Ty {
        let order = self.order_of(value);
        self.with_order(self.ty(value), order)
    }

    pub(in crate::front::check) fn order_of(&mut self, value: ExprId) -> Option<MatrixOrder> {
        if self.exprs[value].order.is_some() || !self.takes_order(self.ty(value)) {
            return self.exprs[value].order;
        }
        match self.exprs[value].kind.clone() {
            ExprKind::Local(local) => self.locals[local].order,
            ExprKind::Global(variable) | ExprKind::Initializer(variable, _) => {
                let ty = self.type_of(variable.decl);
                self.declared_order(variable.decl, ty, variable.args)
            }
            ExprKind::Field(whole, index) => self.order_of_field(self.ty(whole), index as usize),
            ExprKind::Accessed(accessed, args) => self.order_of_result(accessed, &args),
            ExprKind::Call(call) => self.order_of_result(call.callee, &call.args),
            ExprKind::Element(inner, _)
            | ExprKind::Contents(inner)
            | ExprKind::Unary(_, inner)
            | ExprKind::Assign(inner, _)
            | ExprKind::Let(_, _, inner)
            | ExprKind::Sequence(_, inner) => self.order_of(inner),
            ExprKind::Binary(_, left, right) | ExprKind::Conditional(_, left, right) => {
                let is_splat = |side: ExprId| matches!(self.exprs[side].kind, ExprKind::Splat(_));
                let has_splat = is_splat(left) || is_splat(right);
                let (left, right) = (self.order_of(left), self.order_of(right));
                if has_splat || left == right { left.or(right) } else { None }
            }
            _ => None,
        }
    }

    fn order_of_field(&mut self, whole: Ty, index: usize) -> Option<MatrixOrder> {
        let Some(instance) = self.as_kind(whole, Kind::Struct) else {
            let pack = if let Type::Tuple(pack) = self.types[whole] { pack } else { whole };
            return self.types.order(*self.pack_elements(pack)?.get(index)?);
        };
        let fields = self.fields(instance.decl);
        let field = fields.get(index)?;
        let FieldRole::Declared(decl) = field.role else { return None };
        self.declared_order(decl, field.ty, instance.args)
    }

    /// What is read from a buffer has the buffer's order.
    fn order_of_result(&mut self, callee: DeclRef, args: &[ExprId]) -> Option<MatrixOrder> {
        let signature = self.signature(callee.decl);
        if signature.receiver.is_some()
            && let Some(&buffer) = args.first()
            && self.as_builtin(self.ty(buffer)).is_some()
            && self.takes_order(self.ty(buffer))
        {
            return self.order_of(buffer);
        }
        self.declared_order(callee.decl, signature.result, callee.args)
    }

    fn declared_order(&mut self, decl: DeclId, ty: Ty, args: Args) -> Option<MatrixOrder> {
        let instance = self.subst_ordered(ty, args);
        self.types.order(instance).or_else(|| {
            let syntax = self.decls[decl].syntax.clone();
            self.within(decl, |this| this.stated_order(&syntax, ty))
        })
    }
}
