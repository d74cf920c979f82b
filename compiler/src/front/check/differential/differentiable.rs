//! Differentiable types, and the `Differential` that a struct gets if it declares none.

use std::rc::Rc;

use super::no_diff;
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::generics::{self, Witness};
use crate::front::check::{
    Args, Database, DeclId, DeclRef, FieldInfo, FieldRole, Kind, LibraryItem, ModuleId, Query,
    Table, Ty, Type, decls, names, types,
};
use crate::front::syntax::ast::{self, AttributeKind};

/// Why a field has no place in the `Differential`, though it should.
type Fault = (Span, String);

fn differentiable_interface(db: &mut Database) -> DeclId {
    names::library_decl(db, LibraryItem::Differentiable)
}

/// Whether a value of the type can carry a derivative, in the current scope.
pub(super) fn is_differentiable(db: &mut Database, ty: Ty) -> bool {
    let interface = differentiable_interface(db);
    match db.types[ty] {
        Type::Scalar(scalar) => scalar.is_float(),
        Type::Error | Type::Void => false,
        Type::Named(named) if ty.is_interface(db) => {
            decls::inherits_from(db, named.decl, interface)
        }
        Type::Array(element, _) if element.is_interface(db) => is_differentiable(db, element),
        _ => {
            let interface = types::named(db, interface, Args::EMPTY);
            generics::witness(db, ty, interface).is_some()
        }
    }
}

/// Whether the type has a `Differential`. An interface can carry a derivative, but has none.
pub(super) fn has_differential(db: &mut Database, ty: Ty) -> bool {
    let interface = differentiable_interface(db);
    let interface = types::named(db, interface, Args::EMPTY);
    ty != Ty::ERROR && generics::witness(db, ty, interface).is_some()
}

/// Applies to a type, or to each type of a pack.
fn for_each_type(db: &mut Database, ty: Ty, map: impl FnOnce(&mut Database, Ty) -> Ty) -> Ty {
    if !ty.is_pack(db) {
        return map(db, ty);
    }
    let element = db.types.each(ty);
    let pattern = map(db, element);
    db.types.expand(pattern, ty)
}

pub(super) fn differential_of(db: &mut Database, ty: Ty) -> Ty {
    let interface = differentiable_interface(db);
    let decl = db.index.declared(interface, Name::DIFFERENTIAL)[0];
    for_each_type(db, ty, |db, ty| {
        let args = db.types.list(&[ty]);
        generics::associated(db, DeclRef { decl, args })
    })
}

pub(super) fn pair_of(db: &mut Database, ty: Ty) -> Ty {
    let pair = names::library_decl(db, LibraryItem::DifferentialPair);
    for_each_type(db, ty, |db, ty| {
        let args = db.types.list(&[ty]);
        types::named(db, pair, args)
    })
}

/// Whether the type is a differentiable pointer. One that is also a value counts as that.
pub(super) fn is_differentiable_pointer(db: &mut Database, ty: Ty) -> bool {
    let interface = names::library_type(db, LibraryItem::DifferentiablePointer, &[]);
    !matches!(ty, Ty::ERROR | Ty::VOID)
        && !ty.is_pack(db)
        && !ty.is_interface(db)
        && !is_differentiable(db, ty)
        && generics::witness(db, ty, interface).is_some()
}

pub(super) fn pointer_pair_of(db: &mut Database, ty: Ty) -> Ty {
    let pair = names::library_decl(db, LibraryItem::DifferentialPointerPair);
    let args = db.types.list(&[ty]);
    types::named(db, pair, args)
}

pub(super) fn is_pointer_pair(db: &Database, ty: Ty) -> bool {
    matches!(db.types[ty], Type::Named(named)
            if db.decls[named.decl].item == Some(LibraryItem::DifferentialPointerPair))
}

/// The `DifferentialPair` of a type. Without a `Differential`, a pack of two stands in, since the
/// IR then only asks whether there is a pair.
pub fn pair_or_stand_in(db: &mut Database, ty: Ty) -> Ty {
    if has_differential(db, ty) { pair_of(db, ty) } else { types::pack_of(db, &[ty, ty]) }
}

