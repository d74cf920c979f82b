//! Modules that come from binary files, whose declarations are loaded when lookup asks for them.

use std::rc::Rc;

use super::{DeclId, ModuleId, Visibility};
use crate::base::Map;
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::serialize::{BinaryModule, Damaged, Names, Section};
use crate::front::syntax::ast;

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
    pub(in crate::front::check) fn load_units(
        &mut self,
        module: ModuleId,
        key: &str,
    ) -> Vec<DeclId> {
        let Some(file) = self.modules[module].binary.as_ref().map(|it| it.file.clone()) else {
            return Vec::new();
        };
        let units = file
            .filed_under(key)
            .map_err(|damage| file.report(self.session, damage))
            .unwrap_or_default();
        units.into_iter().filter_map(|unit| self.load_unit(module, unit)).collect()
    }
}
