//! What can be written to.

use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{
    Builtin, Checker, ExprId, ExprKind, Frozen, Kind, Mode, Storage, Ty, Type,
};
use crate::front::syntax::ast::{AccessorKind, Keyword};
use crate::ir::BufferKind;

impl Checker<'_> {
    /// Completes "cannot assign to …".
    pub(super) fn why_not_writable(&mut self, place: ExprId) -> Option<String> {
        let reason = match self.exprs[place].kind.clone() {
            ExprKind::Error => return None,
            ExprKind::Local(local) => {
                let name = self.text(self.locals[local].name);
                match self.locals[local].frozen {
                    _ if self.cx.frame.is_captured(local) => {
                        format!("`{name}`, of which the lambda has a read-only copy")
                    }
                    Some(Frozen::Const) => format!("the constant `{name}`"),
                    Some(Frozen::Receiver) => {
                        "part of `this`, in a method that is not `[mutating]`".into()
                    }
                    None => return None,
                }
            }
            ExprKind::Global(it) => match self.decls[it.decl].kind {
                Kind::Variable(Storage::Static | Storage::Groupshared) => return None,
                _ => format!(
                    "`{}`, which the host supplies; a variable of the shader's own is `static`",
                    self.name(it.decl)
                ),
            },
            ExprKind::Contents(buffer) => match self.as_builtin(self.ty(buffer)) {
                Some((Builtin::Buffer(kind), _)) if is_writable(kind) => return None,
                _ => format!("part of a `{}`, which is read-only", self.show(self.ty(buffer))),
            },
            ExprKind::Swizzle(_, lanes)
                if (1..lanes.len()).any(|at| lanes[..at].contains(&lanes[at])) =>
            {
                "a swizzle that names a component twice".into()
            }
            ExprKind::Field(whole, at) if let Some(field) = self.constant_field(whole, at) => {
                format!("the read-only field `{}`", self.name(field))
            }
            ExprKind::Field(whole, _)
            | ExprKind::BitField(whole, _)
            | ExprKind::Element(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::Each(whole)
            | ExprKind::Open(whole) => return self.why_not_writable(whole),
            ExprKind::Convert(whole) if self.cx.frame.converted_places.contains(&place) => {
                return self.why_not_writable(whole);
            }
            ExprKind::Accessed(it, args) => match self.writer(it.decl) {
                Some(Mode::InOut) => return self.why_not_writable(args[0]),
                Some(_) => return None,
                None if self.decls[it.decl].name == Name::SUBSCRIPT => {
                    format!(
                        "an element of `{}`, whose subscript has no setter",
                        self.show(self.ty(args[0]))
                    )
                }
                None => format!("the property `{}`, which has no setter", self.name(it.decl)),
            },
            ExprKind::Construct(parts) | ExprKind::Concat(parts)
                if self.is_pack(self.ty(place)) =>
            {
                return parts.iter().find_map(|&part| self.why_not_writable(part));
            }
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Term(_)
            | ExprKind::Initializer(..) => "a constant".into(),
            _ => "a temporary value".into(),
        };
        Some(reason)
    }

    /// The field, if it is `const` and this is no constructor of its struct.
    fn constant_field(&mut self, whole: ExprId, at: u32) -> Option<crate::front::check::DeclId> {
        let ty = self.ty(whole);
        let it = self.as_kind(ty, Kind::Struct).filter(|_| !self.is_constructing(ty))?;
        let crate::front::check::FieldRole::Declared(field) =
            self.fields(it.decl).get(at as usize)?.role
        else {
            return None;
        };
        (self.decls[field].has(Keyword::Const) || self.decls[field].has(Keyword::Let))
            .then_some(field)
    }

    /// How the accessor that writes takes its receiver; `None` if there is no such accessor.
    fn writer(&mut self, accessed: crate::front::check::DeclId) -> Option<Mode> {
        let writer = self
            .accessor(accessed, AccessorKind::Set)
            .or(self.accessor(accessed, AccessorKind::Ref))?;
        Some(self.signature(writer).receiver.map_or(Mode::In, |it| it.mode))
    }

    pub(in crate::front::check) fn expect_writable(
        &mut self,
        place: ExprId,
        action: &str,
        span: Span,
    ) {
        if let Some(reason) = self.why_not_writable(place).filter(|_| self.ty(place) != Ty::ERROR) {
            self.error(Code::NotAssignable, span, format!("cannot {action} {reason}"));
        }
        self.mark_written(place);
    }

    pub(in crate::front::check) fn mark_written(&mut self, place: ExprId) {
        if let ExprKind::Local(local) = self.exprs[place].kind {
            // It may hold another type from now on.
            self.locals[local].slot = None;
        }
        self.mark_root(place);
    }

    fn mark_root(&mut self, place: ExprId) {
        match self.exprs[place].kind.clone() {
            ExprKind::Local(local) => self.locals[local].is_written = true,
            ExprKind::Contents(_) => {}
            ExprKind::Accessed(it, _)
                if !matches!(self.writer(it.decl), Some(Mode::InOut | Mode::Ref)) => {}
            ExprKind::Construct(parts) | ExprKind::Concat(parts) => {
                parts.iter().for_each(|&it| self.mark_written(it))
            }
            kind => kind.operands().into_iter().take(1).for_each(|whole| self.mark_root(whole)),
        }
    }

    /// The arguments of a call that failed may have been `out`.
    pub(super) fn assume_written(&mut self, args: &[ExprId]) {
        args.iter().for_each(|&arg| self.mark_root(arg));
    }

    /// An interface value as the type that it holds. A variable keeps one such type for as long as
    /// nothing assigns to it, so that `a.combine(a)` and `a.Element` make sense.
    pub(in crate::front::check) fn open(&mut self, value: ExprId) -> ExprId {
        let fresh = self.fresh_label();
        self.cx.frame.has_opened_locals = true;
        let slot = match self.exprs[value].kind {
            ExprKind::Local(local) if !self.cx.frame.is_captured(local) => {
                let slot = *self.locals[local].slot.get_or_insert(fresh);
                self.index.opened_variables.insert(slot, local);
                slot
            }
            _ => *self.cx.frame.slots.entry(value).or_insert(fresh),
        };
        let ty = self.types.intern(Type::Opened(slot, self.ty(value)));
        self.push(ExprKind::Open(value), ty, self.exprs[value].span)
    }

    /// The variable whose contents an opened type is the type of, if it still is at the end.
    pub fn opened_variable(&self, slot: u32) -> Option<crate::front::check::LocalId> {
        self.index
            .opened_variables
            .get(&slot)
            .copied()
            .filter(|&it| self.locals[it].slot == Some(slot))
    }
}

fn is_writable(kind: BufferKind) -> bool {
    matches!(
        kind,
        BufferKind::Storage { .. }
            | BufferKind::Structured { writable: true }
            | BufferKind::ByteAddress { writable: true }
    )
}
