//! Loads pieces of the standard library, and of binary modules, when lookup first asks for them.

use super::Found;
use crate::base::Name;
use crate::base::source::Span;
use crate::front::check::{
    Args, Database, DeclId, LibraryItem, ModuleId, Ty, decls, differential, types,
};
use crate::front::syntax::parse_library;

include!(concat!(env!("OUT_DIR"), "/library.rs"));

pub(super) fn load_library_name(db: &mut Database, name: Name) {
    if !std::mem::replace(&mut db.index.facts(name).is_loaded, true) {
        load_chunks(db, chunks_for(db.text(name)));
    }
}

pub(super) fn load_library_member(db: &mut Database, name: Name) {
    if !std::mem::replace(&mut db.index.facts(name).is_loaded_as_member, true) {
        let key = [".", db.text(name)].concat();
        load_chunks(db, chunks_for(&key));
        load_imported(db, &key);
    }
}

/// Loads the extensions that may state a conformance to the interface. Only the library's own
/// interfaces have any in the library.
pub fn load_conformances(db: &mut Database, interface: DeclId) {
    let is_library = db.decls[interface].module == ModuleId::LIBRARY;
    if differential::is_differentiable_interface(db, interface) {
        load_library_member(db, Name::DIFFERENTIAL);
    } else if is_library && !std::mem::replace(&mut db.index.has_library_conformances, true) {
        load_chunks(db, chunks_for(":"));
    }
    if !std::mem::replace(&mut db.index.has_binary_conformances, true) {
        load_imported(db, ":");
    }
}

fn load_chunks(db: &mut Database, chunks: &[u16]) {
    for &chunk in chunks {
        if !db.index.loaded_chunks.contains_key(&chunk) {
            let (file, text) = CHUNKS[usize::from(chunk)];
            let file = parse_library(db.session, file, text);
            let decls = file
                .decls
                .iter()
                .filter_map(|syntax| decls::collect(db, DeclId::LIBRARY, syntax))
                .collect();
            db.index.loaded_chunks.insert(chunk, decls);
        }
    }
}

/// The top-level declarations that are indexed under a key.
pub fn load_library_key(db: &mut Database, key: &str) -> Vec<DeclId> {
    load_chunks(db, chunks_for(key));
    chunks_for(key).iter().flat_map(|chunk| &db.index.loaded_chunks[chunk]).copied().collect()
}

/// A binary module may hold anything that lookup otherwise knows to be absent.
pub fn note_binary(db: &mut Database, module: ModuleId) {
    db.index.binaries.push(module);
    db.index.has_user_operators = true;
    db.index.has_implicit_extensions = true;
}

pub(super) fn load_imported_name(db: &mut Database, name: Name) {
    if !db.index.binaries.is_empty()
        && !std::mem::replace(&mut db.index.facts(name).is_loaded_from_binaries, true)
    {
        load_imported(db, &db.session.names.shared(name));
    }
}

fn load_imported(db: &mut Database, key: &str) {
    for module in db.index.binaries.clone() {
        decls::load_units(db, module, key);
    }
}

/// The overloads of an item of the library, whatever the user has declared.
pub fn library_overloads(db: &mut Database, item: LibraryItem) -> Vec<Found> {
    let first = library_decl(db, item);
    let found = |&decl| Found { decl, outer: Args::EMPTY, distance: 0 };
    db.index.declared(DeclId::LIBRARY, db.decls[first].name).iter().map(found).collect()
}

/// The first declaration of an item at the top level of the library.
pub fn library_decl(db: &mut Database, item: LibraryItem) -> DeclId {
    if let Some(&known) = db.index.items.get(&item) {
        return known;
    }
    let decl = library_function(db, item.name()).expect("the library declares each item");
    db.index.items.insert(item, decl);
    decl
}

pub fn library_function(db: &mut Database, name: &str) -> Option<DeclId> {
    let name = db.session.names.intern(name);
    load_library_name(db, name);
    db.index.declared(DeclId::LIBRARY, name).first().copied()
}

pub fn library_type(db: &mut Database, item: LibraryItem, args: &[Ty]) -> Ty {
    let found = Found { decl: library_decl(db, item), outer: Args::EMPTY, distance: 0 };
    db.within(DeclId::LIBRARY, |db| types::instantiate(db, found, args, Span::NONE))
}

#[cfg(test)]
pub fn load_whole_library(db: &mut Database) {
    load_chunks(db, &(0..CHUNKS.len() as u16).collect::<Vec<_>>());
}

/// The declarations of one file of the library, with their comments.
pub fn library_text(name: &str) -> String {
    let chunks = CHUNKS.iter().filter(|&&(file, _)| file == name);
    chunks.map(|&(_, text)| format!("{text}\n\n")).collect()
}

fn chunks_for(key: &str) -> &'static [u16] {
    let Ok(at) = INDEX.binary_search_by(|&(indexed, _)| indexed.cmp(key)) else { return &[] };
    let (_, chunks) = INDEX[at];
    chunks
}

/// The top-level names that are meant for users.
pub(super) fn public_names() -> impl Iterator<Item = &'static str> {
    INDEX.iter().map(|&(key, _)| key).filter(|key| key.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::load_whole_library;
    use crate::base::session::Session;
    use crate::front::check::{Database, DeclId, validate};

    #[test]
    fn the_whole_library_is_valid() {
        let mut session = Session::default();
        let db = &mut Database::new(&mut session);
        load_whole_library(db);
        validate::validate_all(db, &[DeclId::LIBRARY]);
        let errors: Vec<_> = session.take_diagnostics().iter().map(ToString::to_string).collect();
        assert!(errors.is_empty(), "\n{}", errors.join("\n"));
    }
}
