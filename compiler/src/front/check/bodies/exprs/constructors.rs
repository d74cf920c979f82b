//! `T(…)` and `(T) x`.

use super::{
    Meaning, Object, Overloads, access, any_error, calls, convert, failed_call, lists, overload,
    pointers, written,
};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::names::{self, Found};
use crate::front::check::{
    Database, DeclRef, ExprId, ExprKind, FieldRole, Kind, Numeric, Shape, Ty, Type, generics, types,
};
use crate::front::syntax::ast::Ident;

pub(super) fn cast(cx: &mut BodyContext, ty: Ty, operand: ExprId, span: Span) -> ExprId {
    // HLSL's way to clear a struct or an array.
    let is_aggregate = ty.as_kind(cx.db, Kind::Struct).is_some() && ty.as_builtin(cx.db).is_none()
        || matches!(cx.db.types[ty], Type::Array(..));
    if is_aggregate && matches!(cx.db.exprs[operand].kind, ExprKind::Int(0)) {
        return lists::initialize(cx, ty, &[], span);
    }
    construct(cx, ty, &[operand], span)
}

pub fn construct(cx: &mut BodyContext, ty: Ty, args: &[ExprId], span: Span) -> ExprId {
    if ty == Ty::ERROR || any_error(cx.db, args) {
        return cx.error_value(span);
    }
    let ty = types::canonical(cx.db, ty);
    if types::check_inhabited(cx.db, ty, span) == Ty::ERROR {
        return cx.error_value(span);
    }
    if let Some(value) = construct_builtin(cx, ty, args, span) {
        return value;
    }
    if let Some(value) = call_constructor(cx, ty, args, span) {
        return value;
    }
    let is_aggregate = ty.as_kind(cx.db, Kind::Struct).is_some()
        || matches!(cx.db.types[ty], Type::Array(..) | Type::Tuple(_));
    match args {
        _ if is_aggregate => lists::list_as(cx, ty, args, span),
        [] if !ty.is_interface(cx.db) => cx.push(ExprKind::Zero, ty, span),
        _ if names::is_broken(cx.db, ty) => cx.error_value(span),
        _ if is_partial_matrix(cx, ty, args) => {
            let (shown, given) = (ty.show(cx.db), types::show_arguments(cx.db, args));
            let message = format!("`{given}` has too few components for a `{shown}`");
            let refusal = calls::refuse_if_reached(cx, Code::NoMatchingCall, span, &message);
            let filler = cx.push(ExprKind::Zero, ty, span);
            cx.push(ExprKind::Sequence(refusal, filler), ty, span)
        }
        &[arg] => {
            let message =
                format!("cannot convert `{}` to `{}`", cx.ty(arg).show(cx.db), ty.show(cx.db));
            cx.fail(Code::TypeMismatch, span, message)
        }
        _ => {
            let message = format!(
                "cannot make a `{}` from `{}`",
                ty.show(cx.db),
                types::show_arguments(cx.db, args)
            );
            cx.fail(Code::NoMatchingCall, span, message)
        }
    }
}

/// Whether these are the first rows of a matrix, in a form whose rest slangc fills in silence.
fn is_partial_matrix(cx: &mut BodyContext, ty: Ty, args: &[ExprId]) -> bool {
    let Some(Numeric { shape: Shape::Matrix(_, columns), .. }) = types::numeric(cx.db, ty) else {
        return false;
    };
    let shape_of = |&arg: &ExprId| Some(types::numeric(cx.db, cx.ty(arg))?.shape);
    let shapes = Vec::from_iter(args.iter().map(shape_of));
    match shapes[..] {
        [Some(Shape::Vector(len))] | [Some(Shape::Matrix(_, len)), Some(Shape::Scalar)] => {
            len == columns
        }
        _ => false,
    }
}

