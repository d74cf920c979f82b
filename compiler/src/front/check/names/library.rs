//! Loads pieces of the standard library, and of binary modules, when lookup first asks for them.

use super::Found;
use crate::base::Name;
use crate::base::source::Span;
use crate::front::check::{Args, Checker, DeclId, LibraryItem, ModuleId, Ty};
use crate::front::syntax::parse_library;

include!(concat!(env!("OUT_DIR"), "/library.rs"));

impl Checker<'_> {
    pub(super) fn load_library_name(&mut self, name: Name) {
        if !std::mem::replace(&mut self.facts(name).is_loaded, true) {
            self.load_chunks(chunks_for(self.text(name)));
        }
    }

    pub(super) fn load_library_member(&mut self, name: Name) {
        if !std::mem::replace(&mut self.facts(name).is_loaded_as_member, true) {
            let key = [".", self.text(name)].concat();
            self.load_chunks(chunks_for(&key));
            self.load_imported(&key);
        }
    }

    /// Only the library's own interfaces have conformances in the library.
    pub(in crate::front::check) fn load_conformances(&mut self, interface: DeclId) {
        let is_library = self.decls[interface].module == ModuleId::LIBRARY;
        if self.is_differentiable_interface(interface) {
            self.load_library_member(Name::DIFFERENTIAL);
        } else if is_library && !std::mem::replace(&mut self.index.has_library_conformances, true) {
            self.load_chunks(chunks_for(":"));
        }
        if !std::mem::replace(&mut self.index.has_binary_conformances, true) {
            self.load_imported(":");
        }
    }

    fn load_chunks(&mut self, chunks: &[u16]) {
        for &chunk in chunks {
            if !self.index.loaded_chunks.contains_key(&chunk) {
                let (file, text) = CHUNKS[usize::from(chunk)];
                let file = parse_library(self.session, file, text);
                let decls =
                    file.decls.iter().filter_map(|it| self.collect(DeclId::LIBRARY, it)).collect();
                self.index.loaded_chunks.insert(chunk, decls);
            }
        }
    }

    /// The top-level declarations that are filed under a key.
    pub(in crate::front::check) fn load_library_key(&mut self, key: &str) -> Vec<DeclId> {
        self.load_chunks(chunks_for(key));
        chunks_for(key).iter().flat_map(|chunk| &self.index.loaded_chunks[chunk]).copied().collect()
    }

    /// A binary module may hold anything that lookup otherwise knows to be absent.
    pub(in crate::front::check) fn note_binary(&mut self, module: ModuleId) {
        self.index.binaries.push(module);
        self.index.has_user_operators = true;
        self.index.has_implicit_extensions = true;
    }

    pub(super) fn load_imported_name(&mut self, name: Name) {
        if !self.index.binaries.is_empty()
            && !std::mem::replace(&mut self.facts(name).is_loaded_from_binaries, true)
        {
            self.load_imported(&self.session.names.shared(name));
        }
    }

    fn load_imported(&mut self, key: &str) {
        for module in self.index.binaries.clone() {
            self.load_units(module, key);
        }
    }

    /// The overloads of an item of the library, whatever the user has declared.
    pub(in crate::front::check) fn library_overloads(&mut self, item: LibraryItem) -> Vec<Found> {
        let first = self.library_decl(item);
        let found = |&decl| Found { decl, outer: Args::EMPTY, distance: 0 };
        self.filed(DeclId::LIBRARY, self.decls[first].name).iter().map(found).collect()
    }

    /// The first declaration of an item at the top level of the library.
    pub fn library_decl(&mut self, item: LibraryItem) -> DeclId {
        if let Some(&known) = self.index.items.get(&item) {
            return known;
        }
        let decl = self.library_function(item.name()).expect("the library declares each item");
        self.index.items.insert(item, decl);
        decl
    }

    pub fn library_function(&mut self, name: &str) -> Option<DeclId> {
        let name = self.session.names.intern(name);
        self.load_library_name(name);
        self.filed(DeclId::LIBRARY, name).first().copied()
    }

    pub fn library_type(&mut self, item: LibraryItem, args: &[Ty]) -> Ty {
        let found = Found { decl: self.library_decl(item), outer: Args::EMPTY, distance: 0 };
        self.within(DeclId::LIBRARY, |this| this.instantiate(found, args, Span::NONE))
    }

    #[cfg(test)]
    pub fn load_whole_library(&mut self) {
        self.load_chunks(&(0..CHUNKS.len() as u16).collect::<Vec<_>>());
    }
}

fn chunks_for(key: &str) -> &'static [u16] {
    INDEX.binary_search_by(|row| row.0.cmp(key)).map_or(&[], |at| INDEX[at].1)
}

/// The top-level names that are meant for users.
pub(super) fn public_names() -> impl Iterator<Item = &'static str> {
    INDEX.iter().map(|row| row.0).filter(|key| key.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use crate::base::session::Session;
    use crate::front::check::{Checker, DeclId};

    #[test]
    fn the_whole_library_is_valid() {
        let mut session = Session::default();
        let mut checker = Checker::new(&mut session);
        checker.load_whole_library();
        checker.validate_all(&[DeclId::LIBRARY]);
        let errors: Vec<_> = session.take_diagnostics().iter().map(ToString::to_string).collect();
        assert!(errors.is_empty(), "\n{}", errors.join("\n"));
    }
}
