//! `a.b` and `a[i]`.

use super::{
    Meaning, Object, Overloads, any_error, calls, convert, places, pointers, reference, written,
};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::{
    Builtin, Expr, ExprId, ExprKind, ModuleId, Numeric, Shape, Ty, Type, names, types,
};
use crate::front::syntax::ast::Ident;
use crate::ir::BufferKind;

/// A row, component or tuple element, and a matrix's column.
type Lane = (u32, u32);

pub(super) fn member(cx: &mut BodyContext, object: Meaning, name: Ident, span: Span) -> Meaning {
    let meaning = match object {
        Meaning::Namespace(namespace) => {
            let mut found = Vec::new();
            names::lookup_in_namespace(cx.db, namespace, name.name, &mut found);
            names::link(cx.db, &mut found);
            if found.is_empty() {
                names::report_unknown_in_namespace(cx.db, namespace, name);
                return Meaning::Value(cx.error_value(span));
            }
            reference::meaning_of(cx, found, Object::Type, name)
        }
        Meaning::Type(_) | Meaning::Generic(_) => {
            let ty = written::expect_type(cx.db, object, span);
            type_member(cx, ty, Object::Type, name)
        }
        other => {
            let value = cx.expect_value(other, span);
            value_member(cx, value, name)
        }
    };
    if let Meaning::Value(value) = meaning {
        cx.db.exprs[value].span = span;
    }
    meaning
}

fn type_member(cx: &mut BodyContext, ty: Ty, object: Object, name: Ident) -> Meaning {
    if name.name == Name::THIS_TYPE && !ty.is_interface(cx.db) {
        return Meaning::Type(ty);
    }
    let found = if ty == Ty::ERROR { Vec::new() } else { names::members(cx.db, ty, name.name) };
    if !found.is_empty() {
        return reference::meaning_of(cx, found, object, name);
    }
    if name.name == Name::TAG && types::is_enum(cx.db, ty) {
        return Meaning::Type(types::scalar_of(cx.db, ty));
    }
    match cx.db.types[ty] {
        Type::Named(named)
            if ty.is_interface(cx.db)
                && !cx.db.index.declared(named.decl, name.name).is_empty() =>
        {
            let (member, interface) = (cx.db.text(name.name), ty.show(cx.db));
            let message = format!(
                "`{member}` belongs to the types that conform to `{interface}`, not to the interface"
            );
            cx.db.error(Code::NeedsInstance, name.span, message);
        }
        _ => names::report_unknown_member(cx.db, ty, name),
    }
    Meaning::Value(cx.error_value(name.span))
}

fn value_member(cx: &mut BodyContext, value: ExprId, name: Ident) -> Meaning {
    if name.name == Name::CONTENTS && cx.db.module() == ModuleId::LIBRARY {
        return Meaning::Value(contents(cx, value));
    }
    let value = look_through(cx, value);
    let ty = cx.ty(value);
    if pointers::is_indirect(cx.db, ty) && names::members(cx.db, ty, name.name).is_empty() {
        let pointee = pointers::dereference(cx, value, cx.db.exprs[value].span);
        return value_member(cx, pointee, name);
    }
    match swizzle(cx, value, name) {
        Some(Ok(swizzle)) => Meaning::Value(swizzle),
        Some(Err(problem)) if names::members(cx.db, ty, name.name).is_empty() => {
            Meaning::Value(cx.fail(Code::UnknownMember, name.span, problem))
        }
        _ => type_member(cx, ty, Object::Value(value), name),
    }
}

/// What a buffer holds, as a place.
pub(super) fn contents(cx: &mut BodyContext, buffer: ExprId) -> ExprId {
    let ty = match cx.ty(buffer).as_builtin(cx.db) {
        Some((Builtin::Buffer(BufferKind::Structured { .. }), element)) => {
            cx.db.types.intern(Type::Array(element, Ty::UNSIZED))
        }
        Some((Builtin::Buffer(BufferKind::ByteAddress { .. }), _)) => {
            cx.db.types.intern(Type::Array(Ty::UINT, Ty::UNSIZED))
        }
        Some((Builtin::Buffer(_), contents)) => contents,
        _ => Ty::ERROR,
    };
    cx.push(ExprKind::Contents(buffer), ty, cx.db.exprs[buffer].span)
}

