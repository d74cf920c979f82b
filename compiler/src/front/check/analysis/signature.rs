//! A declaration on one line, with its types resolved.

use crate::base::session::MacroDefinition;
use crate::front::check::{
    Constraint, Database, DeclId, Kind, Local, LocalId, Mode, Parameter, Storage, Ty,
};
use crate::front::syntax::ast::{DeclKind, Keyword};

/// The type of a variable, the result of a function, or the target of an alias or an extension.
pub(super) fn type_of(db: &mut Database, decl: DeclId) -> Option<Ty> {
    match db.decls[decl].kind {
        Kind::Field | Kind::Variable(_) | Kind::Alias | Kind::Extension => Some(db.type_of(decl)),
        Kind::GenericParam(param) if param.is_value => Some(db.type_of(decl)),
        Kind::EnumCase => Some(db.declared_type(db.decls[decl].parent)),
        kind if kind.has_signature() => Some(db.signature(decl).result),
        _ => None,
    }
}

/// `ty` is what [`type_of`] gives.
pub(super) fn of(db: &mut Database, decl: DeclId, ty: Option<Ty>) -> String {
    let kind = db.decls[decl].kind;
    if kind == Kind::Error {
        return db.name(decl).to_owned();
    }
    let name = db.name(decl).to_owned() + &generic_parameters(db, decl);
    let ty = ty.map(|ty| ty.show(db)).unwrap_or_default();
    let head = match kind {
        Kind::Namespace => format!("namespace {name}"),
        Kind::Struct => format!("struct {name}{}", bases(db, decl)),
        Kind::Interface => format!("interface {name}{}", bases(db, decl)),
        Kind::Extension => format!("extension{name} {ty}{}", bases(db, decl)),
        Kind::Enum => format!("enum {name}{}", bases(db, decl)),
        Kind::EnumCase => format!("{ty}.{name}{}", value(db, decl)),
        Kind::Alias => format!("typealias {name} = {ty}"),
        Kind::AssociatedType => return format!("associatedtype {name}{}", bases(db, decl)),
        Kind::GlobalTypeParam => return format!("type_param {name}{}", bases(db, decl)),
        Kind::GenericParam(_) => return generic_parameter(db, decl),
        Kind::Variable(_) if matches!(db.decls[decl].syntax.kind, DeclKind::ConstantBlock(_)) => {
            format!("cbuffer {name}")
        }
        Kind::Variable(Storage::Constant) => format!("static const {ty} {name}{}", value(db, decl)),
        Kind::Variable(Storage::Specialization) => format!("const {ty} {name}"),
        Kind::Variable(Storage::Static) => format!("static {ty} {name}"),
        Kind::Variable(Storage::Groupshared) => format!("groupshared {ty} {name}"),
        Kind::Function => {
            let keyword = if db.decls[decl].has(Keyword::Static) { "static " } else { "" };
            format!("{keyword}{ty} {name}{}", parameters(db, decl))
        }
        Kind::Constructor => format!("{name}{}", parameters(db, decl)),
        Kind::Subscript => format!("{name}{} -> {ty}", parameters(db, decl)),
        Kind::Property => format!("property {ty} {name}"),
        _ => format!("{ty} {name}"),
    };
    head + &where_clauses(db, decl)
}

pub(super) fn parameter(db: &Database, param: &Parameter) -> String {
    let mode = match param.mode {
        Mode::In => "",
        Mode::Out => "out ",
        Mode::InOut => "inout ",
        Mode::Ref => "__ref ",
        Mode::ConstRef => "__constref ",
    };
    format!("{mode}{} {}", param.ty.show(db), db.text(param.name))
}

pub(super) fn local(db: &Database, local: LocalId) -> String {
    let Local { name, ty, frozen, .. } = db.locals[local];
    let keyword = if frozen.is_some() { "const " } else { "" };
    format!("{keyword}{} {}", ty.show(db), db.text(name))
}

/// A definition of a macro, without its continued lines.
pub(super) fn of_macro(db: &Database, definition: &MacroDefinition) -> String {
    let lines = db.session.sources.text(definition.line).lines();
    let lines: Vec<_> = lines.map(|line| line.trim_end_matches('\\').trim()).collect();
    format!("#define {}", lines.join(" "))
}

fn parameters(db: &mut Database, function: DeclId) -> String {
    let signature = db.signature(function);
    let params: Vec<_> = signature.params.iter().map(|param| parameter(db, param)).collect();
    let throws = signature.throws.map(|error| format!(" throws {}", error.show(db)));
    format!("({}){}", params.join(", "), throws.unwrap_or_default())
}

fn generic_parameter(db: &mut Database, param: DeclId) -> String {
    let each = if db.decls[param].is_pack() { "each " } else { "" };
    if !db.decls[param].is_value_param() {
        return format!("{each}{}", db.name(param));
    }
    let ty = db.type_of(param);
    format!("let {each}{} : {}", db.name(param), ty.show(db))
}

fn generic_parameters(db: &mut Database, decl: DeclId) -> String {
    let written = db.decls[decl].written_params().to_vec();
    let params: Vec<_> = written.into_iter().map(|param| generic_parameter(db, param)).collect();
    if params.is_empty() { String::new() } else { format!("<{}>", params.join(", ")) }
}

fn bases(db: &mut Database, decl: DeclId) -> String {
    let bases: Vec<_> = db.bases(decl).iter().map(|&(base, _)| base.show(db)).collect();
    if bases.is_empty() { String::new() } else { format!(" : {}", bases.join(", ")) }
}

/// The value of an integer constant. Other initializers can be of any length.
fn value(db: &mut Database, decl: DeclId) -> String {
    let is_bool = db.decls[decl].kind != Kind::EnumCase && db.type_of(decl) == Ty::BOOL;
    match db.constant_value(decl).and_then(|term| db.types.as_int(term)) {
        Some(value) if is_bool => format!(" = {}", value != 0),
        Some(value) => format!(" = {value}"),
        None => String::new(),
    }
}

fn where_clauses(db: &mut Database, decl: DeclId) -> String {
    if db.decls[decl].syntax.generics.constraints.is_empty() {
        return String::new();
    }
    let constraints = db.constraints(decl);
    // An interface's last constraint is the implicit one on `This`.
    let implicit = usize::from(db.decls[decl].kind == Kind::Interface);
    let written = &constraints[..constraints.len().saturating_sub(implicit)];
    let clause = |constraint: &Constraint| match *constraint {
        Constraint::Conforms { subject, interface, optional } => {
            let optional = if optional { "optional " } else { "" };
            format!(" where {optional}{} : {}", subject.show(db), interface.show(db))
        }
        Constraint::Equals(left, right) => {
            format!(" where {} == {}", left.show(db), right.show(db))
        }
        Constraint::NonEmpty(pack) => format!(" where nonempty({})", pack.show(db)),
    };
    written.iter().map(clause).collect()
}
