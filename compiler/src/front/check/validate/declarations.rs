//! The rules on one declaration.

use super::{Bearer, attributes, dynamic, modifiers, redefinitions, resources};
use crate::base::diagnostic::Code;
use crate::base::{Name, Set};
use crate::front::check::{
    Builtin, Constraint, Database, DeclId, DeclRef, FieldRole, Kind, ModuleId, Query, Storage, Ty,
    Type, Visibility, bodies, decls, generics, names,
};
use crate::front::syntax::ast::{self, AttributeKind, DeclKind, Keyword};
use crate::ir::BufferKind;

pub(super) fn check_declaration(db: &mut Database, decl: DeclId) {
    let (kind, syntax) = (db.decls[decl].kind, db.decls[decl].syntax.clone());
    if matches!(kind, Kind::Root | Kind::Section(_)) {
        return;
    }
    modifiers::check_modifiers(db, &syntax, Bearer::Declaration(kind));
    modifiers::check_groupshared_member(db, decl);
    attributes::check_attributes(db, decl);
    redefinitions::check_redefinition(db, decl);
    check_generic_params(db, decl);
    check_visibility(db, decl);
    dynamic::check_dynamic_interfaces(db, decl);
    match (kind, &syntax.kind) {
        (Kind::Struct, _) => check_fields_of(db, decl),
        (Kind::Extension, _) => check_extension(db, decl),
        (Kind::Variable(storage), _) => check_variable(db, decl, storage),
        (Kind::Function | Kind::Constructor | Kind::Accessor(_), _) => check_function(db, decl),
        (Kind::Property, DeclKind::Property(accessed))
        | (Kind::Subscript, DeclKind::Subscript(accessed)) => check_accessors(db, decl, accessed),
        (Kind::Alias, _) => check_alias(db, decl),
        (Kind::StaticAssert, DeclKind::StaticAssert(call)) => check_static_assertion(db, call),
        _ => {}
    }
}

pub(super) fn reject(db: &mut Database, code: Code, decl: DeclId, message: impl Into<String>) {
    db.error(code, db.decls[decl].span, message);
}

fn check_generic_params(db: &mut Database, decl: DeclId) {
    let params = db.decls[decl].written_params().to_vec();
    for (at, &param) in params.iter().enumerate() {
        let (declaration, before) = (&db.decls[param], &params[..at]);
        if before.iter().any(|&other| db.decls[other].name == declaration.name) {
            reject(
                db,
                Code::Redefinition,
                param,
                format!("there are two generic parameters named `{}`", db.name(param)),
            );
        } else if !declaration.is_pack() && before.iter().any(|&other| db.decls[other].is_pack()) {
            reject(db, Code::InvalidPack, param, "packs must be the last generic parameters");
        }
    }
}

fn check_visibility(db: &mut Database, decl: DeclId) {
    let declaration = &db.decls[decl];
    let (visibility, kind, parent) =
        (declaration.visibility, declaration.kind, &db.decls[declaration.parent]);
    if declaration.has(Keyword::Private) && !parent.kind.has_instances() {
        return reject(
            db,
            Code::InvalidModifier,
            decl,
            "only the members of a type can be `private`",
        );
    }
    if declaration.has(Keyword::Private) && parent.kind == Kind::Interface {
        return reject(
            db,
            Code::InvalidModifier,
            decl,
            "a requirement of an interface cannot be `private`",
        );
    }
    if !declaration.has(Keyword::Public) {
        return;
    }
    if parent.kind == Kind::Struct
        && parent.visibility < visibility
        && parent.block_variable.is_none()
    {
        let message = format!(
            "`{}` cannot be more visible than the struct `{}`",
            db.name(decl),
            db.name(declaration.parent)
        );
        return reject(db, Code::NotVisible, decl, message);
    }
    let mut pending = match kind {
        Kind::Alias | Kind::Field | Kind::Variable(_) if declaration.members.is_empty() => {
            vec![db.type_of(decl)]
        }
        _ if kind.has_signature() => {
            let signature = db.signature(decl);
            signature.params.iter().map(|param| param.ty).chain([signature.result]).collect()
        }
        _ => Vec::new(),
    };
    let mut seen = Set::default();
    while let Some(ty) = pending.pop() {
        if let Type::Named(used) = db.types[ty]
            && db.decls[used.decl].visibility < Visibility::Public
        {
            let message = format!(
                "`{}` is public, but its type uses `{}`, which is not",
                db.name(decl),
                db.name(used.decl)
            );
            return reject(db, Code::NotVisible, decl, message);
        }
        pending.extend(db.types.parts(ty).into_iter().filter(|&part| seen.insert(part)));
    }
}

