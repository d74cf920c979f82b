//! What the options ask for: entry points, their generic arguments, and dynamic conformances.

use super::instances::{Instance, instances_of};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::spelling::nearest;
use crate::front::check::{
    Args, Constraint, Database, Decl, DeclId, DeclRef, Kind, ModuleId, Ty, bodies, decls, generics,
    names, types,
};
use crate::front::syntax::ast::{AttributeKind, Keyword};
use crate::front::syntax::parse_expression;
use crate::ir::{Capability, Listed, Requirement, Stage};

/// The size of a workgroup along one axis.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    Fixed(Ty),
    /// The variable of a specialization constant.
    Specialized(DeclId),
}

/// An entry point, with its generic arguments.
pub(crate) struct Entry {
    pub name: Name,
    pub function: DeclRef,
    pub stage: Stage,
    pub workgroup_size: [Extent; 3],
    /// It is no entry point, but the `[patchconstantfunc]` of the hull shader before it.
    pub is_patch_function: bool,
    pub listed: Option<Listed>,
}

/// The entry points that are wanted.
pub(crate) struct EntryPoints {
    pub entries: Vec<Entry>,
    /// The nodes of work graphs, which no profile has. They are checked, and left to the profile to refuse.
    pub of_other_stages: Vec<Requirement>,
}

/// A type that interface values from the host may hold.
pub(crate) struct DynamicConformance {
    pub subject: Ty,
    pub interface: Ty,
    /// The number by which the host names the type, if the options give one.
    pub id: Option<u32>,
}

/// A function that is to be an entry point.
struct Request {
    function: DeclId,
    stage: Option<Stage>,
    /// The generic arguments that follow its name, as in `-entry "f<half>"`.
    written: Vec<Ty>,
}

pub fn points(db: &mut Database) -> EntryPoints {
    let mut functions = decls::top_level(db, ModuleId::ROOT);
    add_static_methods(db, &mut functions);
    functions.retain(|&decl| db.decls[decl].kind == Kind::Function && db.decls[decl].has_body());
    let options = &db.session.options;
    let mut wanted: Vec<(String, Option<Stage>)> =
        options.entry_points.iter().map(|entry| (entry.name.clone(), entry.stage)).collect();
    let is_everything = wanted.is_empty();
    let is_marked = |function: &DeclId| {
        db.decls
            .attribute(*function, AttributeKind::Shader)
            .or(db.decls.attribute(*function, AttributeKind::NumThreads))
            .is_some()
    };
    let mut chosen: Vec<_> = functions
        .iter()
        .filter(|function| is_everything && is_marked(function))
        .map(|&function| Request { function, stage: None, written: Vec::new() })
        .collect();
    if is_everything {
        wanted
            .extend(options.instances.iter().map(|instance| (instance.entry_point.clone(), None)));
    }
    for (name, stage) in wanted {
        if name.contains(['.', ':', '<']) {
            chosen.extend(request_by_expression(db, &name, stage));
            continue;
        }
        let named = || functions.iter().filter(|&&function| db.name(function) == name);
        let own = named()
            .find(|function| db.decls.has_attribute(**function, AttributeKind::Shader))
            .or(named().next());
        match own.copied().or_else(|| imported_generic(db, &name)) {
            Some(function) if chosen.iter().any(|earlier| earlier.function == function) => {}
            Some(function) => chosen.push(Request { function, stage, written: Vec::new() }),
            None if db.session.has_errors() => {}
            None => {
                let known: Vec<&str> =
                    functions.iter().map(|&function| db.name(function)).collect();
                let meant = nearest(&name, &known);
                let message = format!("there is no function `{name}` to be an entry point");
                db.error(Code::InvalidEntryPoint, Span::NONE, message)
                    .did_you_mean(&name, meant)
                    .about(name);
            }
        }
    }
    let (mut entries, mut of_other_stages) = (Vec::new(), Vec::new());
    for Request { function, stage, written } in chosen {
        let marked = decls::attribute_text(db, function, AttributeKind::Shader);
        if let (Some(capability), None) = (marked.and_then(capability_of_stage), stage) {
            let Decl { name: subject, span, .. } = db.decls[function];
            of_other_stages.push(Requirement { capability, subject, span });
            continue;
        }
        let Some(stage) = stage_of(db, function, stage) else { continue };
        let size = db.within(function, |db| workgroup_size(db, function, stage));
        for Instance { name, args, listed } in instances_of(db, function, &written, is_everything) {
            let workgroup_size = size.map(|extent| match extent {
                Extent::Fixed(term) => Extent::Fixed(types::subst(db, term, args)),
                Extent::Specialized(_) => extent,
            });
            entries.push(Entry {
                name,
                function: DeclRef { decl: function, args },
                stage,
                workgroup_size,
                is_patch_function: false,
                listed,
            });
            if stage == Stage::Hull
                && let Some(function) = patch_function(db, &functions, function)
            {
                entries.push(Entry {
                    name,
                    function,
                    stage,
                    workgroup_size,
                    is_patch_function: true,
                    listed: None,
                });
            }
        }
    }
    EntryPoints { entries, of_other_stages }
}

