//! Initializer lists and default values.

use super::{constructors, convert, packs, places};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Name, limits};
use crate::front::check::bodies::BodyContext;
use crate::front::check::{
    Args, Bits, Database, DeclId, DeclRef, ExprId, ExprKind, FieldInfo, FieldRole, Kind, ModuleId,
    Ty, Type, Visibility, decls, names, types,
};

/// How many padded elements take as long as filling one struct or array does.
const AGGREGATE_COST: usize = 16;

/// The items of a list that are still to be placed.
struct Items<'a> {
    rest: &'a [ExprId],
    span: Span,
    /// Whether each item goes to one member, as with a constructor, or is spread over its parts.
    is_memberwise: bool,
}

/// A list that the user wrote, which may not leave out what has no default.
pub(super) fn initialize(cx: &mut BodyContext, ty: Ty, items: &[ExprId], span: Span) -> ExprId {
    let is_copy = matches!(items, &[only] if cx.ty(only) == ty);
    if !is_copy
        && cx.db.module() != ModuleId::LIBRARY
        && let Some(problem) = why_list_is_incomplete(cx.db, ty, items.len())
    {
        return cx.fail(Code::InvalidInitializer, span, problem);
    }
    list_as(cx, ty, items, span)
}

fn why_list_is_incomplete(db: &mut Database, ty: Ty, given: usize) -> Option<String> {
    let is_built_in = ty
        .as_kind(db, Kind::Struct)
        .is_some_and(|named| db.decls[named.decl].module == ModuleId::LIBRARY);
    if is_built_in || !has_parts(db, ty) {
        return if given == 0 && lacks_default(db, ty) {
            Some(format!("a `{}` has no default value", ty.show(db)))
        } else {
            None
        };
    }
    let named = ty.as_kind(db, Kind::Struct)?;
    if !names::members(db, ty, Name::INIT).is_empty() {
        return None;
    }
    let fields = db.fields(named.decl);
    if let Some(base) = decls::base_struct(db, named) {
        return if fields.len() > 1 && !names::members(db, base, Name::INIT).is_empty() {
            Some(format!(
                "a list cannot call the constructor of the base `{}`; give `{}` a constructor",
                base.show(db),
                ty.show(db)
            ))
        } else {
            None
        };
    }
    fields.iter().skip(given).find_map(|field| match field.role {
        FieldRole::Declared(decl)
            if !db.decls[decl].has_initializer()
                && db.decls[decl].visibility >= db.decls[named.decl].visibility
                && lacks_default(db, field.ty) =>
        {
            Some(format!(
                "the field `{}` needs a value, since a `{}` has no default",
                db.name(decl),
                field.ty.show(db)
            ))
        }
        _ => None,
    })
}

/// Whether a type has no default value. Resources have none, nor do structs whose constructors all
/// take arguments, nor from Slang 2026 on do interface values.
fn lacks_default(db: &mut Database, mut ty: Ty) -> bool {
    while let Type::Array(element, _) = db.types[ty] {
        ty = element;
    }
    let Type::Named(named) = db.types[ty] else { return false };
    if ty.is_interface(db) {
        return db.modules[db.module()].version >= 2026;
    }
    let constructors = db.index.declared(named.decl, Name::INIT).to_vec();
    if constructors.is_empty() || !has_parts(db, ty) {
        return db.types.is_closed(ty)
            && decls::stores(db, ty, &|db, ty| ty.is_resource(db))
            && db.decls[named.decl]
                .members
                .iter()
                .all(|&member| !db.decls[member].has_initializer());
    }
    constructors.into_iter().all(|constructor| {
        db.signature(constructor)
            .params
            .first()
            .is_some_and(|param| !param.has_default && !param.ty.is_pack(db))
    })
}

