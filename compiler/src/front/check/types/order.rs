//! The order of matrices, which decides their bytes and nothing else.
//!
//! [`Type::Ordered`] stands in generic arguments, aliases and associated types, from where it
//! reaches the fields of an instance. It is never the outermost part of the type of a value, so
//! operators, conversions and member lookup do not meet it.

use super::{Args, Ty, Type, substitute};
use crate::front::check::{
    Builtin, Database, DeclId, DeclRef, ExprId, ExprKind, FieldRole, Kind, Parts, bodies,
};
use crate::front::syntax::ast::Keyword;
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

/// The type with this order in place of its own, if there is one and the type takes it.
pub fn with_order(db: &mut Database, ty: Ty, order: Option<MatrixOrder>) -> Ty {
    match order {
        Some(order) if ty.takes_order(db) => {
            db.types.intern(Type::Ordered(order, db.types.unordered(ty)))
        }
        _ => ty,
    }
}

/// Interns a type in normal form, where the order of an array's or a buffer's matrices stands
/// around the whole.
pub fn hoist_order(db: &mut Database, term: Type) -> Ty {
    let (order, term) = match term {
        Type::Array(element, len) => {
            (db.types.order(element), Type::Array(db.types.unordered(element), len))
        }
        Type::Named(buffer)
            if let Some(Builtin::Buffer(_)) = db.decls[buffer.decl].builtin
                && let Some(&contents) = db.types[buffer.args].first()
                && let Type::Ordered(order, contents) = db.types[contents] =>
        {
            let args = [&[contents], &db.types[buffer.args][1..]].concat();
            (Some(order), Type::Named(DeclRef { args: db.types.list(&args), ..buffer }))
        }
        _ => (None, term),
    };
    let ty = db.types.intern(term);
    with_order(db, ty, order)
}

/// The parts of a type, with an order put back on the elements or contents.
pub fn ordered_parts(db: &mut Database, ty: Ty) -> Parts<Ty> {
    let parts = db.types.parts(db.types.unordered(ty));
    let Some(order) = db.types.order(ty) else { return parts };
    let mut parts = parts.to_vec();
    parts[0] = with_order(db, parts[0], Some(order));
    Parts::Shared(parts.into())
}

/// Removes the orders from a type and from all its generic arguments.
fn erase_orders(db: &mut Database, ty: Ty) -> Ty {
    if !db.types.contents(ty).order {
        return ty;
    }
    substitute::map_parts(db, db.types.unordered(ty), &mut erase_orders)
}

/// Whether a value converts by being copied part by part. A buffer cannot be copied.
pub fn differ_only_in_order(db: &mut Database, from: Ty, to: Ty) -> bool {
    (db.types.contents(from).order || db.types.contents(to).order)
        && !matches!(from.as_builtin(db), Some((Builtin::Buffer(_), _)))
        && !from.is_interface(db)
        && erase_orders(db, from) == erase_orders(db, to)
}

/// In format version 1 an order did not reach through generic arguments. The declarations of
/// such a module must keep the types that its code was compiled with.
pub fn predates_ordered_arguments(db: &Database) -> bool {
    let binary = &db.modules[db.module()].binary;
    binary.as_ref().is_some_and(|binary| binary.file.version == 1)
}

pub(super) fn without_inner_orders(db: &mut Database, ty: Ty) -> Ty {
    let erased = erase_orders(db, ty);
    with_order(db, erased, db.types.order(ty))
}

/// The type of a value with the order that it was declared with, as inference takes it.
pub fn ordered_type_of(db: &mut Database, value: ExprId) -> Ty {
    let order = order_of(db, value);
    with_order(db, db.ty(value), order)
}

pub fn order_of(db: &mut Database, value: ExprId) -> Option<MatrixOrder> {
    if db.exprs[value].order.is_some() || !db.ty(value).takes_order(db) {
        return db.exprs[value].order;
    }
    match db.exprs[value].kind.clone() {
        ExprKind::Local(local) => db.locals[local].order,
        ExprKind::Global(variable) | ExprKind::Initializer(variable, _) => {
            let ty = db.type_of(variable.decl);
            declared_order(db, variable.decl, ty, variable.args)
        }
        ExprKind::Field(whole, index) => order_of_field(db, db.ty(whole), index as usize),
        ExprKind::Accessed(accessed, args) => order_of_result(db, accessed, &args),
        ExprKind::Call(call) => order_of_result(db, call.callee, &call.args),
        ExprKind::Element(inner, _)
        | ExprKind::Contents(inner)
        | ExprKind::Unary(_, inner)
        | ExprKind::Assign(inner, _)
        | ExprKind::Let(_, _, inner)
        | ExprKind::Sequence(_, inner) => order_of(db, inner),
        ExprKind::Binary(_, left, right) | ExprKind::Conditional(_, left, right) => {
            let is_splat = |side: ExprId| matches!(db.exprs[side].kind, ExprKind::Splat(_));
            let has_splat = is_splat(left) || is_splat(right);
            let (left, right) = (order_of(db, left), order_of(db, right));
            if has_splat || left == right { left.or(right) } else { None }
        }
        _ => None,
    }
}

fn order_of_field(db: &mut Database, whole: Ty, index: usize) -> Option<MatrixOrder> {
    let Some(instance) = whole.as_kind(db, Kind::Struct) else {
        let pack = if let Type::Tuple(pack) = db.types[whole] { pack } else { whole };
        return db.types.order(*pack.pack_elements(db)?.get(index)?);
    };
    let fields = db.fields(instance.decl);
    let field = fields.get(index)?;
    let FieldRole::Declared(decl) = field.role else { return None };
    declared_order(db, decl, field.ty, instance.args)
}

/// What is read from a buffer has the buffer's order.
fn order_of_result(db: &mut Database, callee: DeclRef, args: &[ExprId]) -> Option<MatrixOrder> {
    let signature = db.signature(callee.decl);
    if signature.receiver.is_some()
        && let Some(&buffer) = args.first()
        && db.ty(buffer).as_builtin(db).is_some()
        && db.ty(buffer).takes_order(db)
    {
        return order_of(db, buffer);
    }
    declared_order(db, callee.decl, signature.result, callee.args)
}

fn declared_order(db: &mut Database, decl: DeclId, ty: Ty, args: Args) -> Option<MatrixOrder> {
    let instance = substitute::subst_ordered(db, ty, args);
    db.types.order(instance).or_else(|| {
        let syntax = db.decls[decl].syntax.clone();
        db.within(decl, |db| bodies::stated_order(db, &syntax, ty))
    })
}
