//! Modules that come from binary files, whose declarations are loaded when lookup asks for them.

use std::rc::Rc;

use super::{DeclId, ModuleId, Visibility, collect, modules};
use crate::base::Map;
use crate::base::source::Span;
use crate::front::check::{Database, names};
use crate::front::serialize::{BinaryModule, Damaged, Names, Section};
use crate::front::syntax::ast;

pub(crate) struct Binary {
    pub file: Rc<BinaryModule>,
    /// The declaration of each unit that has been loaded.
    loaded: Map<u32, Option<DeclId>>,
}

/// Loads a binary module, unless an equal file has arrived by some other way. `outer` is the file
/// that bundles this one.
pub(super) fn load_binary(
    db: &mut Database,
    bytes: Rc<[u8]>,
    outer: Option<&BinaryModule>,
    label: &str,
    span: Span,
) -> Option<ModuleId> {
    let file = Rc::new(BinaryModule::open(db.session, bytes, label, span)?);
    let is_same = |module: &super::Module| {
        module.binary.as_ref().is_some_and(|binary| binary.file.identity == file.identity)
    };
    if let Some(known) = db.modules.handles().find(|&module| is_same(&db.modules[module])) {
        return Some(known);
    }
    let id = modules::open_module(db, file.head.name, file.head.version, span);
    let module = &mut db.modules[id];
    module.default_visibility =
        if file.head.hides_by_default { Visibility::Internal } else { Visibility::Public };
    module.binary = Some(Binary { file: file.clone(), loaded: Map::default() });
    names::note_binary(db, id);
    let outer = outer.unwrap_or(&file);
    for &(identity, is_exported) in &file.head.imports {
        let Some((_, bytes)) = outer.bundled.iter().find(|&&(bundled, _)| bundled == identity)
        else {
            file.report(db.session, Damaged::new("a module that it imports is missing from it"));
            return None;
        };
        let imported = load_binary(db, bytes.clone(), Some(outer), label, span)?;
        modules::add_import(db, id, imported, is_exported);
    }
    match id {
        ModuleId::ROOT => load_all_units(db, id),
        _ => file.head.eager.iter().for_each(|&unit| _ = load_unit(db, id, unit)),
    }
    Some(id)
}

pub fn load_all_units(db: &mut Database, module: ModuleId) {
    let Some(binary) = &db.modules[module].binary else { return };
    for unit in 0..binary.file.len(Section::Units) {
        load_unit(db, module, unit);
    }
}

fn load_unit(db: &mut Database, module: ModuleId, unit: u32) -> Option<DeclId> {
    let binary = db.modules[module].binary.as_ref()?;
    if let Some(&known) = binary.loaded.get(&unit) {
        return known;
    }
    let file = binary.file.clone();
    let decl = match file.decode::<Rc<ast::Decl>>(Section::Units, unit, &mut Names(db.session)) {
        Ok(syntax) => collect::collect(db, db.modules[module].scope, &syntax),
        Err(damage) => {
            file.report(db.session, damage);
            None
        }
    };
    db.modules[module].binary.as_mut()?.loaded.insert(unit, decl);
    decl
}

/// Loads what a binary module has indexed under a key.
pub fn load_units(db: &mut Database, module: ModuleId, key: &str) -> Vec<DeclId> {
    let Some(file) = db.modules[module].binary.as_ref().map(|binary| binary.file.clone()) else {
        return Vec::new();
    };
    let units = file
        .indexed_under(key)
        .map_err(|damage| file.report(db.session, damage))
        .unwrap_or_default();
    units.into_iter().filter_map(|unit| load_unit(db, module, unit)).collect()
}
