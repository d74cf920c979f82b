//! Substitution, and the constructors that keep terms in normal form.

use super::{Args, DeclRef, Operation, Shape, Ty, Type};
use crate::front::check::{Builtin, Checker, DeclId, Kind};
use crate::ir::PackPart;

impl Checker<'_> {
    /// Puts arguments in place of the parameters of the declaration that `ty` was written in.
    /// The result can be the type of a value, so it has no matrix order of its own.
    pub fn subst(&mut self, ty: Ty, args: Args) -> Ty {
        let ty = self.subst_at(ty, args, None);
        self.types.unordered(ty)
    }

    /// Substitutes in what may become a generic argument.
    pub fn subst_ordered(&mut self, ty: Ty, args: Args) -> Ty {
        self.subst_at(ty, args, None)
    }

    /// `index` is the element that `each` stands for.
    fn subst_at(&mut self, ty: Ty, args: Args, index: Option<usize>) -> Ty {
        if !self.types.contents(ty).params && index.is_none() {
            return ty;
        }
        match self.types[ty] {
            Type::Param(_, at) => self.types[args].get(at as usize).copied().unwrap_or(ty),
            Type::Each(pack) => {
                let pack = self.subst(pack, args);
                match (self.types[pack], index) {
                    (Type::Pack(all), Some(at)) => match self.types[all].get(at).copied() {
                        Some(element) if self.is_pack(element) => self.each(element),
                        element => element.unwrap_or(Ty::ERROR),
                    },
                    _ => self.each(pack),
                }
            }
            Type::Expand(pattern, over) => {
                let over = self.subst(over, args);
                let Type::Pack(all) = self.types[over] else {
                    let pattern = self.subst_ordered(pattern, args);
                    return self.expand(pattern, over);
                };
                let mut elements = self.types[all].to_vec();
                for (at, element) in elements.iter_mut().enumerate() {
                    let made = self.subst_at(pattern, args, Some(at));
                    *element =
                        if self.is_pack(*element) { self.expand(made, *element) } else { made };
                }
                self.pack(&elements)
            }
            // Only the chosen side is looked at, so that a recursive constant can end.
            Type::Apply(Operation::Select, parts) => {
                let parts = self.types[parts].clone();
                let condition = self.subst_at(parts[0], args, index);
                match self.types.as_int(condition) {
                    Some(value) => self.subst_at(parts[1 + usize::from(value == 0)], args, index),
                    None => self.map_parts(ty, &mut |this, part| this.subst_at(part, args, index)),
                }
            }
            _ => self.map_parts(ty, &mut |this, part| this.subst_at(part, args, index)),
        }
    }

    /// The type as the `where A == B` in force spell it.
    pub fn canonical(&mut self, ty: Ty) -> Ty {
        if self.cx.equalities.is_empty() || self.types.is_closed(ty) {
            return ty;
        }
        let rewrite = |this: &Self, ty| this.cx.equalities.iter().find(|it| it.0 == ty).copied();
        if let Some((_, right)) = rewrite(self, ty) {
            return right;
        }
        let ty = self.map_parts(ty, &mut Self::canonical);
        rewrite(self, ty).map_or(ty, |it| it.1)
    }

    pub(super) fn map_parts(&mut self, ty: Ty, map: &mut dyn FnMut(&mut Self, Ty) -> Ty) -> Ty {
        let old = self.types.parts(ty);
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
            parts[at] = map(self, part);
            changed |= parts[at] != part;
        }
        if !changed {
            return ty;
        }
        let parts = &*parts;
        let reference =
            |this: &mut Self, it: DeclRef| DeclRef { args: this.types.list(parts), ..it };
        let term = match self.types[ty] {
            Type::Vector(..) => Type::Vector(parts[0], parts[1]),
            Type::Matrix(..) => Type::Matrix(parts[0], parts[1], parts[2]),
            Type::Array(..) => Type::Array(parts[0], parts[1]),
            Type::Ordered(order, _) => return self.with_order(parts[0], Some(order)),
            Type::Tuple(_) => Type::Tuple(parts[0]),
            Type::Both(..) => Type::Both(parts[0], parts[1]),
            Type::Opened(slot, _) => Type::Opened(slot, parts[0]),
            Type::Named(it) => Type::Named(reference(self, it)),
            Type::Function(..) => {
                let (result, params) = (parts[parts.len() - 1], &parts[..parts.len() - 1]);
                Type::Function(self.types.list(params), result)
            }
            Type::Member(it) => {
                let member = reference(self, it);
                return self.associated(member);
            }
            Type::Deferred(it) => {
                let constant = reference(self, it);
                return self.deferred(constant);
            }
            Type::Like(..) => return self.like(parts[0], parts[1]),
            Type::ScalarOf(_) => return self.scalar_of(parts[0]),
            Type::Pack(_) => return self.pack(parts),
            Type::Expand(..) => return self.expand(parts[0], parts[1]),
            Type::Each(_) => return self.each(parts[0]),
            Type::Pick(part, _) => return self.pick(part, parts[0]),
            Type::Sum(_) => return self.sum(parts),
            Type::Product(factor, _) => return self.product(factor, parts),
            Type::Apply(operation, _) => return self.apply(operation, parts),
            leaf => leaf,
        };
        self.hoist_order(term)
    }

    /// The type that a struct, enum or interface with these arguments is.
    pub fn named(&mut self, decl: DeclId, args: Args) -> Ty {
        let all = self.types[args].clone();
        let term = match self.decls[decl].builtin {
            Some(Builtin::Vector) => Type::Vector(all[0], all[1]),
            Some(Builtin::Matrix) => Type::Matrix(all[0], all[1], all[2]),
            Some(Builtin::Array) => Type::Array(all[0], all[1]),
            Some(Builtin::Tuple) => Type::Tuple(all[0]),
            Some(Builtin::Like) => return self.like(all[0], all[1]),
            Some(Builtin::ScalarOf) => return self.scalar_of(all[0]),
            _ => Type::Named(DeclRef { decl, args }),
        };
        self.hoist_order(term)
    }

    fn like(&mut self, shape: Ty, element: Ty) -> Ty {
        let shape = self.types.unordered(shape);
        let shape = self.numeric(shape).map_or(Shape::Like(shape), |it| it.shape);
        self.shaped(shape, element)
    }

    pub(in crate::front::check) fn scalar_of(&mut self, ty: Ty) -> Ty {
        match self.numeric(self.types.unordered(ty)) {
            Some(numeric) => numeric.element,
            None if let Some(tag) = self.integer_scalar(ty) => Ty::scalar(tag),
            None => self.types.intern(Type::ScalarOf(ty)),
        }
    }

    pub fn is_pack(&self, ty: Ty) -> bool {
        match self.types[ty] {
            Type::Pack(_) | Type::Expand(..) => true,
            Type::Pick(part, _) => part.is_pack(),
            Type::Param(decl, _) => self.decls[decl].is_pack(),
            _ => false,
        }
    }

    /// The elements of a pack whose length is known.
    pub fn pack_elements(&self, pack: Ty) -> Option<Vec<Ty>> {
        let Type::Pack(all) = self.types[pack] else { return None };
        let all = &self.types[all];
        all.iter().all(|&element| !self.is_pack(element)).then(|| all.to_vec())
    }

    pub fn pack(&mut self, elements: &[Ty]) -> Ty {
        let mut flat = Vec::new();
        for &element in elements {
            match self.types[element] {
                Type::Pack(inner) => flat.extend_from_slice(&self.types[inner]),
                _ => flat.push(element),
            }
        }
        match flat[..] {
            [only] if self.is_pack(only) => only,
            _ => {
                let all = self.types.list(&flat);
                self.types.intern(Type::Pack(all))
            }
        }
    }

    pub fn each(&mut self, pack: Ty) -> Ty {
        match self.types[pack] {
            Type::Expand(pattern, _) => pattern,
            _ => self.types.intern(Type::Each(pack)),
        }
    }

    pub fn pick(&mut self, part: PackPart, pack: Ty) -> Ty {
        match self.types[pack] {
            Type::Pack(all) => {
                let all = self.types[all].clone();
                let end = if matches!(part, PackPart::First | PackPart::TrimFirst) {
                    all.first()
                } else {
                    all.last()
                };
                match end {
                    Some(&end) if self.is_pack(end) => {}
                    _ if part.is_pack() => return self.pack(part.of(&all)),
                    _ => return end.copied().unwrap_or(Ty::ERROR),
                }
            }
            Type::Expand(pattern, over) if self.types.is_closed(pattern) => {
                let over = self.pick(part, over);
                return if part.is_pack() { self.expand(pattern, over) } else { pattern };
            }
            _ => {}
        }
        self.types.intern(Type::Pick(part, pack))
    }

    pub fn expand(&mut self, pattern: Ty, over: Ty) -> Ty {
        match (self.types[pattern], self.types[over]) {
            (Type::Each(pack), _) => pack,
            (_, Type::Expand(_, inner)) => self.expand(pattern, inner),
            _ => self.types.intern(Type::Expand(pattern, over)),
        }
    }

    /// The declaration and arguments of a struct, enum or interface type of this kind.
    pub fn as_kind(&self, ty: Ty, kind: Kind) -> Option<DeclRef> {
        match self.types[ty] {
            Type::Named(it) if self.decls[it.decl].kind == kind => Some(it),
            _ => None,
        }
    }

    pub fn is_interface(&self, ty: Ty) -> bool {
        self.as_kind(ty, Kind::Interface).is_some()
    }

    /// Whether nothing is known of the type but its constraints.
    pub fn is_abstract(&self, ty: Ty) -> bool {
        matches!(
            self.types[ty],
            Type::Param(..) | Type::Member(_) | Type::Opened(..) | Type::Each(_) | Type::Pick(..)
        )
    }

    /// The kind of a built-in struct, and its first argument.
    pub fn as_builtin(&self, ty: Ty) -> Option<(Builtin, Ty)> {
        let Type::Named(it) = self.types[ty] else { return None };
        let first = self.types[it.args].first().copied().unwrap_or(Ty::VOID);
        Some((self.decls[it.decl].builtin?, first))
    }

    /// What an `Optional` holds.
    pub fn optional_of(&self, ty: Ty) -> Option<Ty> {
        match self.as_builtin(ty)? {
            (Builtin::Optional, inner) => Some(self.types.unordered(inner)),
            _ => None,
        }
    }
}
