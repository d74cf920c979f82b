//! What lowering asks about witnesses and their tables.

use std::rc::Rc;

use crate::front::check::{
    Constraint, Database, DeclId, DeclRef, Kind, Table, TableId, Ty, Type, Witness, decls, generics,
};

/// What is looked up in a witness table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TableKey {
    Requirement(DeclId),
    /// A base of an interface, by its index.
    Base(DeclId, u32),
    /// A constraint of an associated type, by its index.
    Bound(DeclId, u32),
}

pub(crate) enum TableEntry {
    /// An associated type or an integer constant.
    Term(Ty),
    /// A synthesized function with the exact signature of the requirement.
    Method {
        method: DeclId,
        requirement: DeclId,
    },
    Witness {
        subject: Ty,
        interface: Ty,
    },
}

/// A constraint that is passed as a witness.
pub(crate) struct Witnessed {
    /// Its place among all constraints of its declaration.
    pub index: u32,
    pub subject: Ty,
    pub interface: Ty,
}

/// The questions about witnesses and their tables.
pub(crate) struct Conformances<'c, 's> {
    pub(super) db: &'c mut Database<'s>,
}

impl Conformances<'_, '_> {
    /// The evidence that a type conforms to an interface, in the current scope.
    pub fn witness(&mut self, subject: Ty, interface: Ty) -> Option<Rc<Witness>> {
        generics::witness(self.db, subject, interface)
    }

    /// The conformance that a table is for.
    pub fn table(&self, id: TableId) -> Table {
        self.db.conformances.tables[id]
    }

    /// The conforming type and the interface that a reference to a requirement goes through.
    pub fn conformance_of(&mut self, requirement: DeclRef) -> (Ty, Ty) {
        (
            self.db.types.this_of(&self.db.decls, requirement),
            decls::interface_of(self.db, requirement),
        )
    }

    /// The constraints of a declaration that are passed as witnesses.
    pub fn witnessed(&mut self, decl: DeclId) -> Vec<Witnessed> {
        let mut all = Vec::new();
        for (&constraint, index) in self.db.constraints(decl).iter().zip(0..) {
            if let Constraint::Conforms { subject, interface, .. } = constraint
                && interface.needs_witness(self.db)
            {
                all.push(Witnessed { index, subject, interface });
            }
        }
        all
    }

    /// Everything that can be looked up in a table.
    pub fn keys(&mut self, id: TableId) -> Vec<TableKey> {
        let Type::Named(DeclRef { decl: interface, .. }) = self.db.types[self.table(id).interface]
        else {
            return Vec::new();
        };
        let bases = 0..self.db.bases(interface).len() as u32;
        let mut keys: Vec<TableKey> = bases.map(|at| TableKey::Base(interface, at)).collect();
        let mut members = Vec::new();
        self.db.decls.list_declarations(interface, &mut members);
        for member in members {
            match self.db.decls[member].kind {
                Kind::AssociatedType => {
                    let bounds = 0..self.db.constraints(member).len() as u32;
                    keys.extend(bounds.map(|at| TableKey::Bound(member, at)));
                }
                Kind::Function | Kind::Constructor | Kind::Accessor(_) | Kind::Variable(_) => {}
                _ => continue,
            }
            keys.push(TableKey::Requirement(member));
        }
        keys
    }

    /// What a table holds under a key, asked in the scope of the table's owner.
    pub fn entry(&mut self, id: TableId, key: TableKey) -> Option<TableEntry> {
        let Table { subject, interface, .. } = self.table(id);
        Some(match key {
            TableKey::Requirement(decl) if generics::is_term_requirement(self.db, decl) => {
                TableEntry::Term(generics::table_term(self.db, id, decl))
            }
            TableKey::Requirement(requirement) => TableEntry::Method {
                method: generics::table_method(self.db, id, requirement)?,
                requirement,
            },
            TableKey::Base(_, at) => {
                let interface = generics::direct_bases(self.db, interface, subject)[at as usize];
                TableEntry::Witness { subject, interface }
            }
            TableKey::Bound(member, at) => {
                let bound = self.db.constraints(member)[at as usize];
                let args = self.db.types.with_this(interface, subject);
                let Constraint::Conforms { subject, interface, .. } =
                    generics::subst_constraint(self.db, bound, args)
                else {
                    return None;
                };
                TableEntry::Witness { subject, interface }
            }
        })
    }
}