/// A constant buffer or parameter block stands for what it holds.
pub(super) fn dereference(cx: &mut BodyContext, mut value: ExprId) -> ExprId {
    while cx.ty(value).transparent_contents(cx.db).is_some() {
        value = contents(cx, value);
    }
    value
}

/// The value whose members are meant: inside buffers, and inside an interface value.
pub(super) fn look_through(cx: &mut BodyContext, value: ExprId) -> ExprId {
    let value = dereference(cx, value);
    if cx.ty(value).is_interface(cx.db) { places::open(cx, value) } else { value }
}

/// Checks a swizzle. The result is `None` if the name is not shaped like a swizzle of this type.
fn swizzle(cx: &mut BodyContext, value: ExprId, name: Ident) -> Option<Result<ExprId, String>> {
    let (ty, span) = (cx.ty(value), name.span);
    if let Type::Tuple(pack) = cx.db.types[ty] {
        return tuple_swizzle(cx, value, pack, name);
    }
    let Numeric { shape, element, .. } = types::numeric(cx.db, ty)?;
    let text = cx.db.text(name.name);
    let size = |size| cx.db.types.as_int(size).unwrap_or(4) as u32;
    let (lanes, (rows, columns)) = match shape {
        Shape::Scalar => (vector_lanes(text)?, (1, 1)),
        Shape::Vector(len) => (vector_lanes(text)?, (size(len), 1)),
        Shape::Matrix(rows, columns) => (matrix_lanes(text)?, (size(rows), size(columns))),
        Shape::Like(_) => return None,
    };
    if lanes.len() > 4 {
        return Some(Err(format!(
            "a swizzle has at most 4 components, and `{text}` has {}",
            lanes.len()
        )));
    }
    if lanes.iter().any(|&(row, column)| row >= rows || column >= columns) {
        return Some(Err(format!(
            "`{text}` names a component that `{}` does not have",
            ty.show(cx.db)
        )));
    }
    let result = if lanes.len() == 1 { element } else { cx.db.types.vector(element, lanes.len()) };
    Some(Ok(match (shape, &lanes[..]) {
        (Shape::Scalar, [_]) => value,
        (Shape::Scalar, _) => cx.push(ExprKind::Splat(value), result, span),
        (Shape::Matrix(..), &[(row, column)]) => {
            let row = part(cx, value, row, span);
            part(cx, row, column, span)
        }
        (_, &[(lane, _)]) => part(cx, value, lane, span),
        _ => cx.push(ExprKind::Swizzle(value, lanes.into()), result, span),
    }))
}

fn tuple_swizzle(
    cx: &mut BodyContext,
    value: ExprId,
    pack: Ty,
    name: Ident,
) -> Option<Result<ExprId, String>> {
    let numbers = cx.db.text(name.name).strip_prefix('_')?.split('_');
    let lanes: Vec<Lane> =
        numbers.map(|number| Some((number.parse().ok()?, 0))).collect::<Option<_>>()?;
    let mut known = if let Type::Pack(all) = cx.db.types[pack] {
        cx.db.types[all].to_vec()
    } else {
        Vec::new()
    };
    known.truncate(known.iter().position(|&element| element.is_pack(cx.db)).unwrap_or(known.len()));
    let Some(types) = lanes
        .iter()
        .map(|&(lane, _)| known.get(lane as usize).copied())
        .collect::<Option<Vec<_>>>()
    else {
        return Some(Err(format!(
            "`{}` has no element `{}`",
            cx.ty(value).show(cx.db),
            cx.db.text(name.name)
        )));
    };
    Some(Ok(match lanes[..] {
        [(lane, _)] => cx.push(ExprKind::Field(value, lane), types[0], name.span),
        _ => {
            let pack = types::pack_of(cx.db, &types);
            let ty = cx.db.types.intern(Type::Tuple(pack));
            cx.push(ExprKind::Swizzle(value, lanes.into()), ty, name.span)
        }
    }))
}

/// An element at an index that is known to be in range.
pub fn part(cx: &mut BodyContext, whole: ExprId, at: u32, span: Span) -> ExprId {
    let element = cx.db.types.elements_of(cx.ty(whole)).map_or(Ty::ERROR, |(element, _)| element);
    let index = cx.push(ExprKind::Int(at.into()), Ty::INT, span);
    cx.push(ExprKind::Element(whole, index), element, span)
}

