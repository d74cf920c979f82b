//! Writes checked modules as binary modules.

use std::rc::Rc;

use super::{Code, Lowerer};
use crate::base::Map;
use crate::base::session::Session;
use crate::front::check::{DeclId, Kind, ModuleId, Places, Table, TableId, TableKey, Visibility};
use crate::front::serialize::{
    self, Conformance, Entity, Head, Item, ItemKind, Link, Output, Record, Section, Sink, Stored,
    Symbol, Writer,
};
use crate::front::syntax::Body;
use crate::ir;

/// What an entity of the IR was made for.
#[derive(Clone, Copy)]
enum Origin {
    Code(Code),
    Type(DeclId),
    Global(DeclId),
    Table(TableId),
    Key(TableKey),
}

struct Exporter<'l, 'c, 's> {
    lowerer: &'l mut Lowerer<'c, 's>,
    origins: &'l Map<Entity, Origin>,
    /// The modules that it can refer to, in the order in which symbols number them.
    modules: Vec<ModuleId>,
    bodies: Map<(usize, usize), ir::FunctionId>,
    output: Output,
    terms: Map<ir::Ty, u32>,
    links: Map<Entity, u32>,
    places: Places,
    /// Items that have their numbers, and are yet to be written.
    pending: Vec<(u32, Entity)>,
}

impl Lowerer<'_, '_> {
    /// Lowers every body that was given as source.
    pub(super) fn lower_all(&mut self) {
        for module in self.checked.modules().handles().filter(|&module| module != ModuleId::LIBRARY)
        {
            for (decl, body) in self.bodies(module) {
                if module == ModuleId::ROOT || body.position().is_some() {
                    self.function_id(Code::Body(decl));
                }
            }
        }
        // An importer may look anything up in a table that only a body can name.
        let mut completed = 0;
        loop {
            self.finish_jobs();
            let mut tables: Vec<_> =
                self.tables.ids.iter().map(|(&table, &id)| (id, table)).collect();
            if std::mem::replace(&mut completed, tables.len()) == tables.len() {
                return;
            }
            tables.sort();
            for (_, table) in tables {
                if !self.checked.links().is_stated(table) {
                    for key in self.checked.conformances().keys(table) {
                        self.key(key);
                    }
                }
            }
        }
    }

    fn bodies(&self, module: ModuleId) -> Vec<(DeclId, Body)> {
        let mut all = Vec::new();
        self.checked.decls().list_declarations(self.checked.modules()[module].scope, &mut all);
        all.into_iter()
            .filter_map(|decl| Some((decl, self.checked.decls()[decl].function()?.body.clone()?)))
            .collect()
    }

    /// The root module, with all that it imports bundled in.
    pub(super) fn export_root(&mut self) -> Option<Vec<u8>> {
        let mut origins: Map<Entity, Origin> = Map::default();
        origins.extend(
            self.functions.iter().map(|(&code, &id)| (Entity::Function(id), Origin::Code(code))),
        );
        origins.extend(
            self.structs.iter().map(|(&decl, &id)| (Entity::Struct(id), Origin::Type(decl))),
        );
        origins
            .extend(self.enums.iter().map(|(&decl, &id)| (Entity::Enum(id), Origin::Type(decl))));
        origins.extend(
            self.interfaces
                .iter()
                .map(|(&name, &decl)| (Entity::Interface(name), Origin::Type(decl))),
        );
        origins.extend(
            self.globals.iter().map(|(&decl, &id)| (Entity::Global(id), Origin::Global(decl))),
        );
        origins.extend(
            self.tables.ids.iter().map(|(&table, &id)| (Entity::Table(id), Origin::Table(table))),
        );
        origins.extend(
            self.tables.names.iter().map(|(&key, &name)| (Entity::Key(name), Origin::Key(key))),
        );
        let mut done = Map::default();
        let all = self.checked.links().linked_modules(ModuleId::ROOT).into_iter().skip(1);
        let all: Vec<_> =
            all.map(|module| self.export_module(module, &origins, &mut done)).collect();
        let others: Vec<_> = all[1..].iter().map(|bytes| &bytes[..]).collect();
        serialize::with_bundle(&all[0], &others, self.checked.session().options.strip_locations)
            .ok()
    }

