//! Initializer lists and default values.

use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Name, limits};
use crate::front::check::{
    Checker, DeclId, DeclRef, ExprId, ExprKind, FieldInfo, FieldRole, Kind, ModuleId, Ty, Type,
    Visibility,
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

impl Checker<'_> {
    /// A list that the user wrote, which may not leave out what has no default.
    pub(super) fn initialize(&mut self, ty: Ty, items: &[ExprId], span: Span) -> ExprId {
        let is_copy = matches!(items, &[only] if self.ty(only) == ty);
        if !is_copy
            && self.module() != ModuleId::LIBRARY
            && let Some(problem) = self.why_list_is_incomplete(ty, items.len())
        {
            return self.fail(Code::InvalidInitializer, span, problem);
        }
        self.list_as(ty, items, span)
    }

    fn why_list_is_incomplete(&mut self, ty: Ty, given: usize) -> Option<String> {
        let is_built_in = self
            .as_kind(ty, Kind::Struct)
            .is_some_and(|it| self.decls[it.decl].module == ModuleId::LIBRARY);
        if is_built_in || !self.has_parts(ty) {
            return (given == 0 && self.lacks_default(ty))
                .then(|| format!("a `{}` has no default value", self.show(ty)));
        }
        let it =
            self.as_kind(ty, Kind::Struct).filter(|_| self.members(ty, Name::INIT).is_empty())?;
        let fields = self.fields(it.decl);
        if let Some(base) = self.base_struct(it) {
            return (fields.len() > 1 && !self.members(base, Name::INIT).is_empty()).then(|| {
                format!(
                    "a list cannot call the constructor of the base `{}`; give `{}` a constructor",
                    self.show(base),
                    self.show(ty)
                )
            });
        }
        fields.iter().skip(given).find_map(|field| match field.role {
            FieldRole::Declared(decl)
                if !self.decls[decl].has_initializer()
                    && self.decls[decl].visibility >= self.decls[it.decl].visibility
                    && self.lacks_default(field.ty) =>
            {
                Some(format!(
                    "the field `{}` needs a value, since a `{}` has no default",
                    self.name(decl),
                    self.show(field.ty)
                ))
            }
            _ => None,
        })
    }

    /// Resources have none, nor do structs whose constructors all take arguments, nor from Slang
    /// 2026 on do interface values.
    fn lacks_default(&mut self, mut ty: Ty) -> bool {
        while let Type::Array(element, _) = self.types[ty] {
            ty = element;
        }
        let Type::Named(it) = self.types[ty] else { return false };
        if self.is_interface(ty) {
            return self.modules[self.module()].version >= 2026;
        }
        let constructors = self.filed(it.decl, Name::INIT).to_vec();
        if constructors.is_empty() || !self.has_parts(ty) {
            return self.types.is_closed(ty)
                && self.stores(ty, &Self::is_resource)
                && self.decls[it.decl].members.iter().all(|&it| !self.decls[it].has_initializer());
        }
        constructors.into_iter().all(|it| {
            self.signature(it)
                .params
                .first()
                .is_some_and(|it| !it.has_default && !self.is_pack(it.ty))
        })
    }

    /// A list is a call of a constructor where there is one; otherwise its items fill the type's
    /// members in order, as in C, and the rest get their defaults.
    pub(in crate::front::check) fn list_as(
        &mut self,
        ty: Ty,
        items: &[ExprId],
        span: Span,
    ) -> ExprId {
        if let &[only] = items
            && self.ty(only) == ty
        {
            return only;
        }
        if self.optional_of(ty).is_some()
            && let Some(value) = self.construct_builtin(ty, items, span)
        {
            return value;
        }
        if let Some(value) = self.call_constructor(ty, items, span) {
            return value;
        }
        let has_parts = self.has_parts(ty);
        if items.is_empty() && !has_parts {
            return self.default_value(ty, span);
        }
        if self.numeric(ty).is_some()
            && has_parts
            && let Some(value) = self.construct_builtin(ty, items, span)
        {
            return value;
        }
        let is_struct = self.as_kind(ty, Kind::Struct).is_some();
        let fill = |this: &mut Self, is_memberwise| {
            let mut items = Items { rest: items, span, is_memberwise };
            let value =
                if has_parts { this.fill(ty, &mut items) } else { this.take(ty, &mut items) };
            match items.rest.first() {
                Some(&extra) if this.ty(value) != Ty::ERROR && !this.is_broken(ty) => {
                    let message = format!("too many values for `{}`", this.show(ty));
                    this.fail(Code::InvalidInitializer, this.exprs[extra].span, message)
                }
                _ => value,
            }
        };
        if is_struct && self.attempt(|this| fill(this, true)).1.is_empty() {
            return fill(self, true);
        }
        fill(self, false)
    }

    fn has_parts(&self, ty: Ty) -> bool {
        match self.types[ty] {
            Type::Vector(..) | Type::Matrix(..) | Type::Array(..) | Type::Tuple(_) => true,
            _ => self.as_kind(ty, Kind::Struct).is_some() && self.as_builtin(ty).is_none(),
        }
    }

    /// The next item as a `ty`, or as many items as its parts need.
    fn take(&mut self, ty: Ty, items: &mut Items) -> ExprId {
        let Some((&item, rest)) = items.rest.split_first() else {
            return self.default_value(ty, items.span);
        };
        let is_spread = !items.is_memberwise
            && self.has_parts(ty)
            && self.ty(item) != Ty::LIST
            && (matches!(self.types[self.ty(item)], Type::Scalar(_))
                || self.price(item, ty).is_none());
        if is_spread {
            let before = items.rest.len();
            let value = self.fill(ty, items);
            if items.rest.len() < before {
                return value;
            }
        }
        items.rest = rest;
        self.coerce(item, ty)
    }

    fn fill(&mut self, ty: Ty, items: &mut Items) -> ExprId {
        if self.depth >= limits::DEPENDENCY_DEPTH || !self.may_fill(AGGREGATE_COST) {
            return self.error_value(items.span);
        }
        self.depth += 1;
        let value = match (self.types[ty], self.elements_of(ty)) {
            (_, Some((element, len))) => self.fill_elements(ty, element, len, items),
            (Type::Tuple(pack), _) => self.fill_tuple(ty, pack, items),
            (Type::Named(it), _) => self.fill_struct(it, ty, items),
            _ => self.error_value(items.span),
        };
        self.depth -= 1;
        value
    }

    fn may_fill(&mut self, cost: usize) -> bool {
        self.filled += cost;
        self.types.overflowed |= self.filled > limits::FILLED_PARTS;
        self.filled <= limits::FILLED_PARTS
    }

    fn fill_elements(&mut self, mut ty: Ty, element: Ty, len: Ty, items: &mut Items) -> ExprId {
        let span = items.span;
        if items.rest.is_empty() && len != Ty::UNSIZED {
            return self.default_value(ty, span);
        }
        let limit = match self.types[len] {
            Type::Int(len @ 0..=limits::LIST_LENGTH) => len as usize,
            Type::Unsized => usize::MAX,
            _ => {
                let message = format!(
                    "a list cannot fill `{}`, whose length is generic, negative or too great",
                    self.show(ty)
                );
                return self.fail(Code::InvalidInitializer, span, message);
            }
        };
        let mut parts = Vec::new();
        while parts.len() < limit && !items.rest.is_empty() {
            parts.push(self.take(element, items));
        }
        if len == Ty::UNSIZED {
            let len = self.types.int(parts.len() as i64);
            ty = self.types.intern(Type::Array(element, len));
        } else if parts.len() < limit {
            if !self.may_fill(limit - parts.len()) {
                return self.error_value(span);
            }
            parts.resize(limit, self.default_value(element, span));
        }
        self.push(ExprKind::Construct(parts.into()), ty, span)
    }

    fn fill_tuple(&mut self, ty: Ty, pack: Ty, items: &mut Items) -> ExprId {
        let Some(types) = self.pack_elements(pack) else {
            let all = self.pack_value(std::mem::take(&mut items.rest), items.span);
            return match self.types[self.ty(all)] {
                Type::Pack(crate::front::check::Args::EMPTY) => {
                    self.push(ExprKind::Zero, ty, items.span)
                }
                _ => {
                    let all = self.coerce(all, pack);
                    self.push(ExprKind::Concat([all].into()), ty, items.span)
                }
            };
        };
        items.is_memberwise |= items.rest.len() == types.len();
        let parts = types.into_iter().map(|ty| self.take(ty, items)).collect();
        self.push(ExprKind::Construct(parts), ty, items.span)
    }

    fn fill_struct(&mut self, it: DeclRef, ty: Ty, items: &mut Items) -> ExprId {
        let span = items.span;
        let fields = self.fields(it.decl);
        let declared = || {
            fields.iter().filter_map(|it| {
                if let FieldRole::Declared(it) = it.role { Some(it) } else { None }
            })
        };
        let least = declared().map(|it| self.decls[it].visibility).min();
        let is_uniform = declared().all(|it| Some(self.decls[it].visibility) == least)
            && least != Some(Visibility::Private);
        // As in slangc, the words that hold bit fields take items only if the others cannot take all.
        let is_word = |field: &&FieldInfo| matches!(field.role, FieldRole::BitFields(_));
        let fills_words = items.rest.len() > fields.len() - fields.iter().filter(is_word).count();
        let (mut parts, mut late) = (Vec::new(), Vec::new());
        for (field, at) in fields.iter().zip(0..) {
            let ty = self.subst(field.ty, it.args);
            let decl = if let FieldRole::Declared(decl) = field.role { Some(decl) } else { None };
            // Where visibilities differ, only the fields that are as visible as the struct are given.
            let is_hidden = decl.is_some_and(|decl| {
                !is_uniform
                    && self.decls[decl].visibility
                        < self.decls[it.decl].visibility.min(Visibility::Public)
                    && (self.decls[decl].visibility == Visibility::Private
                        || self.modules[self.decls[decl].module].default_visibility
                            != Visibility::Public)
            });
            parts.push(match decl {
                _ if matches!(field.role, FieldRole::Base) => self.take_base(ty, items),

                _ if is_word(&field) && !fills_words => self.push(ExprKind::Zero, ty, span),
                _ if !items.rest.is_empty() && !is_hidden => self.take(ty, items),
                Some(decl) if self.decls[decl].has_initializer() && self.reads_this(decl) => {
                    late.push((DeclRef { decl, ..it }, at, ty));
                    self.push(ExprKind::Zero, ty, span)
                }
                Some(decl) if self.decls[decl].has_initializer() => {
                    self.cx.frame.callees.push(decl);
                    self.push(ExprKind::Initializer(DeclRef { decl, ..it }, None), ty, span)
                }
                _ => self.default_value(ty, span),
            });
        }
        let whole = self.push(ExprKind::Construct(parts.into()), ty, span);
        if late.is_empty() {
            return whole;
        }
        self.with_temporary(whole, |this, whole| {
            this.mark_written(whole);
            late.into_iter().rfold(whole, |rest, (field, at, field_type)| {
                let place = this.push(ExprKind::Field(whole, at), field_type, span);
                let value = this.push(ExprKind::Initializer(field, Some(whole)), field_type, span);
                let assign = this.push(ExprKind::Assign(place, value), field_type, span);
                this.push(ExprKind::Sequence(assign, rest), ty, span)
            })
        })
    }

    /// The fields of a base come first, as if they were the struct's own.
    fn take_base(&mut self, base: Ty, items: &mut Items) -> ExprId {
        match items.rest.first().map(|&it| self.ty(it)) {
            Some(first) if first != base && first != Ty::LIST => self.fill(base, items),
            _ => self.take(base, items),
        }
    }

    /// Whether the default of a field mentions other fields.
    pub fn reads_this(&mut self, field: DeclId) -> bool {
        !self.decls[field].body.is_running()
            && self.body(field).is_some_and(|body| !body.params.is_empty())
    }

    /// A struct with the defaults of its fields, as its constructors start from.
    pub(in crate::front::check) fn field_defaults(&mut self, ty: Ty, span: Span) -> ExprId {
        match self.as_kind(ty, Kind::Struct) {
            Some(_) if self.has_parts(ty) && self.has_defaults(ty) => {
                self.fill(ty, &mut Items { rest: &[], span, is_memberwise: true })
            }
            _ => self.push(ExprKind::Zero, ty, span),
        }
    }

    /// Whether some part of the type starts as anything but zero.
    fn has_defaults(&mut self, ty: Ty) -> bool {
        self.stores(ty, &|this, ty| {
            let Some(it) = this.as_kind(ty, Kind::Struct) else { return false };
            let mut members = this.decls[it.decl].members.iter().map(|&it| &this.decls[it]);
            this.as_builtin(ty).is_none()
                && members.any(|it| {
                    it.kind == Kind::Constructor || it.kind == Kind::Field && it.has_initializer()
                })
        })
    }

    /// What the constructor without arguments gives, if there is one.
    pub(in crate::front::check) fn default_constructed(
        &mut self,
        ty: Ty,
        span: Span,
    ) -> Option<ExprId> {
        let has_own = self.as_kind(ty, Kind::Struct).is_some() && self.as_builtin(ty).is_none();
        if !has_own && (!self.is_abstract(ty) || self.numeric(ty).is_some())
            || self.members(ty, Name::INIT).is_empty()
        {
            return None;
        }
        let (value, errors) = self.attempt(|this| this.call_constructor(ty, &[], span));
        value.filter(|_| errors.is_empty())
    }

    pub(in crate::front::check) fn default_value(&mut self, ty: Ty, span: Span) -> ExprId {
        if let Some(value) = self.default_constructed(ty, span) {
            return value;
        }
        let term = self.types[ty];
        match term {
            Type::Array(element, _) if self.has_defaults(element) => {
                let element = self.default_value(element, span);
                self.push(ExprKind::Splat(element), ty, span)
            }
            _ => self.field_defaults(ty, span),
        }
    }
}
