//! Modules that come from binary files, and the mangled names by which their code finds declarations.

use std::rc::Rc;

use super::{DeclId, Kind, ModuleId, Visibility};
use crate::base::{Map, Name};
use crate::check::{Checker, Constraint};
use crate::serialize::{BinaryModule, Damaged, Decoded, Hash, Names, Section, checksum};
use crate::source::Span;
use crate::syntax::ast::{self, Keyword};

pub(crate) struct Binary {
    pub file: Rc<BinaryModule>,
    /// The declaration of each unit that has been loaded.
    loaded: Map<u32, Option<DeclId>>,
}

impl Checker<'_> {
    /// Equal files are one module, by whatever way they arrive. `outer` is the file that bundles this one.
    pub(super) fn load_binary(
        &mut self,
        bytes: Rc<[u8]>,
        outer: Option<&BinaryModule>,
        label: &str,
        span: Span,
    ) -> Option<ModuleId> {
        let file = Rc::new(BinaryModule::open(self.session, bytes, label, span)?);
        let is_same = |module: &super::Module| {
            module.binary.as_ref().is_some_and(|it| it.file.identity == file.identity)
        };
        if let Some(known) = self.modules.handles().find(|&it| is_same(&self.modules[it])) {
            return Some(known);
        }
        let id = self.open_module(file.head.name, file.head.version, span);
        let module = &mut self.modules[id];
        module.default_visibility =
            if file.head.hides_by_default { Visibility::Internal } else { Visibility::Public };
        module.binary = Some(Binary { file: file.clone(), loaded: Map::default() });
        self.note_binary(id);
        let outer = outer.unwrap_or(&file);
        for &(identity, is_exported) in &file.head.imports {
            let Some((_, bytes)) = outer.bundled.iter().find(|it| it.0 == identity) else {
                file.report(
                    self.session,
                    Damaged::new("a module that it imports is missing from it"),
                );
                return None;
            };
            let imported = self.load_binary(bytes.clone(), Some(outer), label, span)?;
            self.add_import(id, imported, is_exported);
        }
        match id {
            ModuleId::ROOT => {
                (0..file.len(Section::Units)).for_each(|unit| _ = self.load_unit(id, unit))
            }
            _ => file.head.eager.iter().for_each(|&unit| _ = self.load_unit(id, unit)),
        }
        Some(id)
    }

    fn load_unit(&mut self, module: ModuleId, unit: u32) -> Option<DeclId> {
        let binary = self.modules[module].binary.as_ref()?;
        if let Some(&known) = binary.loaded.get(&unit) {
            return known;
        }
        let file = binary.file.clone();
        let decl =
            match file.decode::<Rc<ast::Decl>>(Section::Units, unit, &mut Names(self.session)) {
                Ok(syntax) => self.collect(self.modules[module].scope, &syntax),
                Err(damage) => {
                    file.report(self.session, damage);
                    None
                }
            };
        self.modules[module].binary.as_mut()?.loaded.insert(unit, decl);
        decl
    }

    /// Loads what a binary module has filed under a key.
    pub(in crate::check) fn load_units(&mut self, module: ModuleId, key: &str) -> Vec<DeclId> {
        let Some(file) = self.modules[module].binary.as_ref().map(|it| it.file.clone()) else {
            return Vec::new();
        };
        let units = file
            .filed_under(key)
            .map_err(|damage| file.report(self.session, damage))
            .unwrap_or_default();
        units.into_iter().filter_map(|unit| self.load_unit(module, unit)).collect()
    }

    /// Whether only a function's body declares it, or the compiler made it up for one use.
    pub fn is_local(&self, decl: DeclId) -> bool {
        self.ancestors(decl).any(|it| match self.decls[it].kind {
            Kind::Block | Kind::Lambda => true,
            Kind::Function => self.is_made_up(it),
            _ => false,
        })
    }

    /// The key under which the unit of a declaration is filed.
    pub fn unit_key(&mut self, decl: DeclId) -> Name {
        let is_inner = |it: &DeclId| !matches!(self.decls[*it].kind, Kind::Root | Kind::Section(_));
        let path = self.ancestors(decl).take_while(is_inner);
        let path: Vec<DeclId> =
            path.filter(|it| !self.differentials.synthesized.contains(it)).collect();
        let key = match path[..] {
            [.., member, top] if self.decls[top].kind == Kind::Extension => {
                format!(".{}", self.name(member))
            }
            [top] if self.decls[top].kind == Kind::Extension => {
                match self.decls[top].members.first() {
                    Some(&member) => format!(".{}", self.name(member)),
                    None => ":".into(),
                }
            }
            [.., top] => return self.decls[top].name,
            [] => return Name::EMPTY,
        };
        self.session.names.intern(&key)
    }

    /// Tells a declaration from the others of its name in its module, in every compilation. So the
    /// signatures of the standard library, as they are shown, are part of the format.
    pub fn link_hash(&mut self, decl: DeclId) -> Hash {
        let mut text = String::new();
        for scope in self.ancestors(decl).collect::<Vec<_>>() {
            let kind = self.decls[scope].kind;
            text += &self.show_declaration(scope);
            if kind == Kind::Enum && self.decls[scope].name == Name::EMPTY {
                text.extend(self.decls[scope].members.first().map(|&case| self.name(case)));
            }
            // Lookup from the bodies inside assumes that the struct's bases have been loaded.
            let mut derived = (kind == Kind::Struct).then(|| self.own_reference(scope));
            while let Some(base) = derived.and_then(|it| self.base_struct(it)) {
                derived = self.as_kind(base, Kind::Struct);
            }
            let mut types = Vec::new();
            if kind == Kind::Extension {
                types.push(self.type_of(scope));
                types.extend(self.bases(scope).iter().filter(|_| scope == decl).map(|it| it.0));
            }
            if kind == Kind::Extension || kind.is_overloadable() {
                types.extend(self.constraints(scope).iter().flat_map(|it| match *it {
                    Constraint::Conforms { subject: a, interface: b, .. }
                    | Constraint::Equals(a, b) => [a, b],
                    Constraint::NonEmpty(pack) => [pack, pack],
                }));
            }
            text.extend(types.into_iter().map(|ty| format!(",{}", self.show(ty))));
            text += match kind {
                Kind::Accessor(ast::AccessorKind::Get) => " get;",
                Kind::Accessor(ast::AccessorKind::Set) => " set;",
                Kind::Accessor(ast::AccessorKind::Ref) => " ref;",
                Kind::Variable(_) => " variable;",
                _ if self.decls[scope].has(Keyword::Postfix) => " postfix;",
                Kind::Root | Kind::Section(DeclId::ROOT) => "",
                _ => ";",
            };
        }
        Hash(checksum(text.as_bytes()) as u32)
    }

    pub fn find_symbol(
        &mut self,
        module: ModuleId,
        key: Name,
        name: Name,
        hash: Hash,
    ) -> Decoded<DeclId> {
        let key = self.session.names.shared(key);
        let units = match module {
            ModuleId::LIBRARY => self.load_library_key(&key),
            _ => self.load_units(module, &key),
        };
        let mut all = Vec::new();
        units.into_iter().for_each(|unit| self.list_declarations(unit, &mut all));
        if name == Name::DIFFERENTIAL {
            let mut owners = all.clone();
            owners.retain(|&decl| {
                matches!(self.decls[decl].kind, Kind::Struct | Kind::Extension | Kind::Enum)
            });
            for owner in owners {
                let subject = self.self_type(owner);
                self.within(owner, |this| this.supply_differential(subject));
            }
            all.extend(
                self.differentials
                    .synthesized
                    .iter()
                    .filter(|&&it| self.decls[it].module == module),
            );
        }
        all.retain(|&decl| {
            self.decls[decl].name == name && !matches!(self.decls[decl].kind, Kind::Section(_))
        });
        // A struct's definition comes before its forward declaration.
        all.sort_by_key(|&decl| self.is_declared_only(decl));
        let found = all.into_iter().find(|&decl| self.link_hash(decl) == hash);
        found.ok_or_else(|| {
            Damaged(format!("it refers to `{}`, which cannot be found", self.text(name)))
        })
    }
}
