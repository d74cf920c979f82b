//! Substitution, and the constructors that keep terms in normal form.

use super::{Args, DeclRef, Operation, Shape, Ty, Type, arithmetic, numeric, order};
use crate::front::check::{Builtin, Database, DeclId, generics};
use crate::ir::PackPart;

/// Puts arguments in place of the parameters of the declaration that `ty` was written in.
/// The result can be the type of a value, so it has no matrix order of its own.
pub fn subst(db: &mut Database, ty: Ty, args: Args) -> Ty {
    let ty = subst_at(db, ty, args, None);
    db.types.unordered(ty)
}

/// Substitutes in what may become a generic argument.
pub fn subst_ordered(db: &mut Database, ty: Ty, args: Args) -> Ty {
    subst_at(db, ty, args, None)
}

/// Substitutes inside an expansion, where `index` is the element that `each` stands for.
fn subst_at(db: &mut Database, ty: Ty, args: Args, index: Option<usize>) -> Ty {
    if !db.types.contents(ty).params && index.is_none() {
        return ty;
    }
    match db.types[ty] {
        Type::Param(_, at) => db.types[args].get(at as usize).copied().unwrap_or(ty),
        Type::Each(pack) => {
            let pack = subst(db, pack, args);
            match (db.types[pack], index) {
                (Type::Pack(all), Some(at)) => match db.types[all].get(at).copied() {
                    Some(element) if element.is_pack(db) => db.types.each(element),
                    element => element.unwrap_or(Ty::ERROR),
                },
                _ => db.types.each(pack),
            }
        }
        Type::Expand(pattern, over) => {
            let over = subst(db, over, args);
            let Type::Pack(all) = db.types[over] else {
                let pattern = subst_ordered(db, pattern, args);
                return db.types.expand(pattern, over);
            };
            let mut elements = db.types[all].to_vec();
            for (at, element) in elements.iter_mut().enumerate() {
                let made = subst_at(db, pattern, args, Some(at));
                *element = if element.is_pack(db) { db.types.expand(made, *element) } else { made };
            }
            pack_of(db, &elements)
        }
        // Only the chosen side is looked at, so that a recursive constant can end.
        Type::Apply(Operation::Select, parts) => {
            let parts = db.types[parts].clone();
            let condition = subst_at(db, parts[0], args, index);
            match db.types.as_int(condition) {
                Some(value) => subst_at(db, parts[1 + usize::from(value == 0)], args, index),
                None => map_parts(db, ty, &mut |db, part| subst_at(db, part, args, index)),
            }
        }
        _ => map_parts(db, ty, &mut |db, part| subst_at(db, part, args, index)),
    }
}

/// The type as the `where A == B` in force spell it.
pub fn canonical(db: &mut Database, ty: Ty) -> Ty {
    if db.scope.equalities.is_empty() || db.types.is_closed(ty) {
        return ty;
    }
    let rewrite =
        |db: &Database, ty: Ty| db.scope.equalities.iter().find(|&&(left, _)| left == ty).copied();
    if let Some((_, right)) = rewrite(db, ty) {
        return right;
    }
    let ty = map_parts(db, ty, &mut canonical);
    rewrite(db, ty).map_or(ty, |(_, right)| right)
}

