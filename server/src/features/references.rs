//! Every place in the project that names one thing.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use inslang_compiler::analysis::{Declaration, DeclarationId, DeclarationKind, Place};
use lsp_types::{Location, ReferenceParams};

use crate::workspace::{Program, Site, Span, Workspace};

/// The same for one place in all programs.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub path: PathBuf,
    pub offset: usize,
}

impl Key {
    pub fn of(span: &Span) -> Self {
        Self { path: span.document.path.clone(), offset: span.range.start }
    }
}

pub struct Occurrence {
    /// `None` outside the user's text, as in the standard library.
    pub span: Option<Span>,
    pub is_declaration: bool,
}

pub struct Search {
    pub declaration: Declaration,
    pub occurrences: BTreeMap<Key, Occurrence>,
    /// The programs that have one of the occurrences.
    pub programs: Vec<Arc<Program>>,
}

pub fn find(workspace: &mut Workspace, asked: &ReferenceParams) -> Option<Vec<Location>> {
    let site = workspace.site(&asked.text_document_position)?;
    let occurrences = search(workspace, &site)?.occurrences.into_values();
    let wanted =
        occurrences.filter(|found| asked.context.include_declaration || !found.is_declaration);
    Some(wanted.filter_map(|found| Some(workspace.location(&found.span?))).collect())
}

pub fn search(workspace: &mut Workspace, site: &Site) -> Option<Search> {
    let analysis = site.program.analysis();
    let declaration = analysis[analysis.declaration_at(site.file()?, site.offset)?].clone();
    let mut programs = vec![site.program.clone()];
    programs.extend(candidates(workspace, site, &declaration));
    let mut seen = HashSet::new();
    programs.retain(|program| seen.insert(program.unit.clone()));

    let mut occurrences = BTreeMap::new();
    add(&site.program, declaration.place.as_ref()?, true, &mut occurrences);
    // One program can link declarations that another has only one of, so this runs to a fixed point.
    let mut linked = vec![HashSet::new(); programs.len()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (program, linked) in programs.iter().zip(&mut linked) {
            has_grown |= extend(program, &declaration.name, linked, &mut occurrences);
        }
    }
    let involved = programs.into_iter().zip(linked).filter(|(_, linked)| !linked.is_empty());
    let programs = involved.map(|(program, _)| program).collect();
    Some(Search { declaration, occurrences, programs })
}

/// The programs of the files in whose text the name may stand.
fn candidates(workspace: &mut Workspace, site: &Site, sought: &Declaration) -> Vec<Arc<Program>> {
    let analysis = site.program.analysis();
    let word = match (sought.kind, sought.parent) {
        (DeclarationKind::Local | DeclarationKind::Parameter, _) => {
            return workspace.programs_of(&site.view.document);
        }
        (DeclarationKind::Constructor, Some(parent)) => &analysis[parent].name,
        _ => sought.name.strip_suffix("Attribute").unwrap_or(&sought.name),
    };
    let mut programs = Vec::new();
    for path in &workspace.index().paths {
        // An option in a Rust file can name what another file declares.
        if let Some(document) = workspace.document(path).filter(|found| found.text.contains(word)) {
            programs.extend(workspace.programs_of(&document));
        }
    }
    programs
}

/// Adds the declarations of this name that are tied to a known occurrence, with their uses, and
/// tells whether there were any.
fn extend(
    program: &Program,
    name: &str,
    linked: &mut HashSet<DeclarationId>,
    occurrences: &mut BTreeMap<Key, Occurrence>,
) -> bool {
    let (analysis, before) = (program.analysis(), linked.len());
    for (id, declaration) in analysis.declarations().filter(|(_, found)| found.name == name) {
        let uses = || analysis.uses_of(id).map(|used| &used.place);
        let is_known = |place: &Place| occurrences.contains_key(&key(program, place));
        let is_tied = linked.contains(&id) || declaration.place.iter().chain(uses()).any(is_known);
        let partners = declaration.requirements.iter().chain(&declaration.definition);
        if !is_tied && !partners.clone().any(|partner| linked.contains(partner)) {
            continue;
        }
        for &member in partners.chain([&id]) {
            if linked.insert(member) {
                if let Some(place) = &analysis[member].place {
                    add(program, place, true, occurrences);
                }
                for used in analysis.uses_of(member) {
                    add(program, &used.place, false, occurrences);
                }
            }
        }
    }
    linked.len() > before
}

fn add(
    program: &Program,
    place: &Place,
    is_declaration: bool,
    all: &mut BTreeMap<Key, Occurrence>,
) {
    let occurrence = Occurrence { span: program.span(place), is_declaration };
    all.entry(key(program, place)).or_insert(occurrence);
}

fn key(program: &Program, place: &Place) -> Key {
    match program.span(place) {
        Some(span) => Key::of(&span),
        None => {
            Key { path: program.analysis()[place.file].path.clone(), offset: place.range.start }
        }
    }
}
