//! Lists macros, includes and skipped text.

use super::{Builder, signature};
use crate::base::Map;
use crate::base::analysis::{Declaration, DeclarationKind, Include, Use};
use crate::base::source::Span;
use crate::front::syntax::ast::Ident;

impl Builder<'_, '_> {
    pub(super) fn add_preprocessed(&mut self) {
        let mut preprocessed = std::mem::take(&mut self.db.session.preprocessed);
        // A file may be included more than once.
        let mut macros = Map::default();
        for definition in &preprocessed.definitions {
            if !macros.contains_key(&definition.span) {
                let name = Ident { name: definition.name, span: definition.span };
                let declaration = Declaration {
                    signature: signature::of_macro(self.db, definition),
                    ..self.named(name, DeclarationKind::Macro, None)
                };
                macros.insert(definition.span, self.push(declaration));
            }
        }
        preprocessed.uses.sort_by_key(|used| (used.span, used.name));
        preprocessed.uses.dedup_by_key(|used| (used.span, used.name));
        for used in &preprocessed.uses {
            if let Some(&declaration) = macros.get(&used.definition)
                && self.files.is_source(&self.db.session.sources, used.span)
                && let Some(span) = self.written_name(used.span, used.name)
                && let Some(place) = self.place(span)
            {
                let used = Use { place, declaration, is_guess: false, constructor: None };
                self.analysis.uses.push(used);
            }
        }
        for &(span, source) in &preprocessed.includes {
            let start = self.db.session.sources[source].base;
            if let Some(place) = self.place(span)
                && let Some(included) = self.place(Span { start, end: start })
            {
                self.analysis.includes.push(Include { place, file: included.file });
            }
        }
        for &span in &preprocessed.skipped {
            let place = self.place(span);
            self.analysis.skipped.extend(place);
        }
    }
}
