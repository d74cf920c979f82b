//! The members of a type: its own, its base's, its extensions' and its interfaces'.

use super::Found;
use crate::base::Name;
use crate::front::check::{Checker, DeclId, Kind, Ty, Type};

/// Each source of members is further than all of the one before it.
const EXTENSION: u32 = 1;
const REQUIREMENT: u32 = 2;
const BLANKET_EXTENSION: u32 = 200;
const DEFAULT_METHOD: u32 = 201;
const BASE_STRUCT: u32 = 4;

impl Checker<'_> {
    pub(in crate::front::check) fn members(&mut self, ty: Ty, name: Name) -> Vec<Found> {
        let mut found = Vec::new();
        self.load_library_member(name);
        if name == Name::DIFFERENTIAL {
            self.supply_differential(ty);
        }
        if self.is_abstract(ty) || !self.types.is_closed(ty) {
            self.requirements_named(ty, name, &mut found);
        }
        let (mut next, mut distance) = (Some(ty), 0);
        while let Some(ty) = next.take() {
            if let Type::Named(it) = self.types[ty]
                && self.decls[it.decl].kind != Kind::Interface
            {
                let own = self.filed(it.decl, name).iter();
                let own =
                    own.filter(|&&decl| !matches!(self.decls[decl].kind, Kind::GenericParam(_)));
                found.extend(own.map(|&decl| Found { decl, outer: it.args, distance }));
                // A member that is no function hides all others, and asking for less avoids cycles.
                if found.iter().any(|it| !self.decls[it.decl].kind.is_overloadable()) {
                    break;
                }
                if self.decls[it.decl].kind == Kind::Struct && name != Name::INIT {
                    next = self.base_struct(it);
                }
            }
            self.shared_members(ty, name, distance, &mut found);
            distance += BASE_STRUCT;
        }
        found
    }

    fn requirements_named(&mut self, ty: Ty, name: Name, found: &mut Vec<Found>) {
        for ((interface, _), distance) in self.bounds(ty).into_iter().zip(REQUIREMENT..) {
            let Type::Named(it) = self.types[interface] else { continue };
            for decl in self.filed(it.decl, name).to_vec() {
                if !matches!(self.decls[decl].kind, Kind::GenericParam(_)) {
                    found.push(Found { decl, outer: self.with_this(interface, ty), distance });
                }
            }
        }
    }

    pub(in crate::front::check) fn extensions_declare(&mut self, ty: Ty, name: Name) -> bool {
        let mut found = Vec::new();
        self.shared_members(ty, name, 0, &mut found);
        !found.is_empty()
    }

    fn shared_members(&mut self, ty: Ty, name: Name, distance: u32, found: &mut Vec<Found>) {
        let Some(shared) = self.index.shared_members.get(&name) else { return };
        for decl in shared.clone() {
            let owner = self.decls[decl].parent;
            if self.decls[owner].kind == Kind::Extension {
                if self.is_imported(decl)
                    && let Some(outer) = self.extension_arguments(owner, ty)
                {
                    let target = self.type_of(owner);
                    let rank = if self.is_abstract(target) { BLANKET_EXTENSION } else { EXTENSION };
                    found.push(Found { decl, outer, distance: distance + rank });
                }
            } else if self.has_default(decl) && self.is_imported(decl) && !self.cx.frame.is_witness
            {
                for (interface, _) in self.conformances_to(ty, owner) {
                    let outer = self.with_this(interface, ty);
                    if found.iter().all(|it| it.decl != decl || it.outer != outer) {
                        found.push(Found { decl, outer, distance: distance + DEFAULT_METHOD });
                    }
                }
            }
        }
    }

    /// Inside an extension, its own members come before others of the type.
    pub(in crate::front::check) fn prefer_members_of(&self, owner: DeclId, found: &mut [Found]) {
        for it in found {
            it.distance = if self.decls[it.decl].parent == owner { 0 } else { it.distance + 1 };
        }
    }

    /// Whether an interface's member is usable on a type that does not declare it.
    pub(in crate::front::check) fn has_default(&self, decl: DeclId) -> bool {
        let it = &self.decls[decl];
        it.has_body()
            || it.kind == Kind::Alias
            || it.members.iter().any(|&it| self.decls[it].has_body())
    }

    /// The arguments for the members of an interface.
    pub fn with_this(&mut self, interface: Ty, this: Ty) -> crate::front::check::Args {
        let mut args = self.types.parts(interface).to_vec();
        args.push(this);
        self.types.list(&args)
    }

    /// Whether a type may have members that an earlier error has hidden.
    pub(in crate::front::check) fn is_broken(&mut self, ty: Ty) -> bool {
        match self.types[ty] {
            Type::Error => true,
            Type::Named(it) => {
                self.index.broken.contains(&it.decl)
                    || self.base_struct(it).is_some_and(|base| self.is_broken(base))
            }
            Type::Param(param, _) if self.index.broken.contains(&self.decls[param].parent) => true,
            Type::Member(it) if self.index.broken.contains(&it.decl) => true,
            _ if self.is_abstract(ty) => {
                self.bounds(ty).into_iter().any(|(bound, _)| self.is_broken(bound))
            }
            _ => false,
        }
    }
}
