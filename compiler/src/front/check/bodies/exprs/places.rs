//! What can be written to.

use super::constructors;
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::{
    Builtin, Database, DeclId, ExprId, ExprKind, FieldRole, Frozen, Kind, Mode, Storage, Ty, Type,
};
use crate::front::syntax::ast::{AccessorKind, Keyword};
use crate::ir::BufferKind;

/// Why a place cannot be written to, as the end of the sentence "cannot assign to …".
pub(super) fn why_not_writable(cx: &mut BodyContext, place: ExprId) -> Option<String> {
    let reason = match cx.db.exprs[place].kind.clone() {
        ExprKind::Error => return None,
        ExprKind::Local(local) => {
            let name = cx.db.text(cx.db.locals[local].name);
            match cx.db.locals[local].frozen {
                _ if cx.frame.is_captured(local) => {
                    format!("`{name}`, of which the lambda has a read-only copy")
                }
                Some(Frozen::Const) => format!("the constant `{name}`"),
                Some(Frozen::Receiver) => {
                    "part of `this`, in a method that is not `[mutating]`".into()
                }
                None => return None,
            }
        }
        ExprKind::Global(global) => match cx.db.decls[global.decl].kind {
            Kind::Variable(Storage::Static | Storage::Groupshared) => return None,
            _ => format!(
                "`{}`, which the host supplies; a variable of the shader's own is `static`",
                cx.db.name(global.decl)
            ),
        },
        ExprKind::Contents(buffer) => match cx.ty(buffer).as_builtin(cx.db) {
            Some((Builtin::Buffer(kind), _)) if is_writable(kind) => return None,
            _ => format!("part of a `{}`, which is read-only", cx.ty(buffer).show(cx.db)),
        },
        ExprKind::Swizzle(_, lanes)
            if (1..lanes.len()).any(|at| lanes[..at].contains(&lanes[at])) =>
        {
            "a swizzle that names a component twice".into()
        }
        ExprKind::Field(whole, at) if let Some(field) = constant_field(cx, whole, at) => {
            format!("the read-only field `{}`", cx.db.name(field))
        }
        ExprKind::Field(whole, _)
        | ExprKind::BitField(whole, _)
        | ExprKind::Element(whole, _)
        | ExprKind::Swizzle(whole, _)
        | ExprKind::Each(whole)
        | ExprKind::Open(whole) => return why_not_writable(cx, whole),
        ExprKind::Convert(whole) if cx.frame.converted_places.contains(&place) => {
            return why_not_writable(cx, whole);
        }
        ExprKind::Accessed(target, args) => match writer(cx.db, target.decl) {
            Some(Mode::InOut) => return why_not_writable(cx, args[0]),
            Some(_) => return None,
            None if cx.db.decls[target.decl].name == Name::SUBSCRIPT => {
                format!(
                    "an element of `{}`, whose subscript has no setter",
                    cx.ty(args[0]).show(cx.db)
                )
            }
            None => format!("the property `{}`, which has no setter", cx.db.name(target.decl)),
        },
        ExprKind::Construct(parts) | ExprKind::Concat(parts) if cx.ty(place).is_pack(cx.db) => {
            return parts.iter().find_map(|&part| why_not_writable(cx, part));
        }
        ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Term(_) | ExprKind::Initializer(..) => {
            "a constant".into()
        }
        _ => "a temporary value".into(),
    };
    Some(reason)
}

/// The field, if it is `const` and this is no constructor of its struct.
fn constant_field(cx: &mut BodyContext, whole: ExprId, at: u32) -> Option<DeclId> {
    let ty = cx.ty(whole);
    let named = ty.as_kind(cx.db, Kind::Struct)?;
    if constructors::is_constructing(cx, ty) {
        return None;
    }
    let FieldRole::Declared(field) = cx.db.fields(named.decl).get(at as usize)?.role else {
        return None;
    };
    if cx.db.decls[field].has(Keyword::Const) || cx.db.decls[field].has(Keyword::Let) {
        Some(field)
    } else {
        None
    }
}

/// How the accessor that writes takes its receiver; `None` if there is no such accessor.
fn writer(db: &mut Database, accessed: DeclId) -> Option<Mode> {
    let writer = db
        .decls
        .accessor(accessed, AccessorKind::Set)
        .or(db.decls.accessor(accessed, AccessorKind::Ref))?;
    Some(db.signature(writer).receiver.map_or(Mode::In, |receiver| receiver.mode))
}

pub fn expect_writable(cx: &mut BodyContext, place: ExprId, action: &str, span: Span) {
    if let Some(reason) = why_not_writable(cx, place)
        && cx.ty(place) != Ty::ERROR
    {
        cx.db.error(Code::NotAssignable, span, format!("cannot {action} {reason}"));
    }
    mark_written(cx.db, place);
}

pub(super) fn mark_written(db: &mut Database, place: ExprId) {
    if let ExprKind::Local(local) = db.exprs[place].kind {
        // It may hold another type from now on.
        db.locals[local].slot = None;
    }
    mark_root(db, place);
}

fn mark_root(db: &mut Database, place: ExprId) {
    match db.exprs[place].kind.clone() {
        ExprKind::Local(local) => db.locals[local].is_written = true,
        ExprKind::Contents(_) => {}
        ExprKind::Accessed(target, _)
            if !matches!(writer(db, target.decl), Some(Mode::InOut | Mode::Ref)) => {}
        ExprKind::Construct(parts) | ExprKind::Concat(parts) => {
            for &part in parts.iter() {
                mark_written(db, part);
            }
        }
        kind => {
            if let Some(&whole) = kind.operands().first() {
                mark_root(db, whole);
            }
        }
    }
}

/// The arguments of a call that failed may have been `out`.
pub(super) fn assume_written(db: &mut Database, args: &[ExprId]) {
    for &arg in args.iter() {
        mark_root(db, arg);
    }
}

/// An interface value as the type that it holds. A variable keeps one such type for as long as
/// nothing assigns to it, so that `a.combine(a)` and `a.Element` make sense.
pub(super) fn open(cx: &mut BodyContext, value: ExprId) -> ExprId {
    let fresh = cx.db.fresh_label();
    cx.frame.has_opened_locals = true;
    let slot = match cx.db.exprs[value].kind {
        ExprKind::Local(local) if !cx.frame.is_captured(local) => {
            let slot = *cx.db.locals[local].slot.get_or_insert(fresh);
            cx.db.opened_variables.insert(slot, local);
            slot
        }
        _ => *cx.frame.slots.entry(value).or_insert(fresh),
    };
    let ty = cx.db.types.intern(Type::Opened(slot, cx.ty(value)));
    cx.push(ExprKind::Open(value), ty, cx.db.exprs[value].span)
}

fn is_writable(kind: BufferKind) -> bool {
    matches!(
        kind,
        BufferKind::Storage { .. }
            | BufferKind::Structured { writable: true }
            | BufferKind::ByteAddress { writable: true }
    )
}
