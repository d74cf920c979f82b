//! Errors for names that mean nothing, with the nearest name that does.

use super::{foreign, library, members};
use crate::base::diagnostic::Code;
use crate::base::limits::SUGGESTIONS;
use crate::base::source::Span;
use crate::base::spelling::nearest;
use crate::base::{Name, Scalar};
use crate::front::check::{
    Database, DeclId, Kind, ModuleId, Ty, Type, Visibility, decls, generics,
};
use crate::front::syntax::ast::Ident;

pub fn report_unknown_name(db: &mut Database, name: Ident, locals: Vec<Name>) {
    let scopes: Vec<DeclId> = db.decls.ancestors(db.scope.decl).collect();
    if scopes.iter().any(|&scope| db.decls[scope].is_broken) {
        return;
    }
    if scopes.iter().any(|&scope| report_hidden(db, db.decls.declaring_scope(scope), name)) {
        return;
    }
    let written = db.session.names.shared(name.name);
    if let Some(own) = foreign::in_slang(&written) {
        let message = format!("unknown name `{written}`; in Slang, write {own}");
        let report = db.error(Code::UnknownName, name.span, message);
        if let Some(own) = foreign::replacement(&own) {
            report.replace(&written, own.into());
        }
        return;
    }
    let errors = db.session.reports.iter().filter(|report| !report.code.is_warning()).count();
    let meant = if errors <= SUGGESTIONS { nearest_name(db, name, locals, &scopes) } else { None };
    let message = format!("unknown name `{written}`");
    db.error(Code::UnknownName, name.span, message).did_you_mean(&written, meant);
}

fn nearest_name(
    db: &mut Database,
    name: Ident,
    locals: Vec<Name>,
    scopes: &[DeclId],
) -> Option<String> {
    let mut known = locals;
    for &scope in scopes {
        let whole = db.decls.declaring_scope(scope);
        known.extend(names_in(db, whole));
        if db.decls[scope].kind == Kind::Extension && !db.decls[scope].ty.is_running() {
            let ty = db.self_type(scope);
            known.extend(member_names(db, ty));
        }
    }
    let shapes = ["", "2", "3", "4", "2x2", "3x3", "4x4"];
    let types: Vec<String> = Scalar::ALL
        .iter()
        .flat_map(|scalar| shapes.map(|shape| [scalar.name(), shape].concat()))
        .collect();
    let mut texts: Vec<&str> = known.iter().map(|&name| db.text(name)).collect();
    texts.extend(types.iter().map(String::as_str));
    for name in library::public_names() {
        texts.push(name);
    }
    nearest(db.text(name.name), &texts)
}

/// Explains a name that exists, but not for this module.
fn report_hidden(db: &mut Database, scope: DeclId, name: Ident) -> bool {
    let Some(&decl) = db.index.declared(scope, name.name).first() else { return false };
    if decls::is_imported(db, decl) {
        report_inaccessible(db, decl, name.span);
    } else {
        let module = db.text(db.modules[db.decls[decl].module].name);
        let message =
            format!("`{}` is in the module `{module}`, which is not imported here", db.name(decl));
        db.error(Code::UnknownName, name.span, message);
    }
    true
}

pub fn report_inaccessible(db: &mut Database, decl: DeclId, span: Span) {
    let declaration = &db.decls[decl];
    let reason = match declaration.visibility {
        Visibility::Private => "private".into(),
        _ if declaration.module == ModuleId::LIBRARY => "internal to the standard library".into(),
        _ => format!("internal to the module `{}`", db.text(db.modules[declaration.module].name)),
    };
    let message = format!("the {} `{}` is {reason}", declaration.kind.noun(), db.name(decl));
    let place = declaration.span;
    db.error(Code::NotVisible, span, message).related(place, "declared here");
}

pub fn report_unknown_member(db: &mut Database, ty: Ty, name: Ident) {
    if members::is_broken(db, ty) {
        return;
    }
    let known = member_names(db, ty);
    let texts: Vec<&str> = known.iter().map(|&name| db.text(name)).collect();
    let written = db.session.names.shared(name.name);
    let meant = nearest(&written, &texts);
    let shown = if let Type::Opened(_, interface) = db.types[ty] { interface } else { ty };
    let message = format!("`{}` has no member `{written}`", shown.show(db));
    let is_param = matches!(db.types[ty], Type::Param(..)) && meant.is_none();
    let report = db.error(Code::UnknownMember, name.span, message).did_you_mean(&written, meant);
    if is_param {
        report.note("a generic type has only the members that its constraints promise");
    }
}

pub fn report_unknown_in_namespace(db: &mut Database, namespace: DeclId, name: Ident) {
    if report_hidden(db, namespace, name) {
        return;
    }
    let known = names_in(db, namespace);
    let texts: Vec<&str> = known.iter().map(|&name| db.text(name)).collect();
    let written = db.session.names.shared(name.name);
    let meant = nearest(&written, &texts);
    let message = format!("there is no `{written}` in `{}::`", db.name(namespace));
    db.error(Code::UnknownMember, name.span, message).did_you_mean(&written, meant);
}

fn names_in(db: &Database, scope: DeclId) -> Vec<Name> {
    if scope == DeclId::LIBRARY {
        return Vec::new();
    }
    let mut names: Vec<Name> = db
        .index
        .declared
        .keys()
        .filter(|&&(owner, _)| owner == scope)
        .map(|&(_, name)| name)
        .collect();
    names.sort();
    names
}

fn member_names(db: &mut Database, ty: Ty) -> Vec<Name> {
    let mut owners = vec![ty];
    owners.extend(generics::bounds(db, ty).into_iter().map(|(bound, _)| bound));
    let mut names = Vec::new();
    while let Some(ty) = owners.pop() {
        if let Type::Named(named) = db.types[ty] {
            library::load_methods_of(db, named.decl);
            let members = db.decls[named.decl].members.iter();
            names.extend(members.map(|&member| db.decls[member].name));
            owners.extend(decls::base_struct(db, named));
        }
    }
    let mut shared: Vec<Name> = db.index.shared_members.keys().copied().collect();
    shared.sort();
    shared.retain(|&name| !members::members(db, ty, name).is_empty());
    [names, shared].concat()
}