/// The conversions and constructors that no declaration describes.
pub(super) fn construct_builtin(
    cx: &mut BodyContext,
    ty: Ty,
    args: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let numeric = types::numeric(cx.db, ty);
    let &[arg] = args else {
        return match args {
            [] => numeric.map(|_| cx.push(ExprKind::Zero, ty, span)),
            _ => assemble(cx, numeric?, ty, args, span),
        };
    };
    let has_constructors =
        ty.as_kind(cx.db, Kind::Struct).is_some() && ty.as_builtin(cx.db).is_none();
    if ty == Ty::VOID {
        let nothing = cx.push(ExprKind::Zero, ty, span);
        return Some(cx.push(ExprKind::Sequence(arg, nothing), ty, span));
    }
    if matches!(cx.db.types[ty], Type::Scalar(scalar) if scalar.is_integer())
        && let Some(address) = pointers::address_bits(cx, arg)
    {
        return Some(convert::convert_element(cx, address, ty, span));
    }
    let arg = pointers::handle_bits(cx, arg, ty).unwrap_or(arg);
    if let (Some(to), Some(value)) = (numeric, as_number(cx, arg))
        && let Some(converted) = cast_numeric(cx, value, to, ty, span)
    {
        return Some(converted);
    }
    if ty.as_kind(cx.db, Kind::Enum).is_some() {
        let value = as_number(cx, arg)?;
        let is_scalar = types::numeric(cx.db, cx.ty(value))?.shape == Shape::Scalar;
        if !is_scalar {
            return None;
        }
        return Some(convert::convert_element(cx, value, ty, span));
    }
    match cx.db.exprs[arg].kind {
        _ if has_constructors => {
            convert::upcast(cx, arg, ty).or_else(|| pointers::described_resource(cx, arg, ty))
        }
        ExprKind::List(_) if numeric.is_none() && ty.is_abstract(cx.db) => None,
        _ => Some(convert::try_convert(cx, arg, ty)?.value),
    }
}

/// A scalar, vector or matrix; an enum as its integer.
pub(super) fn as_number(cx: &mut BodyContext, value: ExprId) -> Option<ExprId> {
    let value = access::dereference(cx, value);
    let ty = cx.ty(value);
    if types::numeric(cx.db, ty).is_some() {
        return Some(value);
    }
    let scalar = types::integer_scalar(cx.db, ty)?;
    Some(convert::convert_element(cx, value, Ty::scalar(scalar), cx.db.exprs[value].span))
}

fn cast_numeric(
    cx: &mut BodyContext,
    value: ExprId,
    to: Numeric,
    ty: Ty,
    span: Span,
) -> Option<ExprId> {
    let from = types::numeric(cx.db, cx.ty(value))?;
    let is_single =
        |len| cx.db.types.is_one(len) && matches!(to.shape, Shape::Scalar | Shape::Vector(_));
    match (from.shape, to.shape) {
        (a, b) if a == b || a == Shape::Scalar => {
            Some(convert::convert_numeric(cx, value, to, span))
        }
        (Shape::Vector(len), _) if is_single(len) => {
            Some(convert::convert_numeric(cx, value, to, span))
        }
        (Shape::Matrix(..), Shape::Matrix(..)) => {
            let (rows, columns) = extent(cx.db, to)?;
            let (had_rows, had_columns) = extent(cx.db, from)?;
            if rows > had_rows || columns > had_columns {
                return None;
            }
            Some(cx.with_temporary(value, |cx, matrix| {
                let all = components(cx, matrix, had_rows, had_columns, span);
                let kept = all.chunks(had_columns).take(rows).flat_map(|row| &row[..columns]);
                compose(cx, to, ty, &kept.copied().collect::<Vec<_>>(), span)
            }))
        }
        (Shape::Vector(_), Shape::Matrix(..)) | (Shape::Matrix(..), Shape::Vector(_)) => {
            assemble(cx, to, ty, &[value], span)
        }
        _ => None,
    }
}

/// The numbers of rows and columns. A vector is one row.
fn extent(db: &Database, numeric: Numeric) -> Option<(usize, usize)> {
    // A generic argument can give any size, which only specialization refuses.
    let size = |size| db.types.as_int(size).filter(|len| (1..=4).contains(len));
    let size = |term| size(term).map(|len| len as usize);
    match numeric.shape {
        Shape::Scalar => Some((1, 1)),
        Shape::Vector(len) => Some((1, size(len)?)),
        Shape::Matrix(rows, columns) => Some((size(rows)?, size(columns)?)),
        Shape::Like(_) => None,
    }
}

/// An argument of the constructor of a vector or a matrix.
struct Part {
    value: ExprId,
    numeric: Numeric,
    rows: usize,
    columns: usize,
}