fn check_fields_of(db: &mut Database, decl: DeclId) {
    let fields = db.fields(decl);
    for (at, field) in fields.iter().enumerate() {
        let place = if let FieldRole::Declared(field) = field.role { field } else { decl };
        if decls::stores(
            db,
            field.ty,
            &|db, ty| matches!(db.types[ty], Type::Named(named) if named.decl == decl && is_self_reference(db, named)),
        ) {
            reject(
                db,
                Code::Cycle,
                decl,
                format!("`{}` contains itself, so it has no size", db.name(decl)),
            );
            db.decls[decl].fields = Query::Done([].into());
            return;
        }
        if at + 1 < fields.len()
            && decls::stores(db, field.ty, &|db, ty| ty.lacks_length(db))
            && !decls::stores(db, field.ty, &|db, ty| ty.is_resource(db))
        {
            reject(
                db,
                Code::InvalidType,
                place,
                "only the last field of a struct can have no fixed size",
            );
        }
        check_buffer_contents(db, place, field.ty);
        if place != decl {
            resources::check_resource(db, place, field.ty);
        }
    }
}

/// Whether the arguments are the struct's own parameters, or grow from them. `Box<Box<int>>`
/// holds another `Box`, but ends.
fn is_self_reference(db: &Database, reference: DeclRef) -> bool {
    let args = &db.types[reference.args];
    args.is_empty()
        || args.iter().all(|&arg| !db.types.is_closed(arg))
            && !args.iter().any(|&arg| matches!(db.types[arg], Type::Member(_)))
}

fn check_buffer_contents(db: &mut Database, place: DeclId, mut ty: Ty) {
    let is_array = matches!(db.types[ty], Type::Array(..));
    let is_block = |db: &Database, ty: Ty| {
        matches!(ty.as_builtin(db), Some((Builtin::Buffer(BufferKind::ParameterBlock), _)))
    };
    if is_array && decls::stores(db, ty, &is_block) {
        return reject(
            db,
            Code::Unsupported,
            place,
            "an array cannot hold a `ParameterBlock`, since each takes a whole set",
        );
    }
    while let Type::Array(element, _) = db.types[ty] {
        ty = element;
    }
    if let Some((
        Builtin::Buffer(BufferKind::Structured { .. } | BufferKind::Storage { .. }),
        contents,
    )) = ty.as_builtin(db)
        && decls::stores(db, contents, &|db, ty| ty.is_resource(db))
    {
        let message = format!(
            "a storage buffer holds only data, and `{}` has a resource in it",
            contents.show(db)
        );
        reject(db, Code::InvalidType, place, message);
    }
}

fn check_extension(db: &mut Database, decl: DeclId) {
    let target = db.type_of(decl);
    if target.is_interface(db) {
        let name = target.show(db);
        let message = format!("an interface cannot be extended; write `extension<T : {name}> T`");
        return reject(db, Code::InvalidDeclaration, decl, message);
    }
    if matches!(db.types[target], Type::Param(..))
        && db.constraints(decl).is_empty()
        && !names::is_broken(db, target)
    {
        let message = format!(
            "an extension cannot be for every type; give `{}` a constraint",
            target.show(db)
        );
        return reject(db, Code::InvalidDeclaration, decl, message);
    }
    if target.as_kind(db, Kind::Struct).is_some() && db.decls[decl].module != ModuleId::LIBRARY {
        check_struct_extension(db, decl, target);
    }
    let mut sources = vec![target];
    for constraint in db.constraints(decl).iter() {
        match *constraint {
            Constraint::Conforms { interface, .. } => sources.push(interface),
            Constraint::Equals(a, b) => sources.extend([a, b]),
            Constraint::NonEmpty(_) => {}
        }
    }
    for param in db.decls[decl].params.clone() {
        let ty = db.param_type(param);
        if target != Ty::ERROR
            && !db.decls[param].is_dropped_argument
            && !sources.iter().any(|&source| db.types.mentions(source, ty))
        {
            let message = format!("the extended type does not determine `{}`", db.name(param));
            reject(db, Code::GenericArguments, param, message);
        }
    }
}

