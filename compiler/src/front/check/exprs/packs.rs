//! Tuples, and the `expand` and `each` of variadic generics.

use super::Meaning;
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{Checker, Constraint, ExprId, ExprKind, Ty, Type};
use crate::front::syntax::ast;
use crate::ir::PackPart;

/// The `expand` whose pattern is being checked. Over a pack of known length, the pattern is checked
/// once for each element.
#[derive(Clone, Copy, Default)]
pub(in crate::front::check) struct Expansion {
    over: Option<Ty>,
    index: usize,
}

impl Checker<'_> {
    /// The values of arguments, with packs of known length spread out.
    pub(in crate::front::check) fn arguments(&mut self, all: &[ast::Expr]) -> Vec<ExprId> {
        let values: Vec<ExprId> = all.iter().map(|it| self.value(it)).collect();
        if values.iter().any(|&it| self.is_pack(self.ty(it))) {
            self.flatten_packs(&values)
        } else {
            values
        }
    }

    pub(in crate::front::check) fn flatten_packs(&mut self, values: &[ExprId]) -> Vec<ExprId> {
        let mut flat = Vec::new();
        for &value in values {
            match (self.pack_elements(self.ty(value)), &self.exprs[value].kind) {
                (Some(_), ExprKind::Construct(parts)) => flat.extend_from_slice(parts),
                (Some(types), _) => {
                    let span = self.exprs[value].span;
                    flat.extend(
                        types
                            .into_iter()
                            .zip(0..)
                            .map(|(ty, at)| self.push(ExprKind::Field(value, at), ty, span)),
                    );
                }
                _ => flat.push(value),
            }
        }
        flat
    }

    /// One pack of values, some of which may be packs.
    pub(super) fn pack_value(&mut self, values: &[ExprId], span: Span) -> ExprId {
        let types: Vec<Ty> = values.iter().map(|&it| self.ty(it)).collect();
        let ty = self.pack(&types);
        match values {
            &[only] if self.is_pack(types[0]) => only,
            _ if !types.iter().any(|&it| self.is_pack(it)) => {
                self.push(ExprKind::Construct(values.into()), ty, span)
            }
            _ => {
                let packs = values.iter().map(|&it| self.pack_value(&[it], span)).collect();
                self.push(ExprKind::Concat(packs), ty, span)
            }
        }
    }

    pub(super) fn tuple(&mut self, items: &[ExprId], span: Span) -> ExprId {
        if let Some(&untyped) =
            items.iter().find(|&&it| matches!(self.ty(it), Ty::LIST | Ty::NONE | Ty::VOID))
        {
            return self.fail(
                Code::InvalidType,
                self.exprs[untyped].span,
                "this element of a tuple has no type of its own",
            );
        }
        let pack = self.pack_value(items, span);
        let ty = self.types.intern(Type::Tuple(self.ty(pack)));
        self.push(ExprKind::Concat([pack].into()), ty, span)
    }

    pub(super) fn expansion(&mut self, pattern: &ast::Expr, span: Span) -> Meaning {
        let outer = self.cx.frame.expansion.replace(Expansion::default());
        let first = self.meaning(pattern);
        let over = self.cx.frame.expansion.and_then(|it| it.over);
        let meaning = match (over, over.and_then(|it| self.pack_elements(it))) {
            (_, Some(elements)) => {
                let mut all = vec![first];
                for index in 1..elements.len() {
                    self.cx.frame.expansion = Some(Expansion { over, index });
                    all.push(self.meaning(pattern));
                }
                self.spread(all, elements.len(), pattern.span)
            }
            (Some(over), None) => match first {
                Meaning::Type(pattern) => Meaning::Type(self.expand(pattern, over)),
                other => {
                    let value = self.expect_value(other, pattern.span);
                    let ty = if self.ty(value) == Ty::VOID {
                        Ty::VOID
                    } else {
                        self.expand(self.ty(value), over)
                    };
                    Meaning::Value(self.push(ExprKind::Expand(value, over), ty, span))
                }
            },
            (None, _) => match first {
                Meaning::Value(value) if self.ty(value) == Ty::ERROR => first,
                Meaning::Type(Ty::ERROR) => first,
                _ => Meaning::Value(self.fail(
                    Code::InvalidPack,
                    span,
                    "`expand` needs an `each` in its pattern",
                )),
            },
        };
        self.cx.frame.expansion = outer;
        meaning
    }

    fn spread(&mut self, mut all: Vec<Meaning>, len: usize, span: Span) -> Meaning {
        let is_type = matches!(all[0], Meaning::Type(_));
        all.truncate(len);
        if is_type {
            let types: Vec<Ty> = all.into_iter().map(|it| self.expect_type(it, span)).collect();
            return Meaning::Type(self.pack(&types));
        }
        let values: Vec<ExprId> = all.into_iter().map(|it| self.expect_value(it, span)).collect();
        Meaning::Value(match values.split_first() {
            Some((&first, rest)) if self.ty(first) == Ty::VOID => {
                rest.iter().fold(first, |before, &next| {
                    self.push(ExprKind::Sequence(before, next), Ty::VOID, span)
                })
            }
            _ => self.pack_value(&values, span),
        })
    }

    pub(super) fn each_element(&mut self, syntax: &ast::Expr, span: Span) -> Meaning {
        let (value, ty) = self.subject(syntax);
        let pack = if let Type::Tuple(pack) = self.types[ty] { pack } else { ty };
        let problem = match self.cx.frame.expansion {
            _ if ty == Ty::ERROR => return Meaning::Value(self.error_value(span)),
            None => "`each` must stand inside an `expand`".into(),
            Some(_) if !self.is_pack(pack) => {
                format!("`each` needs a pack or a tuple, not `{}`", self.show(ty))
            }
            Some(Expansion { over, index }) => {
                let source =
                    if let Type::Expand(_, source) = self.types[pack] { source } else { pack };
                let lengths = [over.unwrap_or(source), source]
                    .map(|it| self.pack_elements(it).map(|all| all.len()));
                if lengths[0] == lengths[1] {
                    self.cx.frame.expansion =
                        Some(Expansion { over: over.or(Some(source)), index });
                    return self.element_of_pack(value, pack, index, span);
                }
                "the packs in one `expand` must have the same length".into()
            }
        };
        Meaning::Value(self.fail(Code::InvalidPack, span, problem))
    }

    pub(super) fn pack_part_named(&self, name: Name) -> Option<PackPart> {
        let text = self.text(name);
        if text.starts_with("__") {
            PackPart::ALL.into_iter().find(|it| it.name() == text)
        } else {
            None
        }
    }

    /// `__first(pack)` and its kin, of a pack or a tuple of types or of values.
    pub(super) fn part_of_pack(
        &mut self,
        part: PackPart,
        syntax: &ast::Expr,
        span: Span,
    ) -> Meaning {
        let (value, ty) = self.subject(syntax);
        let pack = if let Type::Tuple(pack) = self.types[ty] { pack } else { ty };
        let problem = if ty == Ty::ERROR {
            return Meaning::Value(self.error_value(span));
        } else if !self.is_pack(pack) {
            format!("`{}` needs a pack or a tuple, not `{}`", part.name(), self.show(ty))
        } else if !part.is_pack() && !self.holds(Constraint::NonEmpty(pack)) {
            format!("`{}` needs a pack that cannot be empty; add `where nonempty(…)`", part.name())
        } else {
            let mut picked = self.pick(part, pack);
            if part.is_pack() && pack != ty {
                picked = self.types.intern(Type::Tuple(picked));
            }
            let Some(value) = value else { return Meaning::Type(picked) };
            let kind = match self.exprs[value].kind {
                ExprKind::Term(term) => ExprKind::Term(self.pick(part, term)),
                _ => ExprKind::Pick(part, value),
            };
            return Meaning::Value(self.push(kind, picked, span));
        };
        Meaning::Value(self.fail(Code::InvalidPack, span, problem))
    }

    fn element_of_pack(
        &mut self,
        value: Option<ExprId>,
        pack: Ty,
        index: usize,
        span: Span,
    ) -> Meaning {
        let known =
            self.pack_elements(pack).map(|all| all.get(index).copied().unwrap_or(Ty::ERROR));
        let ty = known.unwrap_or_else(|| self.each(pack));
        let Some(value) = value else { return Meaning::Type(ty) };
        let kind = match self.exprs[value].kind {
            ExprKind::Term(term) => ExprKind::Term(self.each(term)),
            _ if known.is_some() => ExprKind::Field(value, index as u32),
            _ => ExprKind::Each(value),
        };
        Meaning::Value(self.push(kind, ty, span))
    }
}
