//! Applies a generic declaration to the arguments that are written for it.

use super::{Args, numeric, order, resources, substitute};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Name, ShortList};
use crate::front::check::generics::{self, Obligation};
use crate::front::check::names::Found;
use crate::front::check::{
    Builtin, Database, DeclId, DeclRef, Kind, LibraryItem, ModuleId, Shape, Ty, Type, count, decls,
};

/// Refuses the vectors and matrices that no value can have. They are still types, which generic code
/// may match without making one.
pub fn check_inhabited(db: &mut Database, ty: Ty, span: Span) -> Ty {
    let is_bad_size = |size| db.types.as_int(size).is_some_and(|len| !(1..=4).contains(&len));
    let is_bad_element = |element: Ty| {
        !matches!(db.types[element], Type::Scalar(_) | Type::ScalarOf(_))
            && !element.is_abstract(db)
    };
    let problem = match db.types[ty] {
        Type::Vector(element, _) | Type::Matrix(element, ..) if is_bad_element(element) => {
            "its elements must be scalars"
        }
        Type::Vector(_, len) if is_bad_size(len) => "a vector has 1 to 4 components",
        Type::Matrix(_, rows, columns) if is_bad_size(rows) || is_bad_size(columns) => {
            "a matrix has 1 to 4 rows and columns"
        }
        _ => return ty,
    };
    db.error(Code::InvalidType, span, format!("no value can be a `{}`: {problem}", ty.show(db)));
    Ty::ERROR
}

/// Refuses arrays and buffers that cannot exist.
pub fn check_shape(db: &mut Database, ty: Ty, span: Span) -> Ty {
    let problem = match db.types[db.types.unordered(ty)] {
        Type::Array(Ty::VOID, _) => "an array cannot hold `void`",
        Type::Array(element, _) if element.lacks_length(db) => {
            "the elements of an array need a fixed length"
        }
        Type::Named(named)
            if matches!(db.decls[named.decl].builtin, Some(Builtin::Buffer(_)))
                && db.types[named.args].first() == Some(&Ty::VOID) =>
        {
            "a buffer cannot hold `void`"
        }
        Type::Array(_, len) if db.types.as_int(len).is_some_and(|len| len < 0) => {
            "the length of an array cannot be negative"
        }
        _ => return ty,
    };
    db.error(Code::InvalidType, span, format!("`{}` is not a type: {problem}", ty.show(db)));
    Ty::ERROR
}

/// Applies a generic type to the arguments that are written, and to defaults for the rest.
pub fn instantiate(db: &mut Database, found: Found, written: &[Ty], span: Span) -> Ty {
    let decl = found.decl;
    if written.contains(&Ty::ERROR) {
        return Ty::ERROR;
    }
    // A matrix of any order converts to any other, so a parameter for the order can be anything.
    let written = match (db.decls[decl].builtin, written) {
        (Some(Builtin::Matrix), &[_, _, _, order])
            if let Type::Param(param, _) = db.types[order] =>
        {
            db.decls[param].is_dropped_argument = true;
            &written[..3]
        }
        _ => written,
    };
    let Some(written) = resources::without_extra_arguments(db, decl, written, span) else {
        return Ty::ERROR;
    };
    if db.decls[decl].item == Some(LibraryItem::GeneralTexture)
        && let Some(named) = resources::named_texture(db, written, span)
    {
        return named;
    }
    let mut args = ShortList::new(&db.types[found.outer]);
    match assign_arguments(db, decl, written, true) {
        Ok(own) => args.extend(own),
        Err(problem) => {
            db.error(Code::GenericArguments, span, problem);
            return Ty::ERROR;
        }
    }
    let params = ShortList::new(db.decls[decl].written_params());
    for &param in &params[args.len() - db.types[found.outer].len()..] {
        let known = db.types.list(&args);
        match default_argument_of(db, param, known) {
            Some(default) => args.push(default),
            None if written.is_empty() && db.is_inside(decl) => {
                return db.declared_type(decl);
            }
            None => {
                let (name, param) = (db.name(decl), db.name(param));
                let message = format!("`{name}` needs a generic argument for `{param}`");
                db.error(Code::GenericArguments, span, message);
                return Ty::ERROR;
            }
        }
    }
    let target = DeclRef { decl, args: db.types.list(&args) };
    if db.module() != ModuleId::LIBRARY {
        db.obligations.push(Obligation::new(db, target, span));
    }
    let mut ty = type_of_reference(db, target);
    if order::predates_ordered_arguments(db) {
        ty = order::without_inner_orders(db, ty);
    }
    check_shape(db, ty, span)
}

