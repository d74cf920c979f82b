//! Decodes the code of binary modules as it is reached, and links it to the declarations that it names.

use std::rc::Rc;

use super::{Code, Lowerer};
use crate::base::session::Session;
use crate::base::{Map, Scalar, limits};
use crate::front::check::{Constraint, DeclId, Kind, ModuleId, TableKey, Ty};
use crate::front::serialize::{
    BinaryModule, Conformance, Damaged, Decoded, Entity, Item, ItemKind, Link, Names, Section,
    Source, Stored, Symbol,
};
use crate::ir::{self, Symbolic, Term};

#[derive(Default)]
pub(super) struct Imported {
    terms: Map<(ModuleId, u32), ir::Ty>,
    links: Map<(ModuleId, u32), Entity>,
}

struct Importer<'l, 'c, 's> {
    lowerer: &'l mut Lowerer<'c, 's>,
    module: ModuleId,
    file: Rc<BinaryModule>,
    depth: u32,
}

impl Lowerer<'_, '_> {
    /// Fills an entity of the IR from an item of a binary module.
    pub(super) fn import_item(&mut self, module: ModuleId, at: u32, entity: Entity) {
        let Some(file) =
            self.checked.modules()[module].binary.as_ref().map(|binary| binary.file.clone())
        else {
            return;
        };
        let item = file.decode(
            Section::Items,
            at,
            &mut Importer { lowerer: self, module, file: file.clone(), depth: 0 },
        );
        if let Err(damage) = item.and_then(|item| self.install(item, entity)) {
            file.report(self.checked.session(), damage);
        }
    }

    fn install(&mut self, item: Item, entity: Entity) -> Decoded<()> {
        let module = &mut self.module;
        let named = |old: ir::Symbol, new: ir::Symbol| ir::Symbol { mangled: old.mangled, ..new };
        match (item, entity) {
            (Item::Function(function), Entity::Function(id)) => {
                module.functions[id] = ir::Function {
                    symbol: named(module.functions[id].symbol, function.symbol),
                    ..*function
                };
            }
            (Item::Struct(symbol, fields), Entity::Struct(id)) => {
                module.structs[id] = ir::Struct {
                    fields,
                    ..ir::Struct::new(named(module.structs[id].symbol, symbol))
                };
            }
            (Item::Enum(symbol, scalar), Entity::Enum(id)) => {
                let enumeration = &mut module.enums[id];
                (enumeration.symbol, enumeration.scalar) =
                    (named(enumeration.symbol, symbol), scalar);
            }
            (Item::Global(symbol, (ty, is_shared)), Entity::Global(id)) => {
                let global = &mut module.globals[id];
                let storage = if is_shared { ir::Storage::Workgroup } else { ir::Storage::Private };
                (global.symbol, global.ty, global.storage) =
                    (named(global.symbol, symbol), ty, storage);
            }
            (Item::Table(symbol, (subject, entries)), Entity::Table(id)) => {
                let entries = entries.into_iter().map(|(key, entry)| (key.0, entry)).collect();
                module.tables[id] = ir::WitnessTable {
                    symbol: named(module.tables[id].symbol, symbol),
                    subject,
                    entries,
                };
            }
            _ => return Err(Damaged::default()),
        }
        Ok(())
    }

    /// What stands for an `extern` type or constant or a `type_param`, or for a witness of one, now
    /// that the whole program is known.
    fn linked(&mut self, key: TableKey) -> Decoded<ir::Ty> {
        let (TableKey::Requirement(decl) | TableKey::Bound(decl, _)) = key else {
            return Err(Damaged::default());
        };
        let scope = self.checked.modules()[ModuleId::ROOT].scope;
        let outer = self.checked.enter(scope);
        let target = self.checked.links().linked_term(decl);
        let term = match key {
            TableKey::Bound(_, at) => match self.checked.links().constraint(decl, at) {
                Some(Constraint::Conforms { interface, .. }) => {
                    Ok(self.linked_witness(decl, target, interface))
                }
                _ => Err(Damaged::default()),
            },
            _ => Ok(self.term(target)),
        };
        self.checked.go_back(outer);
        term
    }