/// A vector or matrix from parts whose components add up.
fn assemble(
    cx: &mut BodyContext,
    to: Numeric,
    ty: Ty,
    args: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let (rows, columns) = extent(cx.db, to)?;
    if let (Shape::Matrix(..), true) = (to.shape, args.len() == rows && rows > 1) {
        let row = cx.db.types.elements_of(ty)?.0;
        let made =
            args.iter().map(|&arg| construct_builtin(cx, row, &[arg], span)).collect::<Option<_>>();
        if let Some(made) = made {
            return Some(cx.push(ExprKind::Construct(made), ty, span));
        }
    }
    let mut parts = Vec::new();
    for &arg in args {
        // The elements of a generic vector need not be known to be numbers.
        let (value, numeric) = if cx.ty(arg) == to.element {
            (arg, Numeric { shape: Shape::Scalar, ..to })
        } else {
            let value = as_number(cx, arg)?;
            (value, types::numeric(cx.db, cx.ty(value))?)
        };
        let (rows, columns) = extent(cx.db, numeric)?;
        parts.push(Part { value, numeric, rows, columns });
    }
    if matches!(to.shape, Shape::Vector(_)) && columns == 4 {
        widen_lone_scalar(cx, &mut parts, span);
    }
    if parts.iter().map(|part| part.rows * part.columns).sum::<usize>() != rows * columns {
        return None;
    }
    let is_simple = |part: &Part| {
        part.numeric.shape == Shape::Scalar
            || matches!(part.numeric.shape, Shape::Vector(_)) && part.columns > 1
    };
    if matches!(to.shape, Shape::Vector(_)) && parts.iter().all(is_simple) {
        let convert = |&Part { value, numeric, .. }: &Part| {
            convert::convert_numeric(
                cx,
                value,
                Numeric { shape: numeric.shape, ..to },
                cx.db.exprs[value].span,
            )
        };
        let parts = parts.iter().map(convert).collect();
        return Some(cx.push(ExprKind::Construct(parts), ty, span));
    }
    let (mut scalars, mut held) = (Vec::new(), Vec::new());
    let is_flat = parts.iter().all(|part| part.numeric.shape == Shape::Scalar);
    for Part { mut value, rows, columns, .. } in parts {
        if !is_flat {
            let local = cx.new_local(Name::EMPTY, span, cx.ty(value), None);
            held.push((local, value));
            value = cx.local_value(local, span);
        }
        scalars.extend(components(cx, value, rows, columns, span));
    }
    let whole = compose(cx, to, ty, &scalars, span);
    Some(
        held.into_iter().rfold(whole, |body, (local, value)| {
            cx.push(ExprKind::Let(local, value, body), ty, span)
        }),
    )
}

/// As in slangc, `float4(aFloat2, s)` takes the scalar for both of the components that are left.
fn widen_lone_scalar(cx: &mut BodyContext, parts: &mut [Part], span: Span) {
    let [first, second] = parts else { return };
    let (scalar, pair) =
        if first.numeric.shape == Shape::Scalar { (first, second) } else { (second, first) };
    if scalar.numeric.shape != Shape::Scalar
        || !matches!(pair.numeric.shape, Shape::Vector(_))
        || pair.columns != 2
    {
        return;
    }
    let message = "this gives three of four components, so the scalar is used twice";
    cx.db.warn(Code::Deprecated, span, message);
    (scalar.numeric.shape, scalar.columns) = (pair.numeric.shape, 2);
    let ty = cx.db.types.vector(scalar.numeric.element, 2);
    scalar.value = cx.push(ExprKind::Splat(scalar.value), ty, span);
}

/// The scalars of a value, row by row. `value` must be cheap to mention many times.
fn components(
    cx: &mut BodyContext,
    value: ExprId,
    rows: usize,
    columns: usize,
    span: Span,
) -> Vec<ExprId> {
    let mut all = Vec::new();
    for row in 0..rows as u32 {
        let vector = match cx.db.types[cx.ty(value)] {
            Type::Matrix(..) => access::part(cx, value, row, span),
            Type::Vector(..) => value,
            _ => return vec![value],
        };
        all.extend((0..columns as u32).map(|column| access::part(cx, vector, column, span)));
    }
    all
}

