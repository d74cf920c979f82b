//! Mangles the path and the signature of a declaration of the standard library.
//!
//! The library changes between releases, so a link cannot go by a declaration's place in it. This
//! text is part of the format of binary modules, and no message shows it. Generic parameters stand
//! by their numbers, so that renaming one changes nothing.

use crate::front::check::{Constraint, Database, DeclId, DeclRef, Kind, Mode, Operation, Ty, Type};
use crate::front::serialize::{Digest, checksum};
use crate::front::syntax::ast::{AccessorKind, Keyword};

pub(super) fn signature_digest(db: &mut Database, decl: DeclId) -> Digest {
    Digest(checksum(mangled_signature(db, decl).as_bytes()))
}

/// Each scope from the outermost to the declaration itself, whose own name the link has.
pub(super) fn mangled_signature(db: &mut Database, decl: DeclId) -> String {
    let mut scopes: Vec<DeclId> = db.decls.ancestors(decl).collect();
    scopes.retain(|&scope| db.decls[scope].kind != Kind::Root);
    let mut text = String::new();
    for &scope in scopes.iter().rev() {
        if scope != decl {
            text += db.name(scope);
        }
        text += &mangled_scope(db, scope);
        if scope != decl {
            text.push('.');
        }
    }
    // Several extensions of one type differ only in the conformances that they declare.
    if db.decls[decl].kind == Kind::Extension {
        let bases: Vec<Ty> = db.bases(decl).iter().map(|&(base, _)| base).collect();
        text += &format!(":{}", mangled_list(db, &bases));
    }
    text
}

/// What tells a declaration from another of its name in its scope.
fn mangled_scope(db: &mut Database, scope: DeclId) -> String {
    let subject = match db.decls[scope].kind {
        Kind::Accessor(AccessorKind::Get) => return "get".into(),
        Kind::Accessor(AccessorKind::Set) => return "set".into(),
        Kind::Accessor(AccessorKind::Ref) => return "ref".into(),
        Kind::Variable(_) => return "var".into(),
        Kind::Extension => {
            let target = db.type_of(scope);
            mangled_type(db, target)
        }
        kind if kind.is_overloadable() => mangled_parameters(db, scope),
        _ => return String::new(),
    };
    let mut text = String::new();
    for &param in db.decls[scope].written_params() {
        text.push(if db.decls[param].is_value_param() { 'v' } else { 't' });
        if db.decls[param].is_pack() {
            text.push('*');
        }
    }
    text += &format!("({subject})");
    for constraint in db.constraints(scope).iter() {
        text += &match *constraint {
            Constraint::Conforms { subject, interface, optional } => {
                let relation = if optional { "?" } else { ":" };
                let (subject, interface) = (mangled_type(db, subject), mangled_type(db, interface));
                format!("{subject}{relation}{interface};")
            }
            Constraint::Equals(left, right) => {
                format!("{}={};", mangled_type(db, left), mangled_type(db, right))
            }
            Constraint::NonEmpty(pack) => format!("{}+;", mangled_type(db, pack)),
        };
    }
    if db.decls[scope].has(Keyword::Postfix) {
        text += "postfix";
    }
    text
}

fn mangled_parameters(db: &mut Database, function: DeclId) -> String {
    let signature = db.signature(function);
    let params = signature.params.iter().map(|param| {
        let mode = match param.mode {
            Mode::In => "",
            Mode::Out => "out ",
            Mode::InOut => "inout ",
            Mode::Ref => "ref ",
            Mode::ConstRef => "constref ",
        };
        format!("{mode}{}", mangled_type(db, param.ty))
    });
    params.collect::<Vec<_>>().join(",")
}

fn mangled_list(db: &Database, types: &[Ty]) -> String {
    types.iter().map(|&ty| mangled_type(db, ty)).collect::<Vec<_>>().join(",")
}

/// A constructor's name, and then its operands in angle brackets.
fn mangled_type(db: &Database, ty: Ty) -> String {
    let mut operands: Vec<String> =
        db.types.parts(ty).into_iter().map(|part| mangled_type(db, part)).collect();
    let constructor = match db.types[ty] {
        Type::Error | Type::None | Type::List | Type::Opened(..) | Type::Ordered(..) => {
            unreachable!("no signature of the library has such a type")
        }
        Type::Void => "void".into(),
        Type::Scalar(scalar) => scalar.name().into(),
        Type::Vector(..) => "vector".into(),
        Type::Matrix(..) => "matrix".into(),
        Type::Array(..) => "#array".into(),
        Type::Tuple(_) => "Tuple".into(),
        Type::Named(reference) | Type::Member(reference) | Type::Deferred(reference) => {
            mangled_path(db, reference)
        }
        Type::Function(..) => "#function".into(),
        Type::Both(..) => "&".into(),
        Type::Param(_, index) => format!("${index}"),
        Type::Like(..) => "#like".into(),
        Type::ScalarOf(_) => "#scalar".into(),
        Type::Pack(_) => "#pack".into(),
        Type::Expand(..) => "#expand".into(),
        Type::Each(_) => "#each".into(),
        Type::Pick(part, _) => part.name().into(),
        Type::Int(value) => value.to_string(),
        Type::Unsized => "#unsized".into(),
        Type::Sum(_) => "#sum".into(),
        Type::Product(coefficient, _) => format!("#times{coefficient}"),
        Type::Apply(operation, _) => mangled_operation(operation),
    };
    // The checker orders these by their handles, which differ between compilations.
    if let Type::Sum(_) | Type::Product(..) = db.types[ty] {
        operands.sort();
    }
    if operands.is_empty() {
        return constructor;
    }
    format!("{constructor}<{}>", operands.join(","))
}

fn mangled_path(db: &Database, reference: DeclRef) -> String {
    let scopes = db.decls.ancestors(reference.decl);
    let scopes = scopes.take_while(|&scope| db.decls[scope].kind != Kind::Root);
    let mut names: Vec<&str> = scopes.map(|scope| db.name(scope)).collect();
    names.reverse();
    names.join(".")
}

fn mangled_operation(operation: Operation) -> String {
    match operation {
        Operation::Unary(op, scalar) => format!("#{}{}", scalar.name(), op.symbol()),
        Operation::Binary(op, scalar) => format!("#{}{}", scalar.name(), op.symbol()),
        Operation::Convert(scalar) => format!("#{}", scalar.name()),
        Operation::Select => "#select".into(),
        Operation::SizeOf => "#sizeof".into(),
        Operation::AlignOf => "#alignof".into(),
        Operation::CountOf => "#countof".into(),
        Operation::SameType => "#same".into(),
        Operation::Conforms => "#conforms".into(),
    }
}