/// The entry point of an import that has this name, if the options ask for an instance of it.
fn imported_generic(db: &mut Database, name: &str) -> Option<DeclId> {
    if !db.session.options.instances.iter().any(|instance| instance.entry_point == name) {
        return None;
    }
    let name = db.session.names.intern(name);
    let found = db.within(db.modules[ModuleId::ROOT].scope, |db| names::lookup(db, name));
    found.iter().map(|found| found.decl).find(|&function| {
        let is_marked = db.decls.has_attribute(function, AttributeKind::Shader)
            || db.decls.has_attribute(function, AttributeKind::NumThreads);
        is_marked && db.decls[function].has_body()
    })
}

/// Adds the `static` members of the structs in the list that are not generic, at any depth.
fn add_static_methods(db: &Database, all: &mut Vec<DeclId>) {
    let mut at = 0;
    while let Some(&decl) = all.get(at) {
        let declaration = &db.decls[decl];
        if declaration.kind == Kind::Struct && declaration.params.is_empty() {
            all.extend(declaration.members.iter().filter(|&&member| {
                db.decls[member].kind == Kind::Struct || db.decls[member].has(Keyword::Static)
            }));
        }
        at += 1;
    }
}

/// The function that a name with a path or with generic arguments stands for.
fn request_by_expression(db: &mut Database, text: &str, stage: Option<Stage>) -> Option<Request> {
    let syntax = parse_expression(db.session, "-entry", text);
    let overloads = bodies::functions_named(db, &syntax)?;
    let mut candidates = overloads.candidates.iter().map(|found| found.decl);
    let function = candidates.find(|&function| {
        let declaration = &db.decls[function];
        declaration.has_body()
            && declaration.module != ModuleId::LIBRARY
            && declaration.first_param == 0
            && (db.decls.owner(function).is_none() || declaration.has(Keyword::Static))
    });
    let Some(function) = function else {
        let message = format!("`{text}` cannot be an entry point");
        db.error(Code::InvalidEntryPoint, syntax.span, message)
            .note("a method must be `static`, in a struct that is not generic");
        return None;
    };
    Some(Request { function, stage, written: overloads.explicit.unwrap_or_default() })
}

/// What it takes to run a stage that is no [`Stage`].
fn capability_of_stage(name: &str) -> Option<Capability> {
    if name == "node" { Some(Capability::WorkGraphs) } else { None }
}

/// The one among the functions that a hull shader's `[patchconstantfunc]` names.
fn patch_function(db: &mut Database, functions: &[DeclId], hull: DeclId) -> Option<DeclRef> {
    let attribute = db.decls.attribute(hull, AttributeKind::PatchConstantFunc)?;
    let (span, name) = (attribute.name.span, attribute.text()?);
    let found = functions
        .iter()
        .find(|&&decl| db.decls[decl].name == name && db.decls[decl].param_count() == 0);
    if found.is_none() {
        let message =
            format!("this module has no function `{}` without generic parameters", db.text(name));
        db.error(Code::InvalidEntryPoint, span, message);
    }
    Some(DeclRef { decl: *found?, args: Args::EMPTY })
}

pub(super) fn check_callable(db: &mut Database, decl: DeclId) {
    let Some(span) =
        db.decls.attribute(decl, AttributeKind::HostCallable).map(|attribute| attribute.name.span)
    else {
        return;
    };
    let declaration = &db.decls[decl];
    let what = match db.decls[declaration.parent].kind {
        Kind::Root | Kind::Section(_) if declaration.param_count() == 0 => return,
        Kind::Root | Kind::Section(_) => "a generic function",
        _ => "a method",
    };
    let message = format!("Rust cannot call {what}; mark a plain function that calls it");
    db.error(Code::InvalidAttribute, span, message);
}