pub(super) fn map_parts(
    db: &mut Database,
    ty: Ty,
    map: &mut dyn FnMut(&mut Database, Ty) -> Ty,
) -> Ty {
    let old = db.types.parts(ty);
    // Nearly all terms have few parts, which then stay off the heap.
    let (mut few, mut many) = ([Ty::ERROR; 8], Vec::new());
    let parts = if old.len() <= few.len() {
        &mut few[..old.len()]
    } else {
        many.resize(old.len(), Ty::ERROR);
        &mut many[..]
    };
    let mut changed = false;
    for (at, part) in old.into_iter().enumerate() {
        parts[at] = map(db, part);
        changed |= parts[at] != part;
    }
    if !changed {
        return ty;
    }
    let parts = &*parts;
    let reference =
        |db: &mut Database, target: DeclRef| DeclRef { args: db.types.list(parts), ..target };
    let term = match db.types[ty] {
        Type::Vector(..) => Type::Vector(parts[0], parts[1]),
        Type::Matrix(..) => Type::Matrix(parts[0], parts[1], parts[2]),
        Type::Array(..) => Type::Array(parts[0], parts[1]),
        Type::Ordered(order, _) => return order::with_order(db, parts[0], Some(order)),
        Type::Tuple(_) => Type::Tuple(parts[0]),
        Type::Both(..) => Type::Both(parts[0], parts[1]),
        Type::Opened(slot, _) => Type::Opened(slot, parts[0]),
        Type::Named(named) => Type::Named(reference(db, named)),
        Type::Function(..) => {
            let (result, params) = (parts[parts.len() - 1], &parts[..parts.len() - 1]);
            Type::Function(db.types.list(params), result)
        }
        Type::Member(target) => {
            let member = reference(db, target);
            return generics::associated(db, member);
        }
        Type::Deferred(target) => {
            let constant = reference(db, target);
            return arithmetic::deferred(db, constant);
        }
        Type::Like(..) => return like(db, parts[0], parts[1]),
        Type::ScalarOf(_) => return scalar_of(db, parts[0]),
        Type::Pack(_) => return pack_of(db, parts),
        Type::Expand(..) => return db.types.expand(parts[0], parts[1]),
        Type::Each(_) => return db.types.each(parts[0]),
        Type::Pick(part, _) => return pick(db, part, parts[0]),
        Type::Sum(_) => return db.types.sum(parts),
        Type::Product(factor, _) => return db.types.product(factor, parts),
        Type::Apply(operation, _) => return arithmetic::apply(db, operation, parts),
        leaf => leaf,
    };
    order::hoist_order(db, term)
}

/// The type that a struct, enum or interface with these arguments is.
pub fn named(db: &mut Database, decl: DeclId, args: Args) -> Ty {
    let all = db.types[args].clone();
    let term = match db.decls[decl].builtin {
        Some(Builtin::Vector) => Type::Vector(all[0], all[1]),
        Some(Builtin::Matrix) => Type::Matrix(all[0], all[1], all[2]),
        Some(Builtin::Array) => Type::Array(all[0], all[1]),
        Some(Builtin::Tuple) => Type::Tuple(all[0]),
        Some(Builtin::Like) => return like(db, all[0], all[1]),
        Some(Builtin::ScalarOf) => return scalar_of(db, all[0]),
        _ => Type::Named(DeclRef { decl, args }),
    };
    order::hoist_order(db, term)
}

fn like(db: &mut Database, shape: Ty, element: Ty) -> Ty {
    let shape = db.types.unordered(shape);
    let shape = numeric::numeric(db, shape).map_or(Shape::Like(shape), |numeric| numeric.shape);
    db.types.shaped(shape, element)
}

pub fn scalar_of(db: &mut Database, ty: Ty) -> Ty {
    match numeric::numeric(db, db.types.unordered(ty)) {
        Some(numeric) => numeric.element,
        None if let Some(tag) = numeric::integer_scalar(db, ty) => Ty::scalar(tag),
        None => db.types.intern(Type::ScalarOf(ty)),
    }
}

pub fn pack_of(db: &mut Database, elements: &[Ty]) -> Ty {
    let mut flat = Vec::new();
    for &element in elements {
        match db.types[element] {
            Type::Pack(inner) => flat.extend_from_slice(&db.types[inner]),
            _ => flat.push(element),
        }
    }
    match flat[..] {
        [only] if only.is_pack(db) => only,
        _ => {
            let all = db.types.list(&flat);
            db.types.intern(Type::Pack(all))
        }
    }
}

pub fn pick(db: &mut Database, part: PackPart, pack: Ty) -> Ty {
    match db.types[pack] {
        Type::Pack(all) => {
            let all = db.types[all].clone();
            let end = if matches!(part, PackPart::First | PackPart::TrimFirst) {
                all.first()
            } else {
                all.last()
            };
            match end {
                Some(&end) if end.is_pack(db) => {}
                _ if part.is_pack() => return pack_of(db, part.of(&all)),
                _ => return end.copied().unwrap_or(Ty::ERROR),
            }
        }
        Type::Expand(pattern, over) if db.types.is_closed(pattern) => {
            let over = pick(db, part, over);
            return if part.is_pack() { db.types.expand(pattern, over) } else { pattern };
        }
        _ => {}
    }
    db.types.intern(Type::Pick(part, pack))
}
