//! From the declarations that a name leads to, to what it means.

use super::{Meaning, Object, Overloads};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::names::Found;
use crate::front::check::{
    Checker, DeclId, DeclRef, ExprId, ExprKind, Kind, ModuleId, Storage, Ty, Type,
};
use crate::front::syntax::ast::{self, AttributeKind, Ident};

impl Checker<'_> {
    pub(super) fn name_meaning(&mut self, name: Ident) -> Meaning {
        if let Some(local) = self.use_local(name.name) {
            return Meaning::Value(self.local_value(local, name.span));
        }
        if name.name == Name::THIS {
            let message =
                "`this` exists only in methods that are not `static`, and in constructors";
            return Meaning::Value(self.fail(Code::NeedsInstance, name.span, message));
        }
        if name.name == Name::THIS_TYPE {
            let is_owner = |kind| matches!(kind, Kind::Struct | Kind::Interface | Kind::Extension);
            let owner = self.ancestors(self.cx.scope).find(|&it| is_owner(self.decls[it].kind));
            if let Some(owner) = owner {
                return Meaning::Type(self.self_type(owner));
            }
        }
        let found = self.lookup(name.name);
        self.found_or_builtin(found, Object::Implicit, name)
    }

    pub(super) fn global_meaning(&mut self, name: Ident) -> Meaning {
        let mut found = Vec::new();
        self.lookup_in_namespace(DeclId::ROOT, name.name, &mut found);
        if found.is_empty() {
            self.lookup_in_namespace(DeclId::LIBRARY, name.name, &mut found);
        }
        self.found_or_builtin(found, Object::Type, name)
    }

    fn found_or_builtin(&mut self, found: Vec<Found>, object: Object, name: Ident) -> Meaning {
        if !found.is_empty() {
            return self.meaning_of(found, object, name);
        }
        if let Some(ty) = self.builtin_type(name.name) {
            return Meaning::Type(ty);
        }
        self.report_unknown_name(name);
        Meaning::Value(self.error_value(name.span))
    }

    pub(super) fn with_generic_arguments(
        &mut self,
        generic: &ast::Expr,
        args: &[ast::Expr],
        span: Span,
    ) -> Meaning {
        let meaning = self.meaning(generic);
        let params = match &meaning {
            Meaning::Generic(found) => self.decls[found.decl].written_params().to_vec(),
            Meaning::Functions(overloads) if let [only] = overloads.candidates[..] => {
                self.decls[only.decl].written_params().to_vec()
            }
            _ => Vec::new(),
        };
        let args: Vec<Ty> = args
            .iter()
            .enumerate()
            .map(|(at, it)| self.generic_argument_for(params.get(at).copied(), it))
            .collect();
        match meaning {
            Meaning::Generic(found) => Meaning::Type(self.instantiate(found, &args, span)),
            _ if args.contains(&Ty::ERROR) => Meaning::Value(self.error_value(span)),
            Meaning::Functions(overloads) => {
                Meaning::Functions(Overloads { explicit: Some(args), ..overloads })
            }
            Meaning::Type(Ty::ERROR) => meaning,
            Meaning::Value(value) if self.ty(value) == Ty::ERROR => meaning,
            other => {
                let message = format!("{} takes no generic arguments", self.describe(&other));
                Meaning::Value(self.fail(Code::GenericArguments, span, message))
            }
        }
    }

    /// `found` is not empty.
    pub(in crate::front::check) fn meaning_of(
        &mut self,
        mut found: Vec<Found>,
        object: Object,
        name: Ident,
    ) -> Meaning {
        let span = name.span;
        found.sort_by_key(|it| it.distance);
        if found.iter().any(|it| self.decls[it.decl].kind == Kind::Error) {
            return Meaning::Value(self.error_value(span));
        }
        if self.decls[found[0].decl].kind.is_overloadable() {
            found.retain(|it| self.decls[it.decl].kind.is_overloadable());
            return Meaning::Functions(Overloads {
                name,
                candidates: found,
                object,
                explicit: None,
            });
        }
        let Found { decl, outer, .. } = self.choose_among(&found, name);
        if !self.check_use(decl, span) {
            return Meaning::Value(self.error_value(span));
        }
        let target = DeclRef { decl, args: outer };
        Meaning::Value(match self.decls[decl].kind {
            Kind::Namespace => return Meaning::Namespace(decl),
            Kind::GenericParam(kind) if !kind.is_value => {
                return Meaning::Type(self.param_type(decl));
            }
            Kind::GenericParam(kind) => {
                let (term, mut ty) = (self.param_type(decl), self.type_of(decl));
                if kind.is_pack {
                    ty = self.expand(ty, term);
                }
                self.term_value(term, ty, span)
            }
            kind if kind.is_type() && self.decls[decl].written_params().is_empty() => {
                return Meaning::Type(self.type_of_reference(target));
            }
            kind if kind.is_type() => return Meaning::Generic(Found { decl, outer, distance: 0 }),
            Kind::EnumCase => {
                let ty = self.named(self.decls[decl].parent, outer);
                let value = self.constant_value(decl).unwrap_or(Ty::ERROR);
                let value = self.subst(value, outer);
                self.term_value(value, ty, span)
            }
            Kind::Variable(Storage::Constant) => {
                let value = self.variable(target, Storage::Constant, span);
                self.after_object(object, value)
            }
            Kind::Variable(storage) => self.variable(target, storage, span),
            Kind::Field => self.field(target, object, span),
            Kind::Property => match self.receiver_for(target, object, span) {
                Ok(receiver) => self.accessed(target, receiver.into_iter().collect(), span),
                Err(error) => error,
            },
            _ => self.error_value(span),
        })
    }

    /// Of names that cannot be overloaded, the nearest; it is an error if that leaves two.
    fn choose_among(&mut self, found: &[Found], name: Ident) -> Found {
        let is_forward = |this: &Self, decl: DeclId| matches!(&this.decls[decl].syntax.kind, ast::DeclKind::Struct(body) if body.members.is_none());
        let mut best = found[0];
        for &other in found[1..].iter().filter(|it| it.distance == found[0].distance) {
            let (a, b) = (&self.decls[best.decl], &self.decls[other.decl]);
            let is_redefinition =
                a.module == b.module && self.filing_scope(a.parent) == self.filing_scope(b.parent);
            if is_forward(self, best.decl) || self.is_more_specific(other, best) {
                best = other;
            } else if !is_redefinition
                && best.decl != other.decl
                && !self.is_more_specific(best, other)
            {
                let (first, second) = (self.decls[best.decl].span, self.decls[other.decl].span);
                self.error(
                    Code::AmbiguousName,
                    name.span,
                    format!("`{}` is ambiguous", self.text(name.name)),
                )
                .related(first, "it could be this")
                .related(second, "or this");
                break;
            }
        }
        best
    }

    /// Reports the use of what is hidden, unsupported or deprecated. False if it cannot go on.
    pub(super) fn check_use(&mut self, decl: DeclId, span: Span) -> bool {
        if !self.cx.frame.is_witness && !self.is_accessible(decl) {
            self.report_inaccessible(decl, span);
        }
        if self.decls[decl].syntax.modifiers.attributes.is_empty() {
            return true;
        }
        if let Some(advice) = self.attribute_text(decl, AttributeKind::Deprecated) {
            self.warn(
                Code::Deprecated,
                span,
                format!("`{}` is deprecated: {advice}", self.name(decl)),
            );
        }
        match self.attribute_text(decl, AttributeKind::Unsupported) {
            Some(why) if self.module() != ModuleId::LIBRARY && !self.is_in_unwanted_entry() => {
                self.error(
                    Code::Unsupported,
                    span,
                    format!("`{}` is not supported: {why}", self.name(decl)),
                );
                false
            }
            _ => true,
        }
    }

    pub(in crate::front::check) fn term_value(&mut self, term: Ty, ty: Ty, span: Span) -> ExprId {
        let term = self.canonical(term);
        match (self.types[term], self.integer_scalar(ty)) {
            (Type::Error, _) => self.error_value(span),
            (Type::Int(value), Some(scalar)) => {
                self.push(ExprKind::Int(scalar.wrap(value)), ty, span)
            }
            _ => self.push(ExprKind::Term(term), ty, span),
        }
    }

    fn variable(&mut self, target: DeclRef, storage: Storage, span: Span) -> ExprId {
        let DeclRef { decl, args } = target;
        let ty = self.type_of(decl);
        let ty = self.subst(ty, args);
        if storage != Storage::Constant {
            if storage != Storage::Specialization {
                self.cx.frame.runtime_input.get_or_insert(decl);
            }
            return self.push(ExprKind::Global(target), ty, span);
        }
        let term = if self.requirement_of(decl).is_some() {
            self.is_term_requirement(decl).then(|| self.associated(target))
        } else if self.is_open(decl) {
            self.integer_scalar(ty).map(|_| self.types.intern(Type::Member(target)))
        } else if self.is_being_defined(decl)
            && args != self.identity(decl)
            && self.integer_scalar(ty).is_some()
        {
            Some(self.types.intern(Type::Deferred(target)))
        } else if self.decls[decl].body.is_running() {
            self.report_cycle(decl);
            Some(Ty::ERROR)
        } else {
            self.constant_value(decl).map(|value| self.subst(value, args))
        };
        match term {
            Some(term) => self.term_value(term, ty, span),
            None => {
                self.cx.frame.callees.push(decl);
                self.push(ExprKind::Initializer(target, None), ty, span)
            }
        }
    }

    fn is_being_defined(&self, decl: DeclId) -> bool {
        self.decls[decl].value.is_running() || self.decls[decl].body.is_running()
    }

    fn field(&mut self, target: DeclRef, object: Object, span: Span) -> ExprId {
        let parent = self.decls[target.decl].parent;
        let object = match (self.decls[parent].block_variable, object) {
            (Some(block), Object::Implicit | Object::Type) => Object::Value(self.variable(
                DeclRef { decl: block, ..target },
                Storage::Parameter,
                span,
            )),
            _ => object,
        };
        let owner = self.named(parent, target.args);
        let whole = match self.instance(target.decl, owner, object, span) {
            Ok(whole) => whole,
            Err(error) => return error,
        };
        let Some((at, bits)) = self.field_position(target.decl) else {
            return self.error_value(span);
        };
        let (ty, stored) = (self.type_of(target.decl), self.fields(parent)[at as usize].ty);
        let stored = self.subst(stored, target.args);
        let field = self.push(ExprKind::Field(whole, at), stored, span);
        bits.map_or(field, |bits| self.push(ExprKind::BitField(field, bits), ty, span))
    }

    /// The `this` for a method, property or subscript, if it has one.
    pub(super) fn receiver_for(
        &mut self,
        target: DeclRef,
        object: Object,
        span: Span,
    ) -> Result<Option<ExprId>, ExprId> {
        let Some(receiver) = self.signature(target.decl).receiver else { return Ok(None) };
        let ty = self.subst(receiver.ty, target.args);
        self.instance(target.decl, ty, object, span).map(Some)
    }

    fn instance(
        &mut self,
        member: DeclId,
        owner: Ty,
        object: Object,
        span: Span,
    ) -> Result<ExprId, ExprId> {
        let value = match object {
            Object::Value(value) => Some(value),
            // `Base::method()` is about `this` too.
            Object::Implicit | Object::Type => {
                self.use_local(Name::THIS).map(|this| self.local_value(this, span))
            }
        };
        let owner = self.canonical(owner);
        if owner == Ty::ERROR || value.is_some_and(|value| self.ty(value) == Ty::ERROR) {
            return Err(self.error_value(span));
        }
        if let Some(converted) = value.and_then(|value| self.upcast(value, owner)) {
            return Ok(converted);
        }
        let (noun, name) = (self.decls[member].kind.noun(), self.name(member));
        let message = format!("the {noun} `{name}` needs a value of type `{}`", self.show(owner));
        Err(self.fail(Code::NeedsInstance, span, message))
    }

    pub(super) fn accessed(&mut self, target: DeclRef, args: Vec<ExprId>, span: Span) -> ExprId {
        let ty = self.signature(target.decl).result;
        let ty = self.subst(ty, target.args);
        self.cx.frame.callees.extend(self.accessor(target.decl, ast::AccessorKind::Get));
        self.push(ExprKind::Accessed(target, args.into()), ty, span)
    }
}