fn stage_of(db: &mut Database, function: DeclId, requested: Option<Stage>) -> Option<Stage> {
    let (name, span) = (db.name(function), db.decls[function].span);
    let message = match decls::attribute_text(db, function, AttributeKind::Shader) {
        None if requested.is_some() => return requested,
        None if db.decls.has_attribute(function, AttributeKind::NumThreads) => {
            return Some(Stage::Compute);
        }
        None => format!(
            "`{name}` has no stage; mark it `[shader(\"compute\")]`, or request it with one"
        ),
        Some(written) => {
            let marked = Stage::named(written);
            if marked.is_none() && capability_of_stage(written).is_none() {
                report_unknown_stage(db, function, written.to_owned());
                return None;
            } else if requested.is_none() || requested == marked {
                return marked;
            } else {
                format!(
                    "`{name}` is marked as a {written} shader, but is requested for another stage"
                )
            }
        }
    };
    db.error(Code::InvalidEntryPoint, span, message);
    None
}

fn report_unknown_stage(db: &mut Database, function: DeclId, written: String) {
    let attribute = db.decls.attribute(function, AttributeKind::Shader);
    let literal = attribute.expect("the attribute names the stage").args[0].span;
    let known = Vec::from_iter(Stage::ALL.iter().map(|stage| stage.name()));
    let meant = nearest(&written, &known).map(|stage| format!("\"{stage}\""));
    db.error(Code::InvalidEntryPoint, literal, format!("unknown stage `\"{written}\"`"))
        .did_you_mean(&format!("\"{written}\""), meant);
}

fn workgroup_size(db: &mut Database, function: DeclId, stage: Stage) -> [Extent; 3] {
    let mut size = [Extent::Fixed(db.types.int(1)); 3];
    let args = match db.decls.attribute(function, AttributeKind::NumThreads) {
        Some(attribute) if stage.has_workgroups() => attribute.args.clone(),
        _ => return size,
    };
    for (extent, syntax) in size.iter_mut().zip(&args) {
        *extent = bodies::workgroup_extent(db, syntax);
        if let Extent::Fixed(term) = *extent
            && let Some(threads) = db.types.as_int(term)
            && !(1..=i32::MAX.into()).contains(&threads)
        {
            db.error(
                Code::InvalidEntryPoint,
                syntax.span,
                "a workgroup has at least one thread along each axis",
            );
        }
    }
    size
}

pub fn has_unbound_type_params(db: &mut Database) -> bool {
    db.index.type_params.clone().into_iter().any(|decl| {
        let ty = db.type_of(decl);
        ty.is_abstract(db)
    })
}

/// The types that `-conformance` names.
pub fn requested_conformances(db: &mut Database) -> Vec<DynamicConformance> {
    let mut all = Vec::new();
    for text in db.session.options.conformances.clone() {
        let (pair, id) = text
            .split_once('=')
            .map_or((&text[..], Ok(None)), |(pair, id)| (pair, id.trim().parse().map(Some)));
        let colon = pair.replace("::", "..").find(':');
        let (Some(colon), Ok(id)) = (colon, id) else {
            db.error(
                Code::InvalidDynamicType,
                Span::NONE,
                format!("expected `Type:IFace` or `Type:IFace=id`, found `{text}`"),
            );
            continue;
        };
        let [subject, interface] = [&pair[..colon], &pair[colon + 1..]]
            .map(|text| bodies::option_argument(db, "-conformance", text));
        if interface.is_interface(db) && generics::witness(db, subject, interface).is_some() {
            all.push(DynamicConformance { subject, interface, id });
        } else if subject != Ty::ERROR && interface != Ty::ERROR {
            let message = generics::explain_unmet(
                db,
                Constraint::Conforms { subject, interface, optional: false },
            );
            db.error(
                Code::UnmetConstraint,
                Span::NONE,
                format!("in the conformance `{text}`: {message}"),
            )
            .about(pair[..colon].trim());
        }
    }
    all
}

/// The structs marked `export`, which interface values from the host may hold.
pub fn exported_conformances(db: &mut Database) -> Vec<DynamicConformance> {
    let is_exported = |decl: &Decl| {
        decl.kind == Kind::Struct && decl.has(Keyword::Export) && decl.param_count() == 0
    };
    let structs: Vec<DeclId> =
        db.decls.iter().filter(|(_, decl)| is_exported(decl)).map(|(decl, _)| decl).collect();
    let mut all = Vec::new();
    for decl in structs {
        let subject = db.declared_type(decl);
        all.extend(
            generics::inherited_interfaces(db, decl)
                .iter()
                .map(|&(interface, ..)| DynamicConformance { subject, interface, id: None }),
        );
    }
    all
}
