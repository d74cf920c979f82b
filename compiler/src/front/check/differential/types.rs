//! Differentiable types, and the `Differential` that a struct gets if it declares none.

use std::rc::Rc;

use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::generics::Witness;
use crate::front::check::{
    Args, Checker, DeclId, DeclRef, FieldInfo, FieldRole, Kind, LibraryItem, ModuleId, Query,
    Table, Ty, Type,
};
use crate::front::syntax::ast::{self, AttributeKind};

/// Why a field has no place in the `Differential`, though it should.
type Fault = (Span, String);

impl Checker<'_> {
    fn differentiable_interface(&mut self) -> DeclId {
        self.library_decl(LibraryItem::Differentiable)
    }

    /// Whether a value of the type can carry a derivative, in the current scope.
    pub(super) fn is_differentiable(&mut self, ty: Ty) -> bool {
        let interface = self.differentiable_interface();
        match self.types[ty] {
            Type::Scalar(scalar) => scalar.is_float(),
            Type::Error | Type::Void => false,
            Type::Named(it) if self.is_interface(ty) => self.inherits_from(it.decl, interface),
            Type::Array(element, _) if self.is_interface(element) => {
                self.is_differentiable(element)
            }
            _ => {
                let interface = self.named(interface, Args::EMPTY);
                self.witness(ty, interface).is_some()
            }
        }
    }

    /// The same, for the types that have a `Differential`: an interface has none.
    pub(super) fn has_differential(&mut self, ty: Ty) -> bool {
        let interface = self.differentiable_interface();
        let interface = self.named(interface, Args::EMPTY);
        ty != Ty::ERROR && self.witness(ty, interface).is_some()
    }

    /// Applies to a type, or to each type of a pack.
    fn for_each_type(&mut self, ty: Ty, map: impl FnOnce(&mut Self, Ty) -> Ty) -> Ty {
        if !self.is_pack(ty) {
            return map(self, ty);
        }
        let element = self.each(ty);
        let pattern = map(self, element);
        self.expand(pattern, ty)
    }

    pub(super) fn differential_of(&mut self, ty: Ty) -> Ty {
        let interface = self.differentiable_interface();
        let decl = self.filed(interface, Name::DIFFERENTIAL)[0];
        self.for_each_type(ty, |this, ty| {
            let args = this.types.list(&[ty]);
            this.associated(DeclRef { decl, args })
        })
    }

    pub(super) fn pair_of(&mut self, ty: Ty) -> Ty {
        let pair = self.library_decl(LibraryItem::DifferentialPair);
        self.for_each_type(ty, |this, ty| {
            let args = this.types.list(&[ty]);
            this.named(pair, args)
        })
    }

    /// Whether the type is a differentiable pointer. One that is also a value counts as that.
    pub(super) fn is_differentiable_pointer(&mut self, ty: Ty) -> bool {
        let interface = self.library_type(LibraryItem::DifferentiablePointer, &[]);
        !matches!(ty, Ty::ERROR | Ty::VOID)
            && !self.is_pack(ty)
            && !self.is_interface(ty)
            && !self.is_differentiable(ty)
            && self.witness(ty, interface).is_some()
    }

    pub(super) fn pointer_pair_of(&mut self, ty: Ty) -> Ty {
        let (pair, args) =
            (self.library_decl(LibraryItem::DifferentialPointerPair), self.types.list(&[ty]));
        self.named(pair, args)
    }

    pub(super) fn is_pointer_pair(&self, ty: Ty) -> bool {
        matches!(self.types[ty], Type::Named(it)
            if self.decls[it.decl].item == Some(LibraryItem::DifferentialPointerPair))
    }

    /// For a type without a `Differential`, two of it: the IR then only asks whether there is a pair.
    pub fn pair_or_stand_in(&mut self, ty: Ty) -> Ty {
        if self.has_differential(ty) { self.pair_of(ty) } else { self.pack(&[ty, ty]) }
    }

    /// Declares `Differential` beside a struct's conformance, unless something has that name.
    pub(in crate::front::check) fn supply_differential(&mut self, ty: Ty) {
        let Some(it) = self.as_kind(ty, Kind::Struct) else { return };
        if self.decls[it.decl].module == ModuleId::LIBRARY
            || !self.filed(it.decl, Name::DIFFERENTIAL).is_empty()
        {
            return;
        }
        let interface = self.differentiable_interface();
        let conformances = self.conformances_to(ty, interface);
        let Some(&Witness::Table(table, _)) = conformances.first().map(|it| &*it.1) else { return };
        let owner = self.conformances.tables[table].owner;
        if self.extensions_declare(ty, Name::DIFFERENTIAL) {
            return;
        }
        let span = self.decls[it.decl].span;
        let alias = self.add_made_up(Kind::Alias, owner, Name::DIFFERENTIAL, span);
        self.decls[alias].ty = Query::Running;
        self.file_name(owner, alias);
        let differential = self.within(owner, |this| this.make_differential(owner, interface));
        self.decls[alias].ty = Query::Done(differential);
    }

    /// The struct itself, if each of its fields is its own differential.
    fn make_differential(&mut self, owner: DeclId, interface: DeclId) -> Ty {
        self.assume_equalities();
        let subject = self.self_type(owner);
        let Type::Named(it) = self.types[subject] else { return Ty::ERROR };
        let all = self.fields(it.decl);
        let (mut kept, mut is_own) = (Vec::new(), true);
        for info in all.iter() {
            let ty = self.subst(info.ty, it.args);
            match self.derivative_name(info).filter(|_| self.has_differential(ty)) {
                Some(name) => {
                    let differential = self.differential_of(ty);
                    is_own &= self.canonical(differential) == self.canonical(ty);
                    kept.push((name, differential));
                }
                None => is_own = false,
            }
        }
        if is_own {
            return subject;
        }
        let span = self.decls[it.decl].span;
        let made = self.add_made_up(Kind::Struct, owner, Name::DIFFERENTIAL, span);
        self.differentials.synthesized.insert(made);
        self.decls[made].bases = Query::Done(Rc::new([(self.named(interface, Args::EMPTY), span)]));
        let ty = self.declared_type(made);
        let itself = [(Kind::Alias, Name::DIFFERENTIAL, ty)];
        for (kind, name, ty) in
            kept.into_iter().map(|(name, ty)| (Kind::Field, name, ty)).chain(itself)
        {
            let member = self.add_made_up(kind, made, name, span);
            self.decls[member].ty = Query::Done(ty);
            self.decls[made].members.push(member);
            self.file_name(made, member);
        }
        ty
    }

    /// The name under which a `Differential` has the field; `None` if it is kept out.
    fn derivative_name(&mut self, field: &FieldInfo) -> Option<Name> {
        match field.role {
            FieldRole::Base => Some(self.session.names.intern("base")),
            FieldRole::Declared(decl) if !self.is_no_diff(decl) => Some(self.decls[decl].name),
            _ => None,
        }
    }

    /// The struct or extension that makes a struct differentiable.
    fn differentiable_owner(&mut self, decl: DeclId) -> Option<DeclId> {
        let owners = [&[decl], &self.index.conforming_extensions[..]].concat();
        owners.into_iter().find(|&owner| {
            self.states_differentiable(owner) && {
                let subject = self.self_type(owner);
                self.as_kind(subject, Kind::Struct).is_some_and(|it| it.decl == decl)
            }
        })
    }

    fn states_differentiable(&mut self, owner: DeclId) -> bool {
        self.inherited_interfaces(owner).iter().any(|it| {
            self.as_kind(it.0, Kind::Interface)
                .is_some_and(|it| self.is_differentiable_interface(it.decl))
        })
    }

    /// Asking this loads nothing from the library.
    pub(in crate::front::check) fn is_differentiable_interface(&self, decl: DeclId) -> bool {
        self.decls[decl].item == Some(LibraryItem::Differentiable)
    }

    /// For each field of a struct, the field of its `Differential` that holds its derivative.
    pub fn derivative_fields(&mut self, decl: DeclId) -> Vec<Option<u32>> {
        let count = self.fields(decl).len();
        if self.decls[decl].module == ModuleId::LIBRARY || self.decls[decl].kind == Kind::Lambda {
            let carries = self.decls[decl].item != Some(LibraryItem::DifferentialPointerPair);
            return (0..count as u32).map(|at| carries.then_some(at)).collect();
        }
        match self.differentiable_owner(decl) {
            Some(owner) => {
                self.match_fields(owner).into_iter().map(|it| it.ok().flatten()).collect()
            }
            None => vec![None; count],
        }
    }

    /// The requirements `dzero` and `dadd` of `IDifferentiable`.
    pub fn arithmetic_requirements(&mut self) -> [DeclId; 2] {
        let interface = self.differentiable_interface();
        [LibraryItem::DifferentialZero, LibraryItem::DifferentialAdd].map(|item| {
            let name = self.session.names.intern(item.name());
            self.filed(interface, name)[0]
        })
    }

    /// Asking this loads nothing from the library.
    pub fn is_arithmetic_requirement(&self, decl: DeclId) -> bool {
        matches!(
            self.decls[decl].item,
            Some(LibraryItem::DifferentialZero | LibraryItem::DifferentialAdd)
        )
    }

    /// The types of the fields of a struct, if the table makes that struct differentiable.
    pub fn differentiable_fields(&mut self, table: Table) -> Option<Vec<Ty>> {
        let interface = self.as_kind(table.interface, Kind::Interface)?;
        if !self.is_differentiable_interface(interface.decl) {
            return None;
        }
        let subject = self.as_kind(table.subject, Kind::Struct)?;
        let fields = self.fields(subject.decl);
        Some(fields.iter().map(|field| self.subst(field.ty, subject.args)).collect())
    }

    pub(super) fn check_derivative_members(&mut self, owner: DeclId) {
        if !self.states_differentiable(owner) {
            return;
        }
        for (span, message) in self.match_fields(owner).into_iter().filter_map(Result::err) {
            self.error(Code::NotDifferentiable, span, message);
        }
    }

    fn match_fields(&mut self, owner: DeclId) -> Vec<Result<Option<u32>, Fault>> {
        self.within(owner, |this| {
            this.assume_equalities();
            let subject = this.self_type(owner);
            let Some(it) = this.as_kind(subject, Kind::Struct) else { return Vec::new() };
            let differential = this.differential_of(subject);
            let fields = this.fields(it.decl);
            let places = fields.iter().map(|field| match differential {
                Ty::ERROR => Ok(None),
                _ => {
                    let ty = this.subst(field.ty, it.args);
                    this.match_field(field, ty, differential)
                }
            });
            places.collect()
        })
    }

    /// The argument of `[DerivativeMember]`, on the field or on an `extern` one of its name in the
    /// extension that is being checked.
    fn derivative_member(&self, field: DeclId) -> Option<&ast::Expr> {
        let restated = match &self.decls[self.cx.scope].syntax.kind {
            ast::DeclKind::Extension { body, .. } => body.members.as_deref().unwrap_or_default(),
            _ => &[],
        };
        let field = &self.decls[field];
        let all = restated.iter().filter(|it| it.name.name == field.name).chain([&field.syntax]);
        all.filter_map(|it| it.modifiers.attribute(AttributeKind::DerivativeMember))
            .find_map(|it| it.args.first())
    }

    fn match_field(
        &mut self,
        field: &FieldInfo,
        ty: Ty,
        differential: Ty,
    ) -> Result<Option<u32>, Fault> {
        let Some(mut name) = self.derivative_name(field) else { return Ok(None) };
        let (mut span, mut named_at) = (self.decls[self.cx.scope].span, None);
        if let FieldRole::Declared(decl) = field.role {
            span = self.decls[decl].span;
            if let Some(written) = self.derivative_member(decl) {
                named_at = Some(written.span);
                name = match written.kind {
                    ast::ExprKind::Member(_, member) => member.name,
                    ast::ExprKind::Name(member) => member,
                    _ => {
                        let message = "this must name a field of the `Differential`";
                        return Err((written.span, message.into()));
                    }
                };
            }
        }
        if !self.has_differential(ty) {
            let message = || {
                format!(
                    "`{}` is not differentiable, so this field has no derivative",
                    self.show(ty)
                )
            };
            let is_wrong = named_at.is_some() && ty != Ty::ERROR;
            return if is_wrong { Err((span, message())) } else { Ok(None) };
        }
        let all =
            self.as_kind(differential, Kind::Struct).map(|it| (self.fields(it.decl), it.args));
        let found = all.and_then(|(fields, args)| {
            let at = fields.iter().position(|it| self.derivative_name(it) == Some(name))?;
            Some((at, self.subst(fields[at].ty, args)))
        });
        let wanted = self.differential_of(ty);
        match found {
            Some((at, ty))
                if self.canonical(ty) == self.canonical(wanted) || wanted == Ty::ERROR =>
            {
                Ok(Some(at as u32))
            }
            _ => Err((
                named_at.unwrap_or(span),
                format!(
                    "`{}` has no field `{} {}` for this derivative; add one, name another with \
                 `[DerivativeMember]`, or write `no_diff`",
                    self.show(differential),
                    self.show(wanted),
                    self.text(name)
                ),
            )),
        }
    }
}