    fn export_module(
        &mut self,
        id: ModuleId,
        origins: &Map<Entity, Origin>,
        done: &mut Map<ModuleId, Rc<[u8]>>,
    ) -> Rc<[u8]> {
        let module = &self.checked.modules()[id];
        if let Some(bytes) =
            module.binary.as_ref().map(|binary| &binary.file.bytes).or(done.get(&id))
        {
            return bytes.clone();
        }
        let (imports, syntax) = (module.direct_imports.clone(), module.syntax.clone());
        let mut identity = |module| {
            serialize::identity(&self.export_module(module, origins, done)).unwrap_or_default()
        };
        let imports = imports
            .into_iter()
            .map(|(module, is_exported)| (identity(module), is_exported))
            .collect();
        let bodies = self
            .bodies(id)
            .into_iter()
            .filter_map(|(decl, body)| Some((body.position()?, self.functions[&Code::Body(decl)])))
            .collect();
        let modules = self.checked.links().linked_modules(id);
        let units = serialize::units(&mut self.checked.session().names, &syntax);
        let (output, terms, links, places) = Default::default();
        let mut exporter = Exporter {
            lowerer: self,
            origins,
            modules,
            bodies,
            output,
            terms,
            links,
            places,
            pending: Vec::new(),
        };
        let mut eager = Vec::new();
        for unit in units {
            let record = Writer::encode(&mut exporter, &unit.syntax);
            let at = exporter.output.add(Section::Units, record);
            for key in unit.keys {
                exporter.output.index(key, at);
            }
            if unit.is_eager {
                eager.push(at);
            }
        }
        while let Some((at, entity)) = exporter.pending.pop() {
            let item = exporter.item(entity);
            let record = Writer::encode(&mut exporter, &item);
            exporter.output.replace(Section::Items, at, record);
        }
        let module = &exporter.lowerer.checked.modules()[id];
        let hides_by_default = module.default_visibility != Visibility::Public;
        let main = module.files[0];
        let head =
            Head { name: module.name, version: module.version, hides_by_default, imports, eager };
        let head = Writer::encode(&mut exporter, &head);
        let output = exporter.output;
        let session = &*self.checked.session();
        let provenance = session.options.provenance.as_ref().and_then(|provenance| {
            let folder = session.options.source_root.as_ref()?;
            provenance.of_module(folder, &session.sources[main].path, id == ModuleId::ROOT)
        });
        let bytes: Rc<[u8]> = output.finish(session, head, provenance, main).into();
        done.entry(id).or_insert(bytes).clone()
    }
}