    fn linked_witness(&mut self, decl: DeclId, subject: Ty, interface: Ty) -> ir::Ty {
        if subject != Ty::ERROR && self.checked.conformances().witness(subject, interface).is_none()
        {
            let (name, interface) = (self.checked.name(decl), self.checked.show(interface));
            let message = format!(
                "`{name}` must conform to `{interface}`, and `{}` does not",
                self.checked.show(subject)
            );
            self.checked.error(
                crate::base::diagnostic::Code::UnmetConstraint,
                self.checked.decls()[decl].span,
                message,
            );
        }
        self.witness(subject, interface)
    }
}

impl Importer<'_, '_, '_> {
    fn find(&mut self, symbol: Symbol, is_right: fn(Kind) -> bool) -> Decoded<DeclId> {
        let checked = &mut *self.lowerer.checked;
        let module = checked
            .links()
            .linked_modules(self.module)
            .get(symbol.module as usize)
            .copied()
            .ok_or_else(Damaged::default)?;
        let decl = checked.links().find_linked(module, symbol)?;
        if is_right(checked.decls()[decl].kind) { Ok(decl) } else { Err(Damaged::default()) }
    }

    fn resolve(&mut self, link: Link) -> Decoded<Entity> {
        let any = |_| true;
        Ok(match link {
            Link::Item(at, kind) => self.reserve(at, kind),
            Link::Type(symbol) => {
                let decl = self.find(symbol, |kind| {
                    matches!(kind, Kind::Struct | Kind::Enum | Kind::Interface)
                })?;
                match self.lowerer.checked.decls()[decl].kind {
                    Kind::Struct => Entity::Struct(self.lowerer.struct_id(decl)),
                    Kind::Enum => Entity::Enum(self.lowerer.enum_id(decl)),
                    _ => Entity::Interface(self.lowerer.interface_name(decl)),
                }
            }
            Link::Global(symbol) => {
                let decl = self.find(symbol, |kind| matches!(kind, Kind::Variable(_)))?;
                let supplier = self.lowerer.checked.links().supplier(decl);
                Entity::Global(self.lowerer.global_id(supplier))
            }
            Link::Function(symbol) => {
                let decl = self.find(symbol, |kind| {
                    kind.has_signature() || matches!(kind, Kind::Variable(_) | Kind::Field)
                })?;
                let checked = &mut *self.lowerer.checked;
                let decl = if checked.decls()[decl].kind.has_signature() {
                    checked.definition(decl).unwrap_or(decl)
                } else {
                    checked.links().supplier(decl)
                };
                Entity::Function(self.lowerer.function_id(Code::Body(decl)))
            }
            Link::DefaultArgument(symbol, at) => {
                let decl = self.find(symbol, Kind::has_signature)?;
                self.lowerer
                    .checked
                    .signature(decl)
                    .params
                    .get(at as usize)
                    .ok_or_else(Damaged::default)?;
                Entity::Function(self.lowerer.function_id(Code::DefaultArgument(decl, at)))
            }
            Link::Table(Conformance { owner, interface, index }) => {
                let owner = self.find(owner, can_conform)?;
                let interface = self.find(interface, |kind| kind == Kind::Interface)?;
                let instances = self.lowerer.checked.links().stated_instances(owner, interface);
                self.table(owner, *instances.get(index as usize).ok_or_else(Damaged::default)?)
            }
            Link::HashedTable(owner, hash) => {
                let owner = self.find(owner, can_conform)?;
                let interface = self.lowerer.checked.links().find_interface_by_hash(owner, hash)?;
                self.table(owner, interface)
            }
            Link::Requirement(symbol) => {
                self.find(symbol, any).map(|decl| self.key(TableKey::Requirement(decl)))?
            }
            Link::Base(symbol, at) => {
                let decl = self.find(symbol, |kind| kind == Kind::Interface)?;
                if !self.lowerer.checked.links().has_base(decl, at) {
                    return Err(Damaged::default());
                }
                self.key(TableKey::Base(decl, at))
            }
            Link::Bound(symbol, at) => {
                let decl = self.find(symbol, Kind::is_type)?;
                self.lowerer.checked.links().constraint(decl, at).ok_or_else(Damaged::default)?;
                self.key(TableKey::Bound(decl, at))
            }
        })
    }

    fn table(&mut self, owner: DeclId, interface: Ty) -> Entity {
        let table = self.lowerer.checked.links().stated_table(owner, interface);
        Entity::Table(self.lowerer.table_id(table))
    }

    fn key(&mut self, key: TableKey) -> Entity {
        Entity::Key(self.lowerer.key(key))
    }

    /// An empty entity, which a later job fills.
    fn reserve(&mut self, at: u32, kind: ItemKind) -> Entity {
        let checked = &mut *self.lowerer.checked;
        let mangled = format!("{}#{}:item{at}", checked.text(self.file.head.name), self.module.0);
        let name = checked.intern(&mangled);
        let symbol = ir::Symbol { name, mangled: name, span: self.file.span };
        let module = &mut self.lowerer.module;
        let entity = match kind {
            ItemKind::Function => Entity::Function(module.functions.push(ir::Function::new(
                symbol,
                Vec::new(),
                ir::Ty::VOID,
            ))),
            ItemKind::Struct => Entity::Struct(module.structs.push(ir::Struct::new(symbol))),
            ItemKind::Enum => {
                let scalar = Scalar::I32;
                let (cases, is_flags, notes) = Default::default();
                Entity::Enum(module.enums.push(ir::Enum { symbol, scalar, cases, is_flags, notes }))
            }
            ItemKind::Global => {
                Entity::Global(self.lowerer.new_global(symbol, ir::Ty::VOID, ir::Storage::Private))
            }
            ItemKind::Table => Entity::Table(module.tables.push(ir::WitnessTable {
                symbol,
                subject: ir::Ty::VOID,
                entries: Vec::new(),
            })),
        };
        self.lowerer.jobs.push(super::Job::Import(self.module, at, entity));
        entity
    }
}