fn compose(cx: &mut BodyContext, to: Numeric, ty: Ty, scalars: &[ExprId], span: Span) -> ExprId {
    let mut parts: Vec<_> = scalars
        .iter()
        .map(|&scalar| convert::convert_element(cx, scalar, to.element, span))
        .collect();
    if let (Shape::Matrix(..), Some((row, _)), Some((_, columns))) =
        (to.shape, cx.db.types.elements_of(ty), extent(cx.db, to))
    {
        parts = parts
            .chunks(columns)
            .map(|components| cx.push(ExprKind::Construct(components.into()), row, span))
            .collect();
    }
    cx.push(ExprKind::Construct(parts.into()), ty, span)
}

fn constructors(db: &mut Database, ty: Ty, span: Span) -> Overloads {
    let candidates = names::members(db, ty, Name::INIT);
    Overloads {
        name: Ident { name: Name::INIT, span },
        candidates,
        object: Object::Type,
        explicit: None,
    }
}

/// Calls a declared constructor. The result is `None` if none applies, but the type can still be
/// made member by member.
pub(super) fn call_constructor(
    cx: &mut BodyContext,
    ty: Ty,
    args: &[ExprId],
    span: Span,
) -> Option<ExprId> {
    let mut overloads = constructors(cx.db, ty, span);
    if overloads.candidates.iter().any(|found| cx.db.decls[found.decl].kind == Kind::Error) {
        return Some(cx.error_value(span));
    }
    // `this = {}` in a constructor clears `this`.
    if args.is_empty() {
        overloads.candidates.retain(|found| !cx.db.is_inside(found.decl));
    }
    if overloads.candidates.is_empty() {
        return None;
    }
    let failure = match overload::resolve(cx, &overloads, args) {
        Ok(chosen) => return Some(calls::finish_call(cx, chosen, Object::Type, span)),
        Err(failure) => failure,
    };
    let is_own = |cx: &BodyContext, found: &Found| {
        cx.db.decls[cx.db.decls[found.decl].parent].kind != Kind::Extension
    };
    let is_only_way = overloads.candidates.iter().any(|found| is_own(cx, found));
    let is_cleared = args.is_empty()
        && (ty.is_abstract(cx.db) || ty.as_builtin(cx.db).is_some() || is_constructing(cx, ty));
    if is_only_way && !is_cleared || matches!(failure, super::overload::Failure::Ambiguous(..)) {
        failed_call::report_failed_call(cx, &overloads, args, failure, span);
        return Some(cx.error_value(span));
    }
    None
}

pub(super) fn is_constructing(cx: &BodyContext, ty: Ty) -> bool {
    cx.frame.constructed.is_some_and(|this| cx.db.locals[this].ty == ty)
}

/// `Pair(1, 2.0)`, where the arguments tell the generic arguments.
pub(super) fn construct_generic(
    cx: &mut BodyContext,
    found: Found,
    args: &[ExprId],
    span: Span,
) -> ExprId {
    let decl = found.decl;
    let given = cx.db.types[found.outer].to_vec();
    let actual: Vec<Ty> = args.iter().map(|&arg| types::ordered_type_of(cx.db, arg)).collect();
    let mut inferred = None;
    if cx.db.decls[decl].kind == Kind::Struct && !args.is_empty() {
        let constructors = cx.db.index.declared(decl, Name::INIT).to_vec();
        let mut shapes: Vec<Vec<Ty>> = Vec::new();
        for &constructor in &constructors {
            shapes.push(cx.db.signature(constructor).params.iter().map(|param| param.ty).collect());
        }
        if constructors.is_empty() {
            let fields = cx.db.fields(decl);
            shapes.push(
                fields
                    .iter()
                    .filter(|field| !matches!(field.role, FieldRole::Base))
                    .map(|field| field.ty)
                    .collect(),
            );
        }
        inferred = shapes.into_iter().filter(|patterns| patterns.len() == args.len()).find_map(
            |patterns| {
                let pairs: Vec<_> = patterns.into_iter().zip(actual.iter().copied()).collect();
                generics::infer(cx.db, decl, &given, &pairs).ok()
            },
        );
    }
    let ty = match inferred {
        Some(args) => types::type_of_reference(cx.db, DeclRef { decl, args }),
        None => written::expect_type(cx.db, Meaning::Generic(found), span),
    };
    construct(cx, ty, args, span)
}