/// Declares `Differential` beside a struct's conformance, unless something has that name.
pub fn supply_differential(db: &mut Database, ty: Ty) {
    let Some(named) = ty.as_kind(db, Kind::Struct) else { return };
    if db.decls[named.decl].module == ModuleId::LIBRARY
        || !db.index.declared(named.decl, Name::DIFFERENTIAL).is_empty()
    {
        return;
    }
    let interface = differentiable_interface(db);
    let conformances = generics::conformances_to(db, ty, interface);
    let Some(&Witness::Table(table, _)) = conformances.first().map(|(_, witness)| &**witness)
    else {
        return;
    };
    let owner = db.conformances.tables[table].owner;
    if names::extensions_declare(db, ty, Name::DIFFERENTIAL) {
        return;
    }
    let span = db.decls[named.decl].span;
    let alias = decls::add_synthesized(db, Kind::Alias, owner, Name::DIFFERENTIAL, span);
    db.decls[alias].ty = Query::Running;
    names::declare(db, owner, alias);
    let differential = db.within(owner, |db| make_differential(db, owner, interface));
    db.decls[alias].ty = Query::Done(differential);
}

/// The struct itself, if each of its fields is its own differential.
fn make_differential(db: &mut Database, owner: DeclId, interface: DeclId) -> Ty {
    generics::assume_equalities(db);
    let subject = db.self_type(owner);
    let Type::Named(named) = db.types[subject] else { return Ty::ERROR };
    let all = db.fields(named.decl);
    let (mut kept, mut is_own) = (Vec::new(), true);
    for info in all.iter() {
        let ty = types::subst(db, info.ty, named.args);
        match derivative_name(db, info) {
            Some(name) if has_differential(db, ty) => {
                let differential = differential_of(db, ty);
                is_own &= types::canonical(db, differential) == types::canonical(db, ty);
                kept.push((name, differential));
            }
            _ => is_own = false,
        }
    }
    if is_own {
        return subject;
    }
    let span = db.decls[named.decl].span;
    let made = decls::add_synthesized(db, Kind::Struct, owner, Name::DIFFERENTIAL, span);
    db.differentials.synthesized.insert(made);
    db.decls[made].bases = Query::Done(Rc::new([(types::named(db, interface, Args::EMPTY), span)]));
    let ty = db.declared_type(made);
    let itself = [(Kind::Alias, Name::DIFFERENTIAL, ty)];
    for (kind, name, ty) in kept.into_iter().map(|(name, ty)| (Kind::Field, name, ty)).chain(itself)
    {
        let member = decls::add_synthesized(db, kind, made, name, span);
        db.decls[member].ty = Query::Done(ty);
        db.decls[made].members.push(member);
        names::declare(db, made, member);
    }
    ty
}

/// The name under which a `Differential` has the field; `None` if it is kept out.
fn derivative_name(db: &mut Database, field: &FieldInfo) -> Option<Name> {
    match field.role {
        FieldRole::Base => Some(db.session.names.intern("base")),
        FieldRole::Declared(decl) if !no_diff::is_no_diff(db, decl) => Some(db.decls[decl].name),
        _ => None,
    }
}

/// The struct or extension that makes a struct differentiable.
fn differentiable_owner(db: &mut Database, decl: DeclId) -> Option<DeclId> {
    let owners = [&[decl], &db.index.conforming_extensions[..]].concat();
    owners.into_iter().find(|&owner| {
        states_differentiable(db, owner) && {
            let subject = db.self_type(owner);
            subject.as_kind(db, Kind::Struct).is_some_and(|named| named.decl == decl)
        }
    })
}

fn states_differentiable(db: &mut Database, owner: DeclId) -> bool {
    generics::inherited_interfaces(db, owner).iter().any(|&(interface, _, _)| {
        interface
            .as_kind(db, Kind::Interface)
            .is_some_and(|named| is_differentiable_interface(db, named.decl))
    })
}

/// Asking this loads nothing from the library.
pub fn is_differentiable_interface(db: &Database, decl: DeclId) -> bool {
    db.decls[decl].item == Some(LibraryItem::Differentiable)
}

/// For each field of a struct, the field of its `Differential` that holds its derivative.
pub fn derivative_fields(db: &mut Database, decl: DeclId) -> Vec<Option<u32>> {
    let count = db.fields(decl).len();
    if db.decls[decl].module == ModuleId::LIBRARY || db.decls[decl].kind == Kind::Lambda {
        if db.decls[decl].item == Some(LibraryItem::DifferentialPointerPair) {
            return vec![None; count];
        }
        return (0..count as u32).map(Some).collect();
    }
    match differentiable_owner(db, decl) {
        Some(owner) => {
            match_fields(db, owner).into_iter().map(|place| place.ok().flatten()).collect()
        }
        None => vec![None; count],
    }
}

/// The requirements `dzero` and `dadd` of `IDifferentiable`.
pub fn arithmetic_requirements(db: &mut Database) -> [DeclId; 2] {
    let interface = differentiable_interface(db);
    [LibraryItem::DifferentialZero, LibraryItem::DifferentialAdd].map(|item| {
        let name = db.session.names.intern(item.name());
        db.index.declared(interface, name)[0]
    })
}