/// A list is a call of a constructor where there is one; otherwise its items fill the type's
/// members in order, as in C, and the rest get their defaults.
pub(super) fn list_as(cx: &mut BodyContext, ty: Ty, items: &[ExprId], span: Span) -> ExprId {
    if let &[only] = items
        && cx.ty(only) == ty
    {
        return only;
    }
    if ty.optional_of(cx.db).is_some()
        && let Some(value) = constructors::construct_builtin(cx, ty, items, span)
    {
        return value;
    }
    if let Some(value) = constructors::call_constructor(cx, ty, items, span) {
        return value;
    }
    let has_parts = has_parts(cx.db, ty);
    if items.is_empty() && !has_parts {
        return default_value(cx, ty, span);
    }
    if types::numeric(cx.db, ty).is_some()
        && has_parts
        && let Some(value) = constructors::construct_builtin(cx, ty, items, span)
    {
        return value;
    }
    let is_struct = ty.as_kind(cx.db, Kind::Struct).is_some();
    let fill = |cx: &mut BodyContext, is_memberwise| {
        let mut items = Items { rest: items, span, is_memberwise };
        let value = if has_parts { fill(cx, ty, &mut items) } else { take(cx, ty, &mut items) };
        match items.rest.first() {
            Some(&extra) if cx.ty(value) != Ty::ERROR && !names::is_broken(cx.db, ty) => {
                let message = format!("too many values for `{}`", ty.show(cx.db));
                cx.fail(Code::InvalidInitializer, cx.db.exprs[extra].span, message)
            }
            _ => value,
        }
    };
    if is_struct {
        let (_, errors) = cx.attempt(|cx| fill(cx, true));
        if errors.is_empty() {
            return fill(cx, true);
        }
    }
    fill(cx, false)
}

fn has_parts(db: &Database, ty: Ty) -> bool {
    match db.types[ty] {
        Type::Vector(..) | Type::Matrix(..) | Type::Array(..) | Type::Tuple(_) => true,
        _ => ty.as_kind(db, Kind::Struct).is_some() && ty.as_builtin(db).is_none(),
    }
}

/// The next item as a `ty`, or as many items as its parts need.
fn take(cx: &mut BodyContext, ty: Ty, items: &mut Items) -> ExprId {
    let Some((&item, rest)) = items.rest.split_first() else {
        return default_value(cx, ty, items.span);
    };
    if matches!(cx.db.types[ty], Type::Array(_, Ty::UNSIZED)) && cx.ty(item) == Ty::LIST {
        items.rest = rest;
        let message = format!(
            "a list cannot fill a part of the type `{}`, which has no length",
            ty.show(cx.db)
        );
        return cx.fail(Code::InvalidInitializer, cx.db.exprs[item].span, message);
    }
    let is_spread = !items.is_memberwise
        && has_parts(cx.db, ty)
        && cx.ty(item) != Ty::LIST
        && (matches!(cx.db.types[cx.ty(item)], Type::Scalar(_))
            || convert::price(cx, item, ty).is_none());
    if is_spread {
        let before = items.rest.len();
        let value = fill(cx, ty, items);
        if items.rest.len() < before {
            return value;
        }
    }
    items.rest = rest;
    convert::coerce(cx, item, ty)
}

fn fill(cx: &mut BodyContext, ty: Ty, items: &mut Items) -> ExprId {
    if cx.db.depth >= limits::DEPENDENCY_DEPTH || !may_fill(cx.db, AGGREGATE_COST) {
        return cx.error_value(items.span);
    }
    cx.db.depth += 1;
    let value = match (cx.db.types[ty], cx.db.types.elements_of(ty)) {
        (_, Some((element, len))) => fill_elements(cx, ty, element, len, items),
        (Type::Tuple(pack), _) => fill_tuple(cx, ty, pack, items),
        (Type::Named(named), _) => fill_struct(cx, named, ty, items),
        _ => cx.error_value(items.span),
    };
    cx.db.depth -= 1;
    value
}

fn may_fill(db: &mut Database, cost: usize) -> bool {
    db.filled += cost;
    db.types.overflowed |= db.filled > limits::FILLED_PARTS;
    db.filled <= limits::FILLED_PARTS
}