pub fn index(cx: &mut BodyContext, object: ExprId, indices: &[ExprId], span: Span) -> ExprId {
    if any_error(cx.db, &[object]) || any_error(cx.db, indices) {
        return cx.error_value(span);
    }
    let object = look_through(cx, object);
    let ty = cx.ty(object);
    let array = match ty.as_builtin(cx.db) {
        Some((Builtin::Buffer(BufferKind::Structured { .. }), _)) => contents(cx, object),
        _ => object,
    };
    let elements = cx.db.types.elements_of(cx.ty(array));
    if let (Some((element, len)), &[index]) = (elements, indices)
        && let Some(index) = as_index(cx, index)
    {
        let index = checked_index(cx, index, len, ty);
        return cx.push(ExprKind::Element(array, index), element, span);
    }
    let candidates = names::members(cx.db, ty, Name::SUBSCRIPT);
    if !candidates.is_empty() {
        let name = Ident { name: Name::SUBSCRIPT, span };
        let overloads =
            Overloads { name, candidates, object: Object::Value(object), explicit: None };
        return calls::call(cx, Meaning::Functions(overloads), indices, span);
    }
    if pointers::is_indirect(cx.db, ty) {
        let pointee = pointers::dereference(cx, object, span);
        return index(cx, pointee, indices, span);
    }
    let message = match elements {
        _ if names::is_broken(cx.db, ty) => return cx.error_value(span),
        Some(_) => format!(
            "`{}` takes one integer as its index, not `{}`",
            ty.show(cx.db),
            types::show_arguments(cx.db, indices)
        ),
        None => format!("a value of type `{}` cannot be indexed", ty.show(cx.db)),
    };
    cx.fail(Code::InvalidOperands, span, message)
}

fn as_index(cx: &mut BodyContext, index: ExprId) -> Option<ExprId> {
    let (ty, span) = (cx.ty(index), cx.db.exprs[index].span);
    match types::integer_scalar(cx.db, ty) {
        Some(scalar) if scalar.is_integer() => {
            Some(convert::convert_element(cx, index, Ty::scalar(scalar), span))
        }
        _ if types::numeric(cx.db, ty).is_some_and(|numeric| numeric.shape == Shape::Scalar)
            && ty.is_abstract(cx.db) =>
        {
            Some(convert::convert_element(cx, index, Ty::INT, span))
        }
        _ => convert::price(cx, index, Ty::INT).map(|_| convert::coerce(cx, index, Ty::INT)),
    }
}

/// Gives the index, after reporting it if it is a constant out of range.
fn checked_index(cx: &mut BodyContext, index: ExprId, len: Ty, ty: Ty) -> ExprId {
    let Expr { kind: ExprKind::Int(at), span, .. } = cx.db.exprs[index] else { return index };
    // A negative length is reported where the type is made.
    if cx.db.types.as_int(len).is_none_or(|len| len < 0 || (0..len).contains(&at)) {
        return index;
    }
    let message = format!("the index {at} is out of range for `{}`", ty.show(cx.db));
    let refusal = calls::refuse_if_reached(cx, Code::IndexOutOfRange, span, &message);
    let first = cx.push(ExprKind::Int(0), Ty::INT, span);
    cx.push(ExprKind::Sequence(refusal, first), Ty::INT, span)
}

fn vector_lanes(text: &str) -> Option<Vec<Lane>> {
    let mut lanes = Vec::new();
    for letter in text.bytes() {
        lanes.push(match letter {
            b'x' | b'r' => (0, 0),
            b'y' | b'g' => (1, 0),
            b'z' | b'b' => (2, 0),
            b'w' | b'a' => (3, 0),
            _ => return None,
        });
    }
    Some(lanes)
}

/// `_m01_m10` counts from 0 and `_12_21` from 1.
fn matrix_lanes(text: &str) -> Option<Vec<Lane>> {
    let is_zero_based = text.starts_with("_m");
    let lane = |part: &str| {
        let (digits, first) =
            if is_zero_based { (part.strip_prefix('m')?, b'0') } else { (part, b'1') };
        match *digits.as_bytes() {
            [row @ b'0'..=b'9', column @ b'0'..=b'9'] => {
                Some((row.wrapping_sub(first).into(), column.wrapping_sub(first).into()))
            }
            _ => None,
        }
    };
    text.strip_prefix('_')?.split('_').map(lane).collect()
}
