//! Tuples, and the `expand` and `each` of variadic generics.

use super::{Meaning, type_tests, written};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::bodies::BodyContext;
use crate::front::check::{Constraint, Database, ExprId, ExprKind, Ty, Type, generics, types};
use crate::front::syntax::ast;
use crate::ir::PackPart;

/// The `expand` whose pattern is being checked. Over a pack of known length, the pattern is checked
/// once for each element.
#[derive(Clone, Copy, Default)]
pub struct Expansion {
    over: Option<Ty>,
    index: usize,
}

/// The values of arguments, with packs of known length spread out.
pub(super) fn arguments(cx: &mut BodyContext, all: &[ast::Expr]) -> Vec<ExprId> {
    let values: Vec<ExprId> = all.iter().map(|syntax| cx.value(syntax)).collect();
    if values.iter().any(|&value| cx.ty(value).is_pack(cx.db)) {
        flatten_packs(cx, &values)
    } else {
        values
    }
}

pub fn flatten_packs(cx: &mut BodyContext, values: &[ExprId]) -> Vec<ExprId> {
    let mut flat = Vec::new();
    for &value in values {
        match (cx.ty(value).pack_elements(cx.db), &cx.db.exprs[value].kind) {
            (Some(_), ExprKind::Construct(parts)) => flat.extend_from_slice(parts),
            (Some(types), _) => {
                let span = cx.db.exprs[value].span;
                flat.extend(
                    types
                        .into_iter()
                        .zip(0..)
                        .map(|(ty, at)| cx.push(ExprKind::Field(value, at), ty, span)),
                );
            }
            _ => flat.push(value),
        }
    }
    flat
}

/// One pack of values, some of which may be packs.
pub(super) fn pack_value(cx: &mut BodyContext, values: &[ExprId], span: Span) -> ExprId {
    let types: Vec<Ty> = values.iter().map(|&value| cx.ty(value)).collect();
    let ty = types::pack_of(cx.db, &types);
    match values {
        &[only] if types[0].is_pack(cx.db) => only,
        _ if !types.iter().any(|&element| element.is_pack(cx.db)) => {
            cx.push(ExprKind::Construct(values.into()), ty, span)
        }
        _ => {
            let packs = values.iter().map(|&value| pack_value(cx, &[value], span)).collect();
            cx.push(ExprKind::Concat(packs), ty, span)
        }
    }
}

pub(super) fn tuple(cx: &mut BodyContext, items: &[ExprId], span: Span) -> ExprId {
    if let Some(&untyped) =
        items.iter().find(|&&item| matches!(cx.ty(item), Ty::LIST | Ty::NONE | Ty::VOID))
    {
        return cx.fail(
            Code::InvalidType,
            cx.db.exprs[untyped].span,
            "this element of a tuple has no type of its own",
        );
    }
    let pack = pack_value(cx, items, span);
    let ty = cx.db.types.intern(Type::Tuple(cx.ty(pack)));
    cx.push(ExprKind::Concat([pack].into()), ty, span)
}

pub(super) fn expansion(cx: &mut BodyContext, pattern: &ast::Expr, span: Span) -> Meaning {
    let outer = cx.frame.expansion.replace(Expansion::default());
    let first = cx.meaning(pattern);
    let over = cx.frame.expansion.and_then(|expansion| expansion.over);
    let meaning = match (over, over.and_then(|pack| pack.pack_elements(cx.db))) {
        (_, Some(elements)) => {
            let mut all = vec![first];
            for index in 1..elements.len() {
                cx.frame.expansion = Some(Expansion { over, index });
                all.push(cx.meaning(pattern));
            }
            spread(cx, all, elements.len(), pattern.span)
        }
        (Some(over), None) => match first {
            Meaning::Type(pattern) => Meaning::Type(cx.db.types.expand(pattern, over)),
            other => {
                let value = cx.expect_value(other, pattern.span);
                let ty = if cx.ty(value) == Ty::VOID {
                    Ty::VOID
                } else {
                    cx.db.types.expand(cx.ty(value), over)
                };
                Meaning::Value(cx.push(ExprKind::Expand(value, over), ty, span))
            }
        },
        (None, _) => match first {
            Meaning::Value(value) if cx.ty(value) == Ty::ERROR => first,
            Meaning::Type(Ty::ERROR) => first,
            _ => Meaning::Value(cx.fail(
                Code::InvalidPack,
                span,
                "`expand` needs an `each` in its pattern",
            )),
        },
    };
    cx.frame.expansion = outer;
    meaning
}