fn can_conform(kind: Kind) -> bool {
    matches!(kind, Kind::Struct | Kind::Extension | Kind::Enum)
}

impl Source for Importer<'_, '_, '_> {
    fn session(&mut self) -> &mut Session {
        self.lowerer.checked.session()
    }

    fn module(&mut self) -> Decoded<&mut ir::Module> {
        Ok(&mut self.lowerer.module)
    }

    fn term(&mut self, at: u32) -> Decoded<ir::Ty> {
        if let Some(&known) = self.lowerer.imported.terms.get(&(self.module, at)) {
            return Ok(known);
        }
        if self.depth > limits::NESTING {
            return Err(Damaged::default());
        }
        self.depth += 1;
        let term = self.file.clone().decode::<Stored>(Section::Terms, at, self)?.into();
        self.depth -= 1;
        self.lowerer.module.terms.verify_decoded(term).map_err(Damaged::invalid)?;
        let term = match term {
            Term::Symbolic(Symbolic::Lookup { witness: ir::Ty::VOID, key, .. }) => {
                let key = self.lowerer.tables.keys.get(&key).copied();
                self.lowerer.linked(key.ok_or_else(Damaged::default)?)?
            }
            term => {
                self.lowerer.derivatives.is_wanted |=
                    matches!(term, Term::Symbolic(Symbolic::Derivative { .. }));
                self.lowerer.module.terms.intern(term)
            }
        };
        self.lowerer.imported.terms.insert((self.module, at), term);
        Ok(term)
    }

    fn link(&mut self, at: u32) -> Decoded<Entity> {
        if let Some(&known) = self.lowerer.imported.links.get(&(self.module, at)) {
            return Ok(known);
        }
        let link =
            self.file.decode(Section::Links, at, &mut Names(self.lowerer.checked.session()))?;
        let entity = self.resolve(link)?;
        self.lowerer.imported.links.insert((self.module, at), entity);
        Ok(entity)
    }
}
