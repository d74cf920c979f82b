//! Parses pieces of the standard library when lookup first asks for them.

use super::Found;
use crate::base::Name;
use crate::check::{Args, Checker, DeclId, Ty};
use crate::source::Span;
use crate::syntax::parse_library;

include!(concat!(env!("OUT_DIR"), "/library.rs"));

impl Checker<'_> {
    pub(super) fn load_library_name(&mut self, name: Name) {
        if !std::mem::replace(&mut self.facts(name).is_loaded, true) {
            self.load_chunks(chunks_for(self.text(name)));
        }
    }

    pub(super) fn load_library_member(&mut self, name: Name) {
        if !std::mem::replace(&mut self.facts(name).is_loaded_as_member, true) {
            self.load_chunks(chunks_for(&[".", self.text(name)].concat()));
        }
    }

    pub(in crate::check) fn load_library_conformances(&mut self, interface: DeclId) {
        if self.is_differentiable_interface(interface) {
            return self.load_library_member(Name::DIFFERENTIAL);
        }
        if !std::mem::replace(&mut self.index.has_library_conformances, true) {
            self.load_chunks(chunks_for(":"));
        }
    }

    fn load_chunks(&mut self, chunks: &[u16]) {
        for &chunk in chunks {
            if self.index.loaded_chunks.insert(chunk) {
                let (file, text) = CHUNKS[usize::from(chunk)];
                let file = parse_library(self.session, file, text);
                self.collect_all(DeclId::LIBRARY, &file.decls);
            }
        }
    }

    /// The library's declarations of a name, whatever the user has declared.
    pub(in crate::check) fn library_decls(&mut self, name: &str) -> Vec<Found> {
        let name = self.session.names.intern(name);
        self.load_library_name(name);
        let found = |&decl| Found { decl, outer: Args::EMPTY, distance: 0 };
        self.filed(DeclId::LIBRARY, name).iter().map(found).collect()
    }

    pub fn library_function(&mut self, name: &str) -> Option<DeclId> {
        self.library_decls(name).first().map(|it| it.decl)
    }

    pub fn library_type(&mut self, name: &str, args: &[Ty]) -> Ty {
        let found = self.library_decls(name)[0];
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
    use crate::check::{Checker, DeclId};
    use crate::session::Session;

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