fn spread(cx: &mut BodyContext, mut all: Vec<Meaning>, len: usize, span: Span) -> Meaning {
    let is_type = matches!(all[0], Meaning::Type(_));
    all.truncate(len);
    if is_type {
        let types: Vec<Ty> =
            all.into_iter().map(|element| written::expect_type(cx.db, element, span)).collect();
        return Meaning::Type(types::pack_of(cx.db, &types));
    }
    let values: Vec<ExprId> =
        all.into_iter().map(|element| cx.expect_value(element, span)).collect();
    Meaning::Value(match values.split_first() {
        Some((&first, rest)) if cx.ty(first) == Ty::VOID => rest
            .iter()
            .fold(first, |before, &next| cx.push(ExprKind::Sequence(before, next), Ty::VOID, span)),
        _ => pack_value(cx, &values, span),
    })
}

pub(super) fn each_element(cx: &mut BodyContext, syntax: &ast::Expr, span: Span) -> Meaning {
    let (value, ty) = type_tests::type_or_value(cx, syntax);
    let pack = if let Type::Tuple(pack) = cx.db.types[ty] { pack } else { ty };
    let problem = match cx.frame.expansion {
        _ if ty == Ty::ERROR => return Meaning::Value(cx.error_value(span)),
        None => "`each` must stand inside an `expand`".into(),
        Some(_) if !pack.is_pack(cx.db) => {
            format!("`each` needs a pack or a tuple, not `{}`", ty.show(cx.db))
        }
        Some(Expansion { over, index }) => {
            let source =
                if let Type::Expand(_, source) = cx.db.types[pack] { source } else { pack };
            let lengths = [over.unwrap_or(source), source]
                .map(|side| side.pack_elements(cx.db).map(|all| all.len()));
            if lengths[0] == lengths[1] {
                cx.frame.expansion = Some(Expansion { over: over.or(Some(source)), index });
                return element_of_pack(cx, value, pack, index, span);
            }
            "the packs in one `expand` must have the same length".into()
        }
    };
    Meaning::Value(cx.fail(Code::InvalidPack, span, problem))
}

pub(super) fn pack_part_named(db: &Database, name: Name) -> Option<PackPart> {
    let text = db.text(name);
    if text.starts_with("__") {
        PackPart::ALL.into_iter().find(|part| part.name() == text)
    } else {
        None
    }
}

/// `__first(pack)` and its kin, of a pack or a tuple of types or of values.
pub(super) fn part_of_pack(
    cx: &mut BodyContext,
    part: PackPart,
    syntax: &ast::Expr,
    span: Span,
) -> Meaning {
    let (value, ty) = type_tests::type_or_value(cx, syntax);
    let pack = if let Type::Tuple(pack) = cx.db.types[ty] { pack } else { ty };
    let problem = if ty == Ty::ERROR {
        return Meaning::Value(cx.error_value(span));
    } else if !pack.is_pack(cx.db) {
        format!("`{}` needs a pack or a tuple, not `{}`", part.name(), ty.show(cx.db))
    } else if !part.is_pack() && !generics::holds(cx.db, Constraint::NonEmpty(pack)) {
        format!("`{}` needs a pack that cannot be empty; add `where nonempty(…)`", part.name())
    } else {
        let mut picked = types::pick(cx.db, part, pack);
        if part.is_pack() && pack != ty {
            picked = cx.db.types.intern(Type::Tuple(picked));
        }
        let Some(value) = value else { return Meaning::Type(picked) };
        let kind = match cx.db.exprs[value].kind {
            ExprKind::Term(term) => ExprKind::Term(types::pick(cx.db, part, term)),
            _ => ExprKind::Pick(part, value),
        };
        return Meaning::Value(cx.push(kind, picked, span));
    };
    Meaning::Value(cx.fail(Code::InvalidPack, span, problem))
}

fn element_of_pack(
    cx: &mut BodyContext,
    value: Option<ExprId>,
    pack: Ty,
    index: usize,
    span: Span,
) -> Meaning {
    let known = pack.pack_elements(cx.db).map(|all| all.get(index).copied().unwrap_or(Ty::ERROR));
    let ty = known.unwrap_or_else(|| cx.db.types.each(pack));
    let Some(value) = value else { return Meaning::Type(ty) };
    let kind = match cx.db.exprs[value].kind {
        ExprKind::Term(term) => ExprKind::Term(cx.db.types.each(term)),
        _ if known.is_some() => ExprKind::Field(value, index as u32),
        _ => ExprKind::Each(value),
    };
    Meaning::Value(cx.push(kind, ty, span))
}