/// The type that a type declaration stands for with these arguments.
pub fn type_of_reference(db: &mut Database, reference: DeclRef) -> Ty {
    match db.decls[reference.decl].kind {
        _ if decls::is_open(db, reference.decl) => db.types.intern(Type::Member(reference)),
        Kind::Alias | Kind::GlobalTypeParam => {
            let target = db.type_of(reference.decl);
            substitute::subst_ordered(db, target, reference.args)
        }
        Kind::AssociatedType => generics::associated(db, reference),
        _ => substitute::named(db, reference.decl, reference.args),
    }
}

/// The `functype` of a lambda.
pub fn lambda_type(db: &mut Database, lambda: Ty) -> Option<Ty> {
    let named = lambda.as_kind(db, Kind::Lambda)?;
    let signature = db.signature(db.index.declared(named.decl, Name::CALL_OPERATOR)[0]);
    let params: Vec<Ty> = signature.params.iter().map(|param| param.ty).collect();
    let own = Type::Function(db.types.list(&params), signature.result);
    let own = db.types.intern(own);
    Some(substitute::subst(db, own, named.args))
}

/// Matches written arguments with the first of a declaration's own parameters. Packs share
/// what the others leave; they may be empty only if no more is to be inferred.
fn assign_arguments(
    db: &mut Database,
    decl: DeclId,
    written: &[Ty],
    is_complete: bool,
) -> Result<ShortList<Ty>, String> {
    let params = ShortList::new(db.decls[decl].written_params());
    let mut flat = ShortList::Empty;
    for &argument in written {
        match argument.pack_elements(db) {
            Some(elements) => flat.extend(elements),
            None => flat.push(argument),
        }
    }
    let packs = params.iter().filter(|&&param| db.decls[param].is_pack()).count();
    let spare = flat.len().saturating_sub(params.len() - packs);
    if packs == 0 && spare > 0 {
        let expected = count(params.len(), "generic argument");
        return Err(format!("`{}` takes {expected}, not {}", db.name(decl), flat.len()));
    }
    if packs > 0 && spare % packs != 0 {
        return Err(format!("{spare} generic arguments cannot be shared by {packs} packs"));
    }
    let (mut assigned, mut rest) = (ShortList::Empty, &flat[..]);
    for param in params {
        let is_pack = db.decls[param].is_pack();
        if rest.is_empty() && !(is_pack && is_complete) {
            break;
        }
        let taken;
        (taken, rest) = rest.split_at(if is_pack { spare / packs } else { 1 });
        for &argument in taken {
            let wants_value = db.decls[param].is_value_param();
            let expected = if wants_value != argument.is_value_term(db) {
                if wants_value { "a constant" } else { "a type" }
            } else if argument.is_pack(db) && !is_pack {
                "one argument"
            } else {
                continue;
            };
            let (name, found) = (db.name(param), argument.show(db));
            return Err(format!("the generic parameter `{name}` takes {expected}, not `{found}`"));
        }
        assigned.push(if is_pack { substitute::pack_of(db, taken) } else { taken[0] });
    }
    Ok(assigned)
}

/// The default of a generic parameter, given the arguments before it.
pub fn default_argument_of(db: &mut Database, param: DeclId, known: Args) -> Option<Ty> {
    let default = db.constant_value(param)?;
    Some(substitute::subst_ordered(db, default, known))
}

/// Sets `given` to the generic arguments of the enclosing declarations, and those that are written.
pub fn given_arguments(
    db: &mut Database,
    found: Found,
    explicit: Option<&[Ty]>,
    given: &mut Vec<Ty>,
) -> Result<(), String> {
    given.clear();
    given.extend_from_slice(&db.types[found.outer]);
    if let Some(explicit) = explicit {
        let shaped = as_one_shape(db, found.decl, explicit);
        given.extend(assign_arguments(
            db,
            found.decl,
            if shaped.is_some() { shaped.as_slice() } else { explicit },
            false,
        )?);
    }
    Ok(())
}

/// Where our library has one function for all shapes, Slang's has `f<T, N>` and `f<T, R, C>`.
fn as_one_shape(db: &mut Database, function: DeclId, explicit: &[Ty]) -> Option<Ty> {
    let declaration = &db.decls[function];
    if declaration.module != ModuleId::LIBRARY
        || declaration.written_params().len() != 1
        || declaration.kind != Kind::Function
    {
        return None;
    }
    let (&element, sizes) = explicit.split_first()?;
    let term = match *sizes {
        _ if !sizes.iter().all(|&size| size.is_value_term(db))
            || numeric::numeric(db, element)?.shape != Shape::Scalar =>
        {
            return None;
        }
        [len] => Type::Vector(element, len),
        [rows, columns] => Type::Matrix(element, rows, columns),
        _ => return None,
    };
    Some(db.types.intern(term))
}
