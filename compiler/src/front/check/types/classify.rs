//! What kind of type a type is. These questions only read the tables, and start no query.

use crate::front::check::{Builtin, Database, DeclRef, Kind, ModuleId, Ty, Type};
use crate::ir::BufferKind;

impl Ty {
    /// The declaration and arguments of a struct, enum or interface type of this kind.
    pub fn as_kind(self, db: &Database, kind: Kind) -> Option<DeclRef> {
        match db.types[self] {
            Type::Named(named) if db.decls[named.decl].kind == kind => Some(named),
            _ => None,
        }
    }

    pub fn is_interface(self, db: &Database) -> bool {
        self.as_kind(db, Kind::Interface).is_some()
    }

    /// Whether nothing is known of the type but its constraints.
    pub fn is_abstract(self, db: &Database) -> bool {
        matches!(
            db.types[self],
            Type::Param(..) | Type::Member(_) | Type::Opened(..) | Type::Each(_) | Type::Pick(..)
        )
    }

    /// The kind of a built-in struct, and its first argument.
    pub fn as_builtin(self, db: &Database) -> Option<(Builtin, Ty)> {
        let Type::Named(named) = db.types[self] else { return None };
        let first = db.types[named.args].first().copied().unwrap_or(Ty::VOID);
        Some((db.decls[named.decl].builtin?, first))
    }

    /// What an `Optional` holds.
    pub fn optional_of(self, db: &Database) -> Option<Ty> {
        match self.as_builtin(db)? {
            (Builtin::Optional, inner) => Some(db.types.unordered(inner)),
            _ => None,
        }
    }

    pub fn is_pack(self, db: &Database) -> bool {
        match db.types[self] {
            Type::Pack(_) | Type::Expand(..) => true,
            Type::Pick(part, _) => part.is_pack(),
            Type::Param(decl, _) => db.decls[decl].is_pack(),
            _ => false,
        }
    }

    /// The elements of a pack whose length is known.
    pub fn pack_elements(self, db: &Database) -> Option<Vec<Ty>> {
        let Type::Pack(all) = db.types[self] else { return None };
        let all = &db.types[all];
        if all.iter().all(|&element| !element.is_pack(db)) { Some(all.to_vec()) } else { None }
    }

    /// Whether the term is a constant, or a pack of them, and not a type.
    pub fn is_value_term(self, db: &Database) -> bool {
        match db.types[self] {
            Type::Int(_) | Type::Unsized | Type::Sum(_) | Type::Product(..) => true,
            Type::Apply(..) | Type::Deferred(_) => true,
            Type::Param(decl, _) => db.decls[decl].is_value_param(),
            Type::Member(member) => !db.decls[member.decl].kind.is_type(),
            Type::Each(inner) | Type::Expand(inner, _) | Type::Pick(_, inner) => {
                inner.is_value_term(db)
            }
            Type::Pack(all) => db.types[all].first().is_some_and(|&first| first.is_value_term(db)),
            _ => false,
        }
    }

    /// Whether the type is a matrix, or an array or buffer of them.
    pub fn takes_order(self, db: &Database) -> bool {
        match db.types[self] {
            Type::Matrix(..) | Type::Ordered(..) => true,
            Type::Array(element, _) => element.takes_order(db),
            _ => {
                matches!(self.as_builtin(db), Some((Builtin::Buffer(_), contents)) if contents.takes_order(db))
            }
        }
    }

    /// Whether meeting the interface takes a witness table.
    pub fn needs_witness(self, db: &Database) -> bool {
        !matches!(self.as_builtin(db), Some((Builtin::Class(_) | Builtin::EnumType, _)))
    }

    pub fn is_resource(self, db: &Database) -> bool {
        matches!(self.as_builtin(db), Some((Builtin::Opaque(_) | Builtin::Buffer(_), _)))
    }

    /// What a constant buffer or parameter block stands for.
    pub fn transparent_contents(self, db: &Database) -> Option<Ty> {
        use BufferKind::{Constant, ParameterBlock, Storage};
        match self.as_builtin(db)? {
            (Builtin::Buffer(Constant | ParameterBlock | Storage { .. }), contents) => {
                Some(contents)
            }
            _ => None,
        }
    }

    pub fn is_atomic(self, db: &Database) -> bool {
        matches!(self.as_builtin(db), Some((Builtin::Atomic, _)))
    }

    /// Whether it is an array without a length that no variable can hold. An array of resources is
    /// only a name for their binding, so it needs no length.
    pub fn is_unsized_data(self, db: &Database) -> bool {
        let Type::Array(element, Ty::UNSIZED) = db.types[self] else { return false };
        let is_library_struct = element
            .as_kind(db, Kind::Struct)
            .is_some_and(|named| db.decls[named.decl].module == ModuleId::LIBRARY);
        !is_library_struct
    }

    pub fn lacks_length(self, db: &Database) -> bool {
        matches!(db.types[self], Type::Array(_, Ty::UNSIZED))
    }
}