fn check_struct_extension(db: &mut Database, decl: DeclId, target: Ty) {
    for constructor in db.index.declared(decl, Name::INIT).to_vec() {
        if db.decls[constructor].function().is_some_and(|function| function.params.is_empty()) {
            reject(
                db,
                Code::InvalidDeclaration,
                constructor,
                "a constructor without parameters must stand in the struct itself",
            );
        }
    }
    let DeclKind::Extension { body, .. } = &db.decls[decl].syntax.clone().kind else {
        return;
    };
    for member in body.members.iter().flatten() {
        let restates_field =
            matches!(member.kind, DeclKind::Variable(_)) && member.modifiers.has(Keyword::Extern);
        if restates_field && names::members(db, target, member.name.name).is_empty() {
            names::report_unknown_member(db, target, member.name);
        } else if restates_field
            && member.modifiers.attribute(AttributeKind::DerivativeMember).is_none()
            && !member.modifiers.has(Keyword::Static)
        {
            db.error(
                Code::InvalidDeclaration,
                member.name.span,
                "an extension restates a field only to give it a `[DerivativeMember]`",
            );
        }
    }
}

fn check_alias(db: &mut Database, decl: DeclId) {
    let subject = db.type_of(decl);
    for &(interface, span) in db.bases(decl).iter() {
        let constraint = Constraint::Conforms { subject, interface, optional: false };
        if !generics::holds(db, constraint) {
            let message = generics::explain_unmet(db, constraint);
            db.error(Code::UnmetConstraint, span, message);
        }
    }
}

fn check_variable(db: &mut Database, decl: DeclId, storage: Storage) {
    let (declaration, name) = (&db.decls[decl], db.name(decl));
    let is_requirement = db.decls.requirement_of(decl).is_some();
    match (storage, declaration.has_initializer()) {
        (Storage::Constant, true) if is_requirement => {
            reject(
                db,
                Code::InvalidDeclaration,
                decl,
                "a constant that an interface requires cannot have a value",
            );
        }
        (Storage::Constant, false) if !is_requirement && !declaration.has(Keyword::Extern) => {
            reject(
                db,
                Code::InvalidDeclaration,
                decl,
                format!("the constant `{name}` needs a value"),
            );
        }
        (Storage::Constant, true)
            if declaration.has(Keyword::Constexpr) && !declaration.has(Keyword::Static) =>
        {
            reject(
                db,
                Code::InvalidModifier,
                decl,
                format!("write `static` before the constant `{name}`"),
            );
        }
        (Storage::Groupshared, true) => report_groupshared_initializer(db, decl),
        (Storage::Parameter, true)
            if declaration.has(Keyword::Const) || declaration.has(Keyword::Uniform) =>
        {
            let message = format!(
                "the host supplies `{name}`, so it takes no value; a constant is `static const`"
            );
            reject(db, Code::InvalidDeclaration, decl, message);
        }
        (Storage::Parameter, true) => {
            let message = format!(
                "the host supplies `{name}`, so this value is not used; a constant is `static const`"
            );
            db.warn(Code::IgnoredInitializer, declaration.span, message);
        }
        _ => {}
    }
    let has = |kind| db.decls.has_attribute(decl, kind);
    let is_push_constant = has(AttributeKind::PushConstant);
    let is_supplied = is_push_constant
        || has(AttributeKind::SpecializationConstant)
        || has(AttributeKind::ConstantId);
    if db.decls[decl].has(Keyword::Static) && is_supplied {
        let message =
            "the host supplies a push or specialization constant, so it cannot be `static`";
        reject(db, Code::InvalidModifier, decl, message);
    }
    if storage == Storage::Specialization && is_push_constant {
        reject(
            db,
            Code::InvalidAttribute,
            decl,
            "a specialization constant cannot be a push constant too",
        );
    }
    let ty = db.type_of(decl);
    check_buffer_contents(db, decl, ty);
    resources::check_resource(db, decl, ty);
    if storage != Storage::Parameter && decls::stores(db, ty, &|db, ty| ty.lacks_length(db)) {
        reject(
            db,
            Code::InvalidType,
            decl,
            format!("a variable needs a size, and `{}` has none", ty.show(db)),
        );
    }
}

pub fn report_groupshared_initializer(db: &mut Database, decl: DeclId) {
    reject(
        db,
        Code::InvalidDeclaration,
        decl,
        "`groupshared` memory cannot have an initializer; assign to it in one thread",
    );
}