fn fill_elements(
    cx: &mut BodyContext,
    mut ty: Ty,
    element: Ty,
    len: Ty,
    items: &mut Items,
) -> ExprId {
    let span = items.span;
    if items.rest.is_empty() && len != Ty::UNSIZED {
        return default_value(cx, ty, span);
    }
    let limit = match cx.db.types[len] {
        Type::Int(len @ 0..=limits::LIST_LENGTH) => len as usize,
        Type::Unsized => usize::MAX,
        _ => {
            let message = format!(
                "a list cannot fill `{}`, whose length is generic, negative or too great",
                ty.show(cx.db)
            );
            return cx.fail(Code::InvalidInitializer, span, message);
        }
    };
    let mut parts = Vec::new();
    while parts.len() < limit && !items.rest.is_empty() {
        parts.push(take(cx, element, items));
    }
    if len == Ty::UNSIZED {
        let len = cx.db.types.int(parts.len() as i64);
        ty = cx.db.types.intern(Type::Array(element, len));
    } else if parts.len() < limit {
        if !may_fill(cx.db, limit - parts.len()) {
            return cx.error_value(span);
        }
        parts.resize(limit, default_value(cx, element, span));
    }
    cx.push(ExprKind::Construct(parts.into()), ty, span)
}

fn fill_tuple(cx: &mut BodyContext, ty: Ty, pack: Ty, items: &mut Items) -> ExprId {
    let Some(types) = pack.pack_elements(cx.db) else {
        let all = packs::pack_value(cx, std::mem::take(&mut items.rest), items.span);
        return match cx.db.types[cx.ty(all)] {
            Type::Pack(Args::EMPTY) => cx.push(ExprKind::Zero, ty, items.span),
            _ => {
                let all = convert::coerce(cx, all, pack);
                cx.push(ExprKind::Concat([all].into()), ty, items.span)
            }
        };
    };
    items.is_memberwise |= items.rest.len() == types.len();
    let parts = types.into_iter().map(|ty| take(cx, ty, items)).collect();
    cx.push(ExprKind::Construct(parts), ty, items.span)
}

/// A field that is assigned its default once the struct exists: a bit field, or one whose default
/// reads other fields.
struct LateField {
    field: DeclRef,
    /// The position and the type of what the struct stores for it.
    at: u32,
    stored: Ty,
    bits: Option<Bits>,
}

fn fill_struct(cx: &mut BodyContext, target: DeclRef, ty: Ty, items: &mut Items) -> ExprId {
    let span = items.span;
    let fields = cx.db.fields(target.decl);
    let declared = || {
        fields.iter().filter_map(|field| {
            if let FieldRole::Declared(decl) = field.role { Some(decl) } else { None }
        })
    };
    let least = declared().map(|decl| cx.db.decls[decl].visibility).min();
    let is_uniform = declared().all(|decl| Some(cx.db.decls[decl].visibility) == least)
        && least != Some(Visibility::Private);
    // As in slangc, the words that hold bit fields take items only if the others cannot take all.
    let is_word = |field: &&FieldInfo| matches!(field.role, FieldRole::BitFields(_));
    let fills_words = items.rest.len() > fields.len() - fields.iter().filter(is_word).count();
    let (mut parts, mut late) = (Vec::new(), Vec::new());
    for (field, at) in fields.iter().zip(0..) {
        let ty = types::subst(cx.db, field.ty, target.args);
        let decl = if let FieldRole::Declared(decl) = field.role { Some(decl) } else { None };
        // Where visibilities differ, only the fields that are as visible as the struct are given.
        let is_hidden = decl.is_some_and(|decl| {
            !is_uniform
                && cx.db.decls[decl].visibility
                    < cx.db.decls[target.decl].visibility.min(Visibility::Public)
                && (cx.db.decls[decl].visibility == Visibility::Private
                    || cx.db.modules[cx.db.decls[decl].module].default_visibility
                        != Visibility::Public)
        });
        parts.push(match decl {
            _ if matches!(field.role, FieldRole::Base) => take_base(cx, ty, items),

            _ if let FieldRole::BitFields(packed) = &field.role
                && (!fills_words || items.rest.is_empty()) =>
            {
                for &(decl, bits) in packed {
                    if cx.db.decls[decl].has_initializer() {
                        let field = DeclRef { decl, ..target };
                        late.push(LateField { field, at, stored: ty, bits: Some(bits) });
                    }
                }
                cx.push(ExprKind::Zero, ty, span)
            }
            _ if !items.rest.is_empty() && !is_hidden => take(cx, ty, items),
            Some(decl) if cx.db.decls[decl].has_initializer() && reads_this(cx.db, decl) => {
                late.push(LateField {
                    field: DeclRef { decl, ..target },
                    at,
                    stored: ty,
                    bits: None,
                });
                cx.push(ExprKind::Zero, ty, span)
            }
            Some(decl) if cx.db.decls[decl].has_initializer() => {
                cx.frame.callees.push(decl);
                cx.push(ExprKind::Initializer(DeclRef { decl, ..target }, None), ty, span)
            }
            _ => default_value(cx, ty, span),
        });
    }
    let whole = cx.push(ExprKind::Construct(parts.into()), ty, span);
    if late.is_empty() {
        return whole;
    }
    cx.with_temporary(whole, |cx, whole| {
        places::mark_written(cx.db, whole);
        late.into_iter().rfold(whole, |rest, LateField { field, at, stored, bits }| {
            let mut place = cx.push(ExprKind::Field(whole, at), stored, span);
            if let Some(bits) = bits {
                let seen = cx.db.type_of(field.decl);
                place = cx.push(ExprKind::BitField(place, bits), seen, span);
            }
            let this = if reads_this(cx.db, field.decl) { Some(whole) } else { None };
            let field_type = cx.ty(place);
            cx.frame.callees.push(field.decl);
            let value = cx.push(ExprKind::Initializer(field, this), field_type, span);
            let assign = cx.push(ExprKind::Assign(place, value), field_type, span);
            cx.push(ExprKind::Sequence(assign, rest), ty, span)
        })
    })
}

