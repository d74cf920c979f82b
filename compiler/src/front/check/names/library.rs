//! Loads pieces of the standard library, and of binary modules, when lookup first asks for them.

use super::Found;
use crate::base::Name;
use crate::base::source::Span;
use crate::front::check::{
    Args, Database, DeclId, LibraryItem, ModuleId, Ty, decls, differential, types,
};
use crate::front::syntax::{self, CutText, ast};

/// A top-level declaration of the library. `build.rs` lists them.
struct Chunk {
    file: &'static str,
    /// The text as it is written, with its comments.
    whole: &'static str,
    /// The text without the methods of a struct.
    outline: CutText,
    methods: &'static [Method],
    /// For an extension of a struct, the chunk of that struct.
    extends: Option<u16>,
}

/// All overloads of one name in a struct.
struct Method {
    name: &'static str,
    text: CutText,
}

/// A method of a loaded struct, which is parsed only when lookup asks that struct for its name.
pub(super) struct DeferredMethod {
    owner: DeclId,
    name: Name,
    file: &'static str,
    text: CutText,
}

include!(concat!(env!("OUT_DIR"), "/library.rs"));

pub(super) fn load_library_name(db: &mut Database, name: Name) {
    if !std::mem::replace(&mut db.index.facts(name).is_loaded, true) {
        load_chunks(db, chunks_for(db.text(name)));
    }
}

/// Loads the extensions that have a member of this name. Those of a struct wait until it is loaded.
pub(super) fn load_library_member(db: &mut Database, name: Name) {
    if !std::mem::replace(&mut db.index.facts(name).is_loaded_as_member, true) {
        let key = [".", db.text(name)].concat();
        for &chunk in chunks_for(&key) {
            match CHUNKS[usize::from(chunk)].extends {
                Some(extended) if !db.index.loaded_chunks.contains_key(&extended) => {
                    db.index.waiting_extensions.push(chunk);
                }
                _ => load_chunks(db, &[chunk]),
            }
        }
        load_imported(db, &key);
    }
}

/// Loads the members of this name of all types, for the parser, which knows no type yet.
pub(super) fn load_any_member(db: &mut Database, name: Name) {
    load_library_member(db, name);
    if !db.index.waiting_extensions.is_empty() {
        load_chunks(db, chunks_for(&[".", db.text(name)].concat()));
    }
    if db.index.facts(name).names_deferred_method {
        load_methods(db, |method| method.name == name);
    }
}

pub(super) fn load_method(db: &mut Database, owner: DeclId, name: Name) {
    if db.index.facts(name).names_deferred_method {
        load_methods(db, |method| method.owner.0 == owner.0 && method.name == name);
    }
}

/// Loads the extensions that may state a conformance to the interface. Only the library's own
/// interfaces have any in the library.
pub fn load_conformances(db: &mut Database, interface: DeclId) {
    let is_library = db.decls[interface].module == ModuleId::LIBRARY;
    if differential::is_differentiable_interface(db, interface) {
        load_library_member(db, Name::DIFFERENTIAL);
    } else if db.decls[interface].item == Some(LibraryItem::OpaqueDescriptor) {
        load_library_member(db, Name::DESCRIPTOR_ACCESS);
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
            let decls = load_chunk(db, &CHUNKS[usize::from(chunk)]);
            db.index.loaded_chunks.insert(chunk, decls);
            if !db.index.waiting_extensions.is_empty() {
                let extends_it =
                    |other: &mut u16| CHUNKS[usize::from(*other)].extends == Some(chunk);
                let ready: Vec<u16> =
                    db.index.waiting_extensions.extract_if(.., extends_it).collect();
                load_chunks(db, &ready);
            }
        }
    }
}

fn load_chunk(db: &mut Database, chunk: &Chunk) -> Vec<DeclId> {
    // An editor lists all members, and shows their comments.
    if db.session.is_analyzing {
        let file = syntax::parse_library(db.session, chunk.file, chunk.whole);
        return collect(db, DeclId::LIBRARY, file);
    }
    let decls = load_text(db, DeclId::LIBRARY, chunk.file, chunk.outline);
    for &Method { name, text } in chunk.methods {
        let (owner, name) = (decls[0], db.session.names.intern(name));
        let facts = db.index.facts(name);
        (facts.is_member, facts.names_deferred_method) = (true, true);
        db.index.deferred_methods.push(DeferredMethod { owner, name, file: chunk.file, text });
    }
    decls
}

fn load_text(db: &mut Database, parent: DeclId, file: &str, text: CutText) -> Vec<DeclId> {
    let lexed = &mut db.index.lexed_pieces;
    lexed.prepare(PIECES);
    let file = syntax::parse_library_pieces(db.session, lexed, file, text);
    collect(db, parent, file)
}

fn collect(db: &mut Database, parent: DeclId, file: ast::File) -> Vec<DeclId> {
    let mut decls = Vec::with_capacity(file.decls.len());
    for syntax in &file.decls {
        if let Some(decl) = decls::collect(db, parent, syntax) {
            decls.push(decl);
        }
    }
    decls
}

/// Completes the list of a struct's members, for whatever reads that and looks up no name.
pub(super) fn load_methods_of(db: &mut Database, owner: DeclId) {
    load_methods(db, |method| method.owner == owner);
}

fn load_methods(db: &mut Database, is_wanted: impl Fn(&DeferredMethod) -> bool) {
    let wanted: Vec<_> =
        db.index.deferred_methods.extract_if(.., |method| is_wanted(method)).collect();
    for method in wanted {
        load_text(db, method.owner, method.file, method.text);
    }
}

/// The top-level declarations that are indexed under a key, with all their members.
pub fn load_library_key(db: &mut Database, key: &str) -> Vec<DeclId> {
    load_chunks(db, chunks_for(key));
    let decls: Vec<DeclId> =
        chunks_for(key).iter().flat_map(|chunk| &db.index.loaded_chunks[chunk]).copied().collect();
    load_methods(db, |method| decls.contains(&method.owner));
    decls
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
    load_methods(db, |_| true);
}

/// The declarations of one file of the library, with their comments.
pub fn library_text(name: &str) -> String {
    let chunks = CHUNKS.iter().filter(|chunk| chunk.file == name);
    chunks.map(|chunk| format!("{}\n\n", chunk.whole)).collect()
}

fn chunks_for(key: &str) -> &'static [u16] {
    let Ok(at) = INDEX.binary_search_by(|&(indexed, _)| indexed.cmp(key)) else { return &[] };
    let (_, chunks) = INDEX[at];
    chunks
}

/// The names that the library's extensions declare.
pub(super) fn extension_members() -> impl Iterator<Item = &'static str> {
    INDEX.iter().filter_map(|&(key, _)| key.strip_prefix('.'))
}

/// The top-level names that are meant for users.
pub(super) fn public_names() -> impl Iterator<Item = &'static str> {
    INDEX.iter().map(|&(key, _)| key).filter(|key| key.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::{CHUNKS, PIECES, load_whole_library};
    use crate::base::session::Session;
    use crate::front::check::{Database, DeclId, validate};
    use crate::front::syntax::LexedPieces;

    #[test]
    fn the_pieces_give_the_tokens_of_the_whole_text() {
        let (mut session, mut lexed) = (Session::default(), LexedPieces::default());
        lexed.prepare(PIECES);
        for chunk in CHUNKS {
            for cut in chunk.methods.iter().map(|method| method.text).chain([chunk.outline]) {
                assert!(lexed.agrees_with_lexer(&mut session, cut), "{}", cut.text);
            }
        }
    }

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