fn check_function(db: &mut Database, decl: DeclId) {
    let signature = db.signature(decl);
    resources::check_optional(db, signature.result, db.decls[decl].span);
    for param in signature.params.iter() {
        resources::check_optional(db, param.ty, param.span);
    }
    for param in signature.params.iter().filter_map(|param| param.syntax.as_ref()) {
        modifiers::check_modifiers(db, param, Bearer::Parameter);
    }
    let declaration = &db.decls[decl];
    if signature.result == Ty::VOID && db.decls.has_attribute(decl, AttributeKind::NoDiscard) {
        reject(
            db,
            Code::InvalidAttribute,
            decl,
            "`[NoDiscard]` needs a function that returns a value",
        );
    } else if declaration.kind == Kind::Constructor
        && declaration.has_body()
        && db.decls.requirement_of(decl).is_some()
    {
        reject(
            db,
            Code::InvalidDeclaration,
            decl,
            "a constructor in an interface cannot have a body",
        );
    } else if db.decls.has_attribute(decl, AttributeKind::Mutating)
        && signature.receiver.is_none()
        && declaration.kind != Kind::Constructor
    {
        let message = "`[mutating]` does nothing here, since this function has no `this`";
        db.warn(Code::NoEffect, declaration.span, message);
    }
}

fn check_accessors(db: &mut Database, decl: DeclId, syntax: &ast::Accessed) {
    let ty = db.signature(decl).result;
    for (at, accessor) in syntax.accessors.iter().enumerate() {
        let written = accessor.param_type.as_ref().map(|written| bodies::written_type(db, written));
        let problem = if syntax.accessors[..at].iter().any(|earlier| earlier.kind == accessor.kind)
        {
            "this accessor is already defined"
        } else if written
            .is_some_and(|written| written != ty && written != Ty::ERROR && ty != Ty::ERROR)
        {
            "the new value must have the type that the getter returns"
        } else if accessor.body.is_some()
            && db.decls.requirement_of(decl).is_some()
            && syntax.accessors.iter().any(|other| other.body.is_none())
        {
            "in an interface, all accessors have a default or none has"
        } else {
            continue;
        };
        db.error(Code::InvalidDeclaration, accessor.span, problem);
    }
}

fn check_static_assertion(db: &mut Database, call: &ast::Expr) {
    let ast::ExprKind::Call(_, args) = &call.kind else { return };
    let Some(condition) = args.first() else { return };
    let term = bodies::constant(db, condition, Some(Ty::BOOL), "the condition of `static_assert`");
    if db.types.as_int(term) == Some(0) {
        let message = match args.get(1).map(|message| &message.kind) {
            Some(&ast::ExprKind::String(text)) => {
                format!("static assertion failed: {}", db.text(text))
            }
            _ => "static assertion failed".into(),
        };
        db.error(Code::StaticAssertion, condition.span, message);
    }
}

/// The rules that need all bodies and conformances.
pub(super) fn check_uses(db: &mut Database, decl: DeclId) {
    let declaration = &db.decls[decl];
    if declaration.kind == Kind::Function
        && declaration.has(Keyword::Override)
        && !db.decls[decl].overrides
    {
        let owner = db.decls.owner(decl).map(|owner| db.self_type(owner));
        if !owner.is_some_and(|owner| names::is_broken(db, owner)) {
            reject(
                db,
                Code::InvalidModifier,
                decl,
                format!("`{}` overrides nothing", db.name(decl)),
            );
        }
    } else if declaration.kind == Kind::Variable(Storage::Constant)
        && let Some(input) = runtime_input(db, decl)
    {
        let ty = db.type_of(decl);
        // A constant may be another name for a resource.
        if !decls::stores(db, ty, &|db, ty| ty.is_resource(db)) {
            let message = format!(
                "the constant `{}` depends on `{}`, which is only known at run time",
                db.name(decl),
                db.name(input)
            );
            db.error(Code::NotConstant, db.decls[decl].span, message)
                .note("a `static` variable may depend on it");
        }
    }
}

fn runtime_input(db: &mut Database, root: DeclId) -> Option<DeclId> {
    let (mut seen, mut pending) = (Set::default(), vec![root]);
    while let Some(decl) = pending.pop() {
        let Some(body) = db.body(decl) else { continue };
        if body.runtime_input.is_some() {
            return body.runtime_input;
        }
        let is_own = |callee: &DeclId| {
            db.decls[*callee].module != ModuleId::LIBRARY
                && !matches!(db.decls[*callee].kind, Kind::Variable(_))
        };
        pending.extend(
            body.callees.iter().copied().filter(|callee| is_own(callee) && seen.insert(*callee)),
        );
    }
    None
}