/// The fields of a base come first, as if they were the struct's own.
fn take_base(cx: &mut BodyContext, base: Ty, items: &mut Items) -> ExprId {
    match items.rest.first().map(|&item| cx.ty(item)) {
        Some(first) if first != base && first != Ty::LIST => fill(cx, base, items),
        _ => take(cx, base, items),
    }
}

/// Whether the default of a field mentions other fields.
fn reads_this(db: &mut Database, field: DeclId) -> bool {
    !db.decls[field].body.is_running() && db.body(field).is_some_and(|body| !body.params.is_empty())
}

/// A struct with the defaults of its fields, as its constructors start from.
pub fn field_defaults(cx: &mut BodyContext, ty: Ty, span: Span) -> ExprId {
    match ty.as_kind(cx.db, Kind::Struct) {
        Some(_) if has_parts(cx.db, ty) && has_defaults(cx.db, ty) => {
            fill(cx, ty, &mut Items { rest: &[], span, is_memberwise: true })
        }
        _ => cx.push(ExprKind::Zero, ty, span),
    }
}

/// Whether some part of the type starts as anything but zero.
fn has_defaults(db: &mut Database, ty: Ty) -> bool {
    decls::stores(db, ty, &|db, ty| {
        let Some(named) = ty.as_kind(db, Kind::Struct) else { return false };
        let mut members = db.decls[named.decl].members.iter().map(|&member| &db.decls[member]);
        ty.as_builtin(db).is_none()
            && members.any(|member| {
                member.kind == Kind::Constructor
                    || member.kind == Kind::Field && member.has_initializer()
            })
    })
}

/// What the constructor without arguments gives, if there is one.
pub fn default_constructed(cx: &mut BodyContext, ty: Ty, span: Span) -> Option<ExprId> {
    let has_own = ty.as_kind(cx.db, Kind::Struct).is_some() && ty.as_builtin(cx.db).is_none();
    if !has_own && (!ty.is_abstract(cx.db) || types::numeric(cx.db, ty).is_some())
        || names::members(cx.db, ty, Name::INIT).is_empty()
    {
        return None;
    }
    let (value, errors) = cx.attempt(|cx| constructors::call_constructor(cx, ty, &[], span));
    if errors.is_empty() { value } else { None }
}

pub fn default_value(cx: &mut BodyContext, ty: Ty, span: Span) -> ExprId {
    if let Some(value) = default_constructed(cx, ty, span) {
        return value;
    }
    let term = cx.db.types[ty];
    match term {
        Type::Array(element, _) if has_defaults(cx.db, element) => {
            let element = default_value(cx, element, span);
            cx.push(ExprKind::Splat(element), ty, span)
        }
        _ => field_defaults(cx, ty, span),
    }
}
