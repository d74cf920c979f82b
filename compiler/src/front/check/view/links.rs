//! What lowering asks in order to write binary modules, and to link those that it reads.

use crate::front::check::{
    Constraint, Database, DeclId, Kind, ModuleId, Places, Table, TableId, Ty, decls, generics, link,
};
use crate::front::serialize::{Decoded, Hash, Symbol};

/// The questions about binary modules.
pub(crate) struct Links<'c, 's> {
    pub(super) db: &'c mut Database<'s>,
}

impl Links<'_, '_> {
    /// The library, the module and all that it imports, in the order in which symbols number them.
    pub fn linked_modules(&self, module: ModuleId) -> Vec<ModuleId> {
        decls::linked_modules(self.db, module)
    }

    /// The link to a declaration that is not local. `module` is the number of its module.
    pub fn link_to(&mut self, decl: DeclId, module: u32, places: &mut Places) -> Symbol {
        link::link_to(self.db, decl, module, places)
    }

    /// The declaration that a link names.
    pub fn find_linked(&mut self, module: ModuleId, symbol: Symbol) -> Decoded<DeclId> {
        link::find_linked(self.db, module, symbol)
    }

    /// The interface that a link of format version 1 names among the conformances of `owner`.
    pub fn find_interface_by_hash(&mut self, owner: DeclId, hash: Hash) -> Decoded<Ty> {
        link::find_interface_by_hash(self.db, owner, hash)
    }

    /// The `export` that an `extern` variable stands for; anything else is itself.
    pub fn supplier(&self, decl: DeclId) -> DeclId {
        decls::supplier(self.db, decl)
    }

    /// The type or value that an `extern` declaration or a `type_param` has in the whole program.
    pub fn linked_term(&mut self, decl: DeclId) -> Ty {
        decls::linked_term(self.db, decl)
    }

    /// One constraint of a declaration, if it has so many.
    pub fn constraint(&mut self, decl: DeclId, at: u32) -> Option<Constraint> {
        self.db.constraints(decl).get(at as usize).copied()
    }

    /// Whether an interface has a base with this index.
    pub fn has_base(&mut self, decl: DeclId, at: u32) -> bool {
        (at as usize) < self.db.bases(decl).len()
    }

    /// Whether an importer can make the table again from the module's declarations.
    pub fn is_stated(&mut self, table: TableId) -> bool {
        let Table { owner, interface, .. } = self.db.conformances.tables[table];
        matches!(self.db.decls[owner].kind, Kind::Struct | Kind::Extension | Kind::Enum)
            && !self.db.decls.is_local(owner)
            && generics::inherited_interfaces(self.db, owner)
                .iter()
                .any(|&(stated, ..)| stated == interface)
    }

    /// The instances of one interface that a struct, an enum or an extension conforms to.
    pub fn stated_instances(&mut self, owner: DeclId, interface: DeclId) -> Vec<Ty> {
        let stated = generics::inherited_interfaces(self.db, owner);
        let is_instance = |ty: &Ty| {
            ty.as_kind(self.db, Kind::Interface).is_some_and(|named| named.decl == interface)
        };
        stated.iter().map(|&(instance, ..)| instance).filter(is_instance).collect()
    }

    /// The table of a conformance that `owner` states.
    pub fn stated_table(&mut self, owner: DeclId, interface: Ty) -> TableId {
        let subject = self.db.self_type(owner);
        self.db.conformances.tables.intern(Table { owner, subject, interface })
    }
}
