//! Turns the [`Record`] and the table of declarations into the plain data of an [`Analysis`].

mod completion;
mod declarations;
mod places;
mod preprocessed;
mod signature;

pub(super) use completion::{complete, library_candidates};

use super::record::{Record, Referent};
use super::{Database, DeclId, Kind, Local, ModuleId, Ty, bodies};
use crate::base::analysis::{Analysis, DeclarationId, DeclarationKind, Expression, Place, Use};
use crate::base::source::Span;
use crate::base::{Map, Name, Set};
use crate::front::syntax::ast::AttributeKind;
use places::Files;

struct Builder<'d, 's> {
    db: &'d mut Database<'s>,
    analysis: Analysis,
    files: Files,
    declared: Map<DeclId, DeclarationId>,
    /// Parameters and locals, by where their names stand. One parameter is a local of each body
    /// that has it, such as the two accessors of a subscript.
    variables: Map<(Span, Name), DeclarationId>,
}

pub(super) fn build(db: &mut Database) -> Analysis {
    let decls = decls_in_source(db);
    for &decl in &decls {
        check_attribute_arguments(db, decl);
    }
    // From here on queries run only to describe what is known, and their mistakes are not new.
    let mut record = *db.record.take().expect("the session is analyzing");
    let reports = db.session.reports.len();
    let mut analysis = Analysis::default();
    let files = Files::new(&db.session.sources, &mut analysis.files);
    let (declared, variables) = Default::default();
    let mut builder = Builder { db, analysis, files, declared, variables };
    for &decl in &decls {
        builder.declaration(decl);
    }
    builder.add_locals(&record);
    for &decl in &decls {
        builder.relate(decl, &mut record);
    }
    builder.add_preprocessed();
    builder.add_uses(&record);
    builder.add_expressions(&record);
    builder.db.session.reports.truncate(reports);
    builder.analysis
}

/// The declarations of the modules that were given as source, those in bodies included.
fn decls_in_source(db: &Database) -> Vec<DeclId> {
    let is_source = |module| module != ModuleId::LIBRARY && db.modules[module].binary.is_none();
    db.decls.iter().filter(|(_, decl)| is_source(decl.module)).map(|(id, _)| id).collect()
}

/// Only lowering evaluates the arguments of attributes such as `[vk::binding(SLOT)]`.
fn check_attribute_arguments(db: &mut Database, decl: DeclId) {
    let syntax = db.decls[decl].syntax.clone();
    let params = db.decls[decl].function().map(|function| function.params.clone());
    for bearer in params.iter().flatten().chain([&syntax]) {
        for attribute in &bearer.modifiers.attributes {
            // These name no declaration in scope.
            if matches!(attribute.kind, AttributeKind::Require | AttributeKind::DerivativeMember) {
                continue;
            }
            for argument in &attribute.args {
                db.within(decl, |db| bodies::record_expression(db, argument));
            }
        }
    }
}

impl Builder<'_, '_> {
    fn place(&mut self, span: Span) -> Option<Place> {
        self.files.place(&self.db.session.sources, span, &mut self.analysis.files)
    }

    fn add_uses(&mut self, record: &Record) {
        let mut noted: Vec<_> =
            record.uses.iter().map(|(&key, &referent)| (key, referent)).collect();
        noted.sort_by_key(|&(key, _)| key);
        // The parser reads `<T : IFoo>` as a declaration and a use of `T`, for one.
        let declared_at: Set<Place> = self
            .analysis
            .declarations
            .iter()
            .filter_map(|declaration| declaration.place.clone())
            .collect();
        for ((span, name), referent) in noted {
            if !self.files.is_source(&self.db.session.sources, span) {
                continue;
            }
            let written = match referent {
                Referent::Module(_) => Some(span),
                _ => self.written_name(span, name),
            };
            let Some(place) = written.and_then(|span| self.place(span)) else { continue };
            if declared_at.contains(&place) {
                continue;
            }
            let Some(declaration) = self.referent(referent) else { continue };
            let constructor = record.constructors.get(&span);
            let constructor = constructor.and_then(|&decl| self.declaration(decl));
            let constructor =
                constructor.filter(|&id| self.analysis[id].kind == DeclarationKind::Constructor);
            let is_guess = matches!(referent, Referent::Guess(_));
            self.analysis.uses.push(Use { place, declaration, is_guess, constructor });
        }
        self.analysis.uses.sort_by_key(|used| (used.place.file, used.place.range.start));
    }

    /// The part of a span that spells the name. There is none where the compiler or a macro has
    /// written the name.
    fn written_name(&self, span: Span, name: Name) -> Option<Span> {
        let (text, name) = (self.db.session.sources.text(span), self.db.text(name));
        let written = text.strip_prefix("::").unwrap_or(text).trim_start();
        // An operator's name may hold spaces.
        if name.is_empty() || !written.chars().filter(|c| !c.is_whitespace()).eq(name.chars()) {
            return None;
        }
        Some(Span { start: span.start + (text.len() - written.len()) as u32, ..span })
    }

    fn referent(&mut self, referent: Referent) -> Option<DeclarationId> {
        match referent {
            Referent::Decl(decl) | Referent::Guess(decl) => self.declaration(self.original(decl)),
            Referent::Module(module) => self.declaration(self.db.modules[module].scope),
            Referent::Local(local) => {
                let Local { span, name, .. } = self.db.locals[local];
                self.variables.get(&(span, name)).copied()
            }
        }
    }

    /// The function that a synthesized derivative was made from; anything else is itself.
    fn original(&self, decl: DeclId) -> DeclId {
        let (decls, twin) = (&self.db.decls, &self.db.decls[decl]);
        if twin.kind != Kind::Function || !decls.is_synthesized(decl) {
            return decl;
        }
        let namesakes = self.db.index.declared(decls.declaring_scope(twin.parent), twin.name);
        namesakes.iter().copied().find(|&other| decls[other].span == twin.span).unwrap_or(decl)
    }

    fn add_expressions(&mut self, record: &Record) {
        let mut texts: Map<Ty, String> = Map::default();
        for (&span, typing) in record.typings.iter() {
            if self.files.is_source(&self.db.session.sources, span)
                && let Some(place) = self.place(span)
            {
                let ty = texts.entry(typing.ty).or_insert_with(|| typing.ty.show(self.db)).clone();
                self.analysis.expressions.push(Expression { place, ty, is_type: typing.is_type });
            }
        }
        self.analysis.expressions.sort_by(|a, b| {
            let position = |place: &Place| (place.file, place.range.start, place.range.end);
            position(&a.place).cmp(&position(&b.place)).then_with(|| a.ty.cmp(&b.ty))
        });
    }
}
