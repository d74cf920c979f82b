//! Witnesses, and the tables behind them. A table gets only the entries that something looks up.

use super::{Code, Job, Lowerer};
use crate::base::{Map, Name};
use crate::front::check::{
    DeclId, DeclRef, Table, TableEntry, TableId, TableKey, Ty, Type, Witness,
};
use crate::ir::{self, List, Symbolic};

#[derive(Default)]
pub(super) struct Tables {
    pub ids: Map<TableId, ir::TableId>,
    pub names: Map<TableKey, Name>,
    /// The inverse of `names`.
    pub keys: Map<Name, TableKey>,
    /// For each interface, its tables and the keys that are looked up in them.
    uses: Map<DeclId, (Vec<TableId>, Vec<TableKey>)>,
}

impl Lowerer<'_, '_> {
    pub(super) fn witness(&mut self, subject: Ty, interface: Ty) -> ir::Ty {
        // A `type_param` or an `extern` type that is left open has no table. Lowering it says so.
        if let Type::Member(member) = self.checked.types()[subject]
            && self.checked.decls().requirement_of(member.decl).is_none()
            && !self.checked.is_precompiling()
        {
            self.term(subject);
        }
        match self.checked.conformances().witness(subject, interface) {
            Some(witness) => self.witness_term(&witness),
            None => self.symbolic(Symbolic::Absent),
        }
    }

    fn witness_term(&mut self, witness: &Witness) -> ir::Ty {
        let term = match *witness {
            Witness::Builtin => return ir::Ty::VOID,
            Witness::Constraint(level, at) => Symbolic::Param(self.constraint_slot(level, at)),
            Witness::Table(table, args) => {
                let owner = self.checked.conformances().table(table).owner;
                Symbolic::Table(self.table_id(table), self.arguments(DeclRef { decl: owner, args }))
            }
            Witness::Base(ref of, interface, at) => Symbolic::Lookup {
                witness: self.witness_term(of),
                key: self.key(TableKey::Base(interface, at)),
                args: List::EMPTY,
            },
            Witness::Bound(ref of, member, at) => Symbolic::Lookup {
                witness: self.witness_term(of),
                key: self.key(TableKey::Bound(member, at)),
                args: List::EMPTY,
            },
            Witness::Opened(ty) => Symbolic::OpenedWitness(self.term(ty)),
            Witness::Pack(ref all) => {
                let all: Vec<_> =
                    all.iter().map(|(ty, witness)| (*ty, self.witness_term(witness))).collect();
                return self.pack(&all);
            }
            Witness::Pick(part, ref pack) => {
                let pack = self.witness_term(pack);
                return self.constructor(ir::TypeConstructor::Pick(part), &[pack]);
            }
            Witness::Each(ref pack) => Symbolic::Each(self.witness_term(pack)),
            Witness::Expand(ref pattern, over) => {
                Symbolic::Expand { pattern: self.witness_term(pattern), over: self.term(over) }
            }
        };
        self.symbolic(term)
    }

    /// Whatever meets a requirement: a type, a constant or a function.
    pub(super) fn requirement(&mut self, target: DeclRef) -> ir::Ty {
        let (this, interface) = self.checked.conformances().conformance_of(target);
        let first = self.checked.types().parts(interface).len() + 1;
        let witness = self.witness(this, interface);
        let key = self.key(TableKey::Requirement(target.decl));
        let args = self.arguments_after(target, first);
        self.symbolic(Symbolic::Lookup { witness, key, args })
    }

    pub(super) fn key(&mut self, key: TableKey) -> Name {
        if let Some(&name) = self.tables.names.get(&key) {
            return name;
        }
        let (decl, suffix) = match key {
            TableKey::Requirement(decl) => (decl, String::new()),
            TableKey::Base(decl, at) => (decl, format!(":base{at}")),
            TableKey::Bound(decl, at) => (decl, format!(":bound{at}")),
        };
        let mut text = self.mangled(decl) + &suffix;
        let mut name = self.checked.intern(&text);
        // Two modules can have one name, and then their paths can be alike too.
        while self.tables.keys.contains_key(&name) {
            text.push('′');
            name = self.checked.intern(&text);
        }
        self.tables.keys.insert(name, key);
        self.tables.names.insert(key, name);
        let (tables, keys) = self
            .tables
            .uses
            .entry(self.checked.decls().requirement_of(decl).unwrap_or(decl))
            .or_default();
        keys.push(key);
        self.jobs.extend(tables.iter().map(|&table| Job::Entry(table, key)));
        name
    }

    pub(super) fn table_id(&mut self, table: TableId) -> ir::TableId {
        if let Some(&id) = self.tables.ids.get(&table) {
            return id;
        }
        let Table { owner, subject, interface } = self.checked.conformances().table(table);
        let mut symbol = self.symbol(owner);
        let name = format!("{} : {}", self.checked.show(subject), self.checked.show(interface));
        let mangled = format!("{}:{name}", self.checked.text(symbol.mangled));
        [symbol.name, symbol.mangled] = [name, mangled].map(|text| self.checked.intern(&text));
        let id = self.module.tables.push(ir::WitnessTable {
            symbol,
            subject: ir::Ty::VOID,
            entries: Vec::new(),
        });
        self.tables.ids.insert(table, id);
        self.jobs.push(Job::Table(table, id));
        if let Type::Named(interface) = self.checked.types()[interface] {
            let (tables, keys) = self.tables.uses.entry(interface.decl).or_default();
            tables.push(table);
            self.jobs.extend(keys.iter().map(|&key| Job::Entry(table, key)));
        }
        id
    }

    pub(super) fn define_table(&mut self, table: TableId, id: ir::TableId) {
        let Table { owner, subject, .. } = self.checked.conformances().table(table);
        self.enter(owner);
        self.module.tables[id].subject = self.term(subject);
    }

    pub(super) fn define_entry(&mut self, table: TableId, key: TableKey) {
        let owner = self.checked.conformances().table(table).owner;
        self.enter(owner);
        let entry = match self.checked.conformances().entry(table, key) {
            None => return,
            Some(TableEntry::Term(term)) => self.term(term),
            Some(TableEntry::Method { method, requirement }) => {
                self.derivatives.requirements.insert(method, requirement);
                let owner = self.checked.own_reference(owner);
                let function = self.function_id(Code::Body(method));
                let args = self.arguments(owner);
                self.symbolic(Symbolic::Function(function, args))
            }
            Some(TableEntry::Witness { subject, interface }) => self.witness(subject, interface),
        };
        self.module.tables[self.tables.ids[&table]].entries.push((self.tables.names[&key], entry));
    }
}
