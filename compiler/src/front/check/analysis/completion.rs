//! Lists what can stand at the cursor.

use super::declarations::kind_of;
use super::{check_attribute_arguments, decls_in_source, signature};
use crate::base::analysis::{Candidate, Completion, DeclarationKind, Lookup};
use crate::base::{Name, Set};
use crate::front::check::names::{self, Found};
use crate::front::check::record::{Cursor, Sought};
use crate::front::check::{
    Database, DeclId, Kind, Local, LocalId, Numeric, Shape, Ty, Type, decls, types,
};
use crate::front::syntax::ast::Keyword;

pub fn complete(db: &mut Database) -> Option<Completion> {
    for decl in decls_in_source(db) {
        check_attribute_arguments(db, decl);
    }
    let Cursor { scope, sought } = db.record.take()?.cursor?;
    Some(db.within(scope, |db| match sought {
        Sought::InScope(locals) => {
            Completion { lookup: Lookup::Scope, candidates: in_scope(db, &locals) }
        }
        Sought::InNamespace(namespace) => {
            let found = names::all_in_namespace(db, namespace);
            Completion { lookup: Lookup::Member, candidates: describe_all(db, found) }
        }
        Sought::OfType(ty) => Completion { lookup: Lookup::Member, candidates: of_type(db, ty) },
        Sought::OfValue(types) => {
            let candidates = types.into_iter().flat_map(|ty| of_value(db, ty)).collect();
            Completion { lookup: Lookup::Member, candidates }
        }
    }))
}

pub fn library_candidates(db: &mut Database) -> Vec<Candidate> {
    let all = names::all_in_library(db);
    db.within(DeclId::ROOT, |db| all.into_iter().filter_map(|decl| describe(db, decl)).collect())
}

fn in_scope(db: &mut Database, locals: &[LocalId]) -> Vec<Candidate> {
    let (mut candidates, mut hiding) = (Vec::new(), Set::default());
    for &local in locals {
        let Local { name, .. } = db.locals[local];
        if name != Name::EMPTY && hiding.insert(name) {
            let signature = signature::local(db, local);
            candidates.push(Candidate::new(db.text(name), DeclarationKind::Local, signature));
        }
    }
    let mut found = names::all_in_scope(db);
    found.retain(|found| !hiding.contains(&db.decls[found.decl].name));
    candidates.extend(describe_all(db, found));

    let files = &db.modules[db.module()].files;
    for definition in &db.session.preprocessed.definitions {
        if files.contains(&definition.main_file) {
            let (name, signature) = (db.text(definition.name), signature::of_macro(db, definition));
            candidates.push(Candidate::new(name, DeclarationKind::Macro, signature));
        }
    }
    candidates
}

fn of_type(db: &mut Database, ty: Ty) -> Vec<Candidate> {
    let (mut of_values, mut own) = (Vec::new(), names::all_members(db, ty));
    of_values.extend(own.extract_if(.., |found| needs_value(db, found.decl)));
    let mut candidates = describe_all(db, own);

    // A struct without an `__init` is made from its fields.
    let is_constructor = |candidate: &Candidate| candidate.kind == DeclarationKind::Constructor;
    if ty.as_kind(db, Kind::Struct).is_some() && !candidates.iter().any(is_constructor) {
        of_values.retain(|found| db.decls[found.decl].kind == Kind::Field);
        of_values.sort_by_key(|found| (std::cmp::Reverse(found.distance), found.decl));
        let fields = describe_all(db, of_values).into_iter();
        let parameters: Vec<String> = fields.map(|field| field.signature).collect();
        let signature = format!("__init({})", parameters.join(", "));
        let constructor = Candidate::new("__init", DeclarationKind::Constructor, signature);
        candidates.push(Candidate { parameters, ..constructor });
    }
    candidates
}

fn of_value(db: &mut Database, ty: Ty) -> Vec<Candidate> {
    if ty == Ty::ERROR {
        return Vec::new();
    }
    let mut found = names::all_members(db, ty);
    found.retain(|found| needs_value(db, found.decl));
    let mut candidates = components(db, ty);
    candidates.extend(describe_all(db, found));
    candidates
}

fn needs_value(db: &Database, member: DeclId) -> bool {
    let member = &db.decls[member];
    matches!(member.kind, Kind::Field | Kind::Function | Kind::Property | Kind::Subscript)
        && !member.has(Keyword::Static)
}

/// The swizzles of one component each.
fn components(db: &mut Database, ty: Ty) -> Vec<Candidate> {
    let mut components: Vec<(String, Ty)> = Vec::new();
    if let Type::Tuple(pack) = db.types[ty]
        && let Type::Pack(elements) = db.types[pack]
    {
        let elements = db.types[elements].iter().enumerate();
        components.extend(elements.map(|(at, &element)| (format!("_{at}"), element)));
    } else if let Some(Numeric { shape, element, .. }) = types::numeric(db, ty) {
        let size = |size| db.types.as_int(size).unwrap_or(4).clamp(0, 4) as usize;
        match shape {
            Shape::Vector(len) => {
                let letters = ["xyzw", "rgba"].into_iter().flat_map(|set| set[..size(len)].chars());
                components.extend(letters.map(|letter| (letter.to_string(), element)));
            }
            Shape::Matrix(rows, columns) => {
                for row in 0..size(rows) {
                    let named = |column| (format!("_m{row}{column}"), element);
                    components.extend((0..size(columns)).map(named));
                }
            }
            Shape::Scalar | Shape::Like(_) => {}
        }
    }
    let candidate =
        |(name, ty): &(String, Ty)| Candidate::new(name, DeclarationKind::Component, ty.show(db));
    components.iter().map(candidate).collect()
}

fn describe_all(db: &mut Database, found: Vec<Found>) -> Vec<Candidate> {
    let mut seen = Set::default();
    let distinct = found.into_iter().filter(|found| seen.insert(found.decl));
    distinct.filter_map(|found| describe(db, found.decl)).collect()
}

/// `None` for what the user cannot name here.
fn describe(db: &mut Database, decl: DeclId) -> Option<Candidate> {
    let kind = kind_of(db, decl)?;
    let name = db.name(decl).to_owned();
    let is_word = name.chars().all(|c| c.is_alphanumeric() || c == '_') && !name.starts_with("__");
    if !(is_word || kind == DeclarationKind::Constructor) || !decls::is_accessible(db, decl) {
        return None;
    }
    db.within(decl, |db| {
        let ty = signature::type_of(db, decl);
        let mut candidate = Candidate::new(&name, kind, signature::of(db, decl, ty));
        candidate.doc = db.decls[decl].syntax.doc.map(|doc| db.text(doc).to_owned());
        if db.decls[decl].kind.has_signature() {
            for param in &db.signature(decl).params {
                candidate.parameters.push(signature::parameter(db, param));
            }
        }
        Some(candidate)
    })
}