/// Asking this loads nothing from the library.
pub fn is_arithmetic_requirement(db: &Database, decl: DeclId) -> bool {
    matches!(
        db.decls[decl].item,
        Some(LibraryItem::DifferentialZero | LibraryItem::DifferentialAdd)
    )
}

/// The types of the fields of a struct, if the table makes that struct differentiable.
pub fn differentiable_fields(db: &mut Database, table: Table) -> Option<Vec<Ty>> {
    let interface = table.interface.as_kind(db, Kind::Interface)?;
    if !is_differentiable_interface(db, interface.decl) {
        return None;
    }
    let subject = table.subject.as_kind(db, Kind::Struct)?;
    let fields = db.fields(subject.decl);
    Some(fields.iter().map(|field| types::subst(db, field.ty, subject.args)).collect())
}

pub(super) fn check_derivative_members(db: &mut Database, owner: DeclId) {
    if !states_differentiable(db, owner) {
        return;
    }
    for (span, message) in match_fields(db, owner).into_iter().filter_map(Result::err) {
        db.error(Code::NotDifferentiable, span, message);
    }
}

fn match_fields(db: &mut Database, owner: DeclId) -> Vec<Result<Option<u32>, Fault>> {
    db.within(owner, |db| {
        generics::assume_equalities(db);
        let subject = db.self_type(owner);
        let Some(named) = subject.as_kind(db, Kind::Struct) else { return Vec::new() };
        let differential = differential_of(db, subject);
        let fields = db.fields(named.decl);
        let places = fields.iter().map(|field| match differential {
            Ty::ERROR => Ok(None),
            _ => {
                let ty = types::subst(db, field.ty, named.args);
                match_field(db, field, ty, differential)
            }
        });
        places.collect()
    })
}

/// The argument of `[DerivativeMember]`, on the field or on an `extern` one of its name in the
/// extension that is being checked.
fn derivative_member<'d>(db: &'d Database, field: DeclId) -> Option<&'d ast::Expr> {
    let restated = match &db.decls[db.scope.decl].syntax.kind {
        ast::DeclKind::Extension { body, .. } => body.members.as_deref().unwrap_or_default(),
        _ => &[],
    };
    let field = &db.decls[field];
    let all =
        restated.iter().filter(|member| member.name.name == field.name).chain([&field.syntax]);
    all.filter_map(|member| member.modifiers.attribute(AttributeKind::DerivativeMember))
        .find_map(|attribute| attribute.args.first())
}

fn match_field(
    db: &mut Database,
    field: &FieldInfo,
    ty: Ty,
    differential: Ty,
) -> Result<Option<u32>, Fault> {
    let Some(mut name) = derivative_name(db, field) else { return Ok(None) };
    let (mut span, mut named_at) = (db.decls[db.scope.decl].span, None);
    if let FieldRole::Declared(decl) = field.role {
        span = db.decls[decl].span;
        if let Some(written) = derivative_member(db, decl) {
            named_at = Some(written.span);
            name = match written.kind {
                ast::ExprKind::Member(_, member) => member.name,
                ast::ExprKind::Name(member) => member,
                _ => {
                    let message = "this must name a field of the `Differential`";
                    return Err((written.span, message.into()));
                }
            };
        }
    }
    if !has_differential(db, ty) {
        let message =
            || format!("`{}` is not differentiable, so this field has no derivative", ty.show(db));
        let is_wrong = named_at.is_some() && ty != Ty::ERROR;
        return if is_wrong { Err((span, message())) } else { Ok(None) };
    }
    let all =
        differential.as_kind(db, Kind::Struct).map(|named| (db.fields(named.decl), named.args));
    let found = all.and_then(|(fields, args)| {
        let at = fields.iter().position(|field| derivative_name(db, field) == Some(name))?;
        Some((at, types::subst(db, fields[at].ty, args)))
    });
    let wanted = differential_of(db, ty);
    match found {
        Some((at, ty))
            if types::canonical(db, ty) == types::canonical(db, wanted) || wanted == Ty::ERROR =>
        {
            Ok(Some(at as u32))
        }
        _ => Err((
            named_at.unwrap_or(span),
            format!(
                "`{}` has no field `{} {}` for this derivative; add one, name another with \
                 `[DerivativeMember]`, or write `no_diff`",
                differential.show(db),
                wanted.show(db),
                db.text(name)
            ),
        )),
    }
}