impl Exporter<'_, '_, '_> {
    fn symbol(&mut self, decl: DeclId) -> Symbol {
        let checked = &mut *self.lowerer.checked;
        let module = self.modules.iter().position(|&linked| linked == checked.decls()[decl].module);
        let module = module.expect("a module uses only what it imports, however indirectly") as u32;
        checked.links().link_to(decl, module, &mut self.places)
    }

    fn conformance(&mut self, table: TableId) -> Conformance {
        let Table { owner, interface, .. } = self.lowerer.checked.conformances().table(table);
        let named = self.lowerer.checked.as_kind(interface, Kind::Interface);
        let decl = named.expect("a table is for an interface").decl;
        let instances = self.lowerer.checked.links().stated_instances(owner, decl);
        let index = instances.iter().position(|&instance| instance == interface);
        let index = index.expect("the conformance is stated") as u32;
        Conformance { owner: self.symbol(owner), interface: self.symbol(decl), index }
    }

    fn reserve_item(&mut self, entity: Entity) -> u32 {
        let at = self.output.add(Section::Items, Record::default());
        self.pending.push((at, entity));
        at
    }

    fn describe(&mut self, entity: Entity) -> Link {
        let is_local = |this: &Self, decl| this.lowerer.checked.decls().is_local(decl);
        match self.origins.get(&entity).copied() {
            Some(Origin::Code(Code::Body(decl))) if !is_local(self, decl) => {
                Link::Function(self.symbol(decl))
            }
            Some(Origin::Code(Code::DefaultArgument(decl, at))) if !is_local(self, decl) => {
                Link::DefaultArgument(self.symbol(decl), at)
            }
            Some(Origin::Type(decl)) if !is_local(self, decl) => Link::Type(self.symbol(decl)),
            Some(Origin::Global(decl)) if !is_local(self, decl) => Link::Global(self.symbol(decl)),
            Some(Origin::Table(table)) if self.lowerer.checked.links().is_stated(table) => {
                Link::Table(self.conformance(table))
            }
            Some(Origin::Key(TableKey::Requirement(decl))) => Link::Requirement(self.symbol(decl)),
            Some(Origin::Key(TableKey::Base(decl, at))) => Link::Base(self.symbol(decl), at),
            Some(Origin::Key(TableKey::Bound(decl, at))) => Link::Bound(self.symbol(decl), at),
            _ => Link::Item(
                self.reserve_item(entity),
                match entity {
                    Entity::Struct(_) => ItemKind::Struct,
                    Entity::Enum(_) => ItemKind::Enum,
                    Entity::Global(_) => ItemKind::Global,
                    Entity::Table(_) => ItemKind::Table,
                    _ => ItemKind::Function,
                },
            ),
        }
    }

    fn item(&mut self, entity: Entity) -> Item {
        let module = &self.lowerer.module;
        match entity {
            Entity::Function(id) => Item::Function(Box::new(module.functions[id].clone())),
            Entity::Struct(id) => {
                Item::Struct(module.structs[id].symbol, module.structs[id].fields.clone())
            }
            Entity::Enum(id) => Item::Enum(module.enums[id].symbol, module.enums[id].scalar),
            Entity::Global(id) => {
                let ir::Global { symbol, ty, storage, .. } = module.globals[id];
                Item::Global(symbol, (ty, storage == ir::Storage::Workgroup))
            }
            Entity::Table(id) => {
                let table = &module.tables[id];
                Item::Table(
                    table.symbol,
                    (
                        table.subject,
                        table
                            .entries
                            .iter()
                            .map(|&(key, entry)| (serialize::Key(key), entry))
                            .collect(),
                    ),
                )
            }
            Entity::Interface(_) | Entity::Key(_) => {
                unreachable!("a body cannot declare an interface")
            }
        }
    }
}

impl Sink for Exporter<'_, '_, '_> {
    fn output(&mut self) -> &mut Output {
        &mut self.output
    }

    fn session(&mut self) -> &mut Session {
        self.lowerer.checked.session()
    }

    fn module(&self) -> &ir::Module {
        &self.lowerer.module
    }

    fn term(&mut self, term: ir::Ty) -> u32 {
        if let Some(&at) = self.terms.get(&term) {
            return at;
        }
        let stored = Stored::from(self.lowerer.module.terms[term]);
        let record = Writer::encode(self, &stored);
        *self.terms.entry(term).or_insert(self.output.add(Section::Terms, record))
    }

    fn link(&mut self, entity: Entity) -> u32 {
        if let Some(&at) = self.links.get(&entity) {
            return at;
        }
        let link = self.describe(entity);
        let record = Writer::encode(self, &link);
        *self.links.entry(entity).or_insert(self.output.add(Section::Links, record))
    }

    fn body(&mut self, body: &Body) -> u32 {
        let function = body.position().map(|position| self.bodies[&position]);
        self.reserve_item(Entity::Function(function.expect("the module was given as source")))
    }
}
