//! The rules on one declaration.

use super::Bearer;
use crate::base::diagnostic::Code;
use crate::base::{Name, Set};
use crate::front::check::{
    Builtin, Checker, Constraint, DeclId, FieldRole, Kind, ModuleId, Storage, Ty, Type, Visibility,
};
use crate::front::syntax::ast::{self, AttributeKind, DeclKind, Keyword};
use crate::ir::BufferKind;

impl Checker<'_> {
    pub(super) fn check_declaration(&mut self, decl: DeclId) {
        let (kind, syntax) = (self.decls[decl].kind, self.decls[decl].syntax.clone());
        if matches!(kind, Kind::Root | Kind::Section(_)) {
            return;
        }
        self.check_modifiers(&syntax, Bearer::Declaration(kind));
        self.check_attributes(decl);
        self.check_redefinition(decl);
        self.check_generic_params(decl);
        self.check_visibility(decl);
        self.check_dynamic_interfaces(decl);
        match (kind, &syntax.kind) {
            (Kind::Struct, _) => self.check_fields_of(decl),
            (Kind::Extension, _) => self.check_extension(decl),
            (Kind::Variable(storage), _) => self.check_variable(decl, storage),
            (Kind::Function | Kind::Constructor | Kind::Accessor(_), _) => {
                self.check_function(decl)
            }
            (Kind::Property, DeclKind::Property(it))
            | (Kind::Subscript, DeclKind::Subscript(it)) => self.check_accessors(decl, it),
            (Kind::Alias, _) => self.check_alias(decl),
            (Kind::StaticAssert, DeclKind::StaticAssert(call)) => self.check_static_assertion(call),
            _ => {}
        }
    }

    pub(super) fn reject(&mut self, code: Code, decl: DeclId, message: impl Into<String>) {
        self.error(code, self.decls[decl].span, message);
    }

    /// `struct Name;`
    pub fn is_declared_only(&self, decl: DeclId) -> bool {
        matches!(&self.decls[decl].syntax.kind, DeclKind::Struct(body) if body.members.is_none())
    }

    pub(super) fn check_redefinition(&mut self, decl: DeclId) {
        let it = &self.decls[decl];
        if it.name == Name::EMPTY
            || matches!(it.kind, Kind::Accessor(_))
            || it.module == ModuleId::LIBRARY
        {
            return;
        }
        let (name, parent, module) = (it.name, it.parent, it.module);
        for other in self.filed(self.filing_scope(parent), name).to_vec() {
            let (a, b) = (&self.decls[decl], &self.decls[other]);
            let is_linked = a.has(Keyword::Extern) || b.has(Keyword::Extern);
            let is_ignored = matches!(b.kind, Kind::Error | Kind::GenericParam(_))
                || b.members.first() == Some(&decl) && b.kind != Kind::Enum;
            let is_exported_twice = a.has(Keyword::Export) && b.has(Keyword::Export);
            if other >= decl || b.module != module && !is_exported_twice || is_linked || is_ignored
            {
                continue;
            }
            let clashes = match a.kind.is_overloadable() && b.kind.is_overloadable() {
                true if a.kind != Kind::Subscript
                    && self.requirement_of(decl).is_none()
                    && !(a.has_body() && b.has_body()) =>
                {
                    self.check_redeclaration(decl, other);
                    false
                }
                true => {
                    !self.decls[decl].has(Keyword::Postfix)
                        && !self.decls[other].has(Keyword::Postfix)
                        && self.has_same_parameters(decl, other)
                }
                false => !self.is_declared_only(decl) && !self.is_declared_only(other),
            };
            if clashes {
                let (message, first) = (
                    format!("`{}` is already defined", self.show_declaration(decl)),
                    self.decls[other].span,
                );
                self.error(Code::Redefinition, self.decls[decl].span, message)
                    .related(first, "the first is here");
                return;
            }
        }
    }

    fn check_redeclaration(&mut self, decl: DeclId, first: DeclId) {
        if !self.has_same_parameters(decl, first) {
            return;
        }
        let (found, wanted, args) =
            (self.signature(decl).result, self.signature(first).result, self.identity(decl));
        let wanted = self.subst(wanted, args);
        if found != wanted && found != Ty::ERROR && wanted != Ty::ERROR {
            let message = format!(
                "`{}` is already declared to return `{}`",
                self.show_declaration(decl),
                self.show(wanted)
            );
            let place = self.decls[first].span;
            self.error(Code::Redefinition, self.decls[decl].span, message)
                .related(place, "the first is here");
        }
    }

    fn check_generic_params(&mut self, decl: DeclId) {
        let params = self.decls[decl].written_params().to_vec();
        for (at, &param) in params.iter().enumerate() {
            let (it, before) = (&self.decls[param], &params[..at]);
            if before.iter().any(|&other| self.decls[other].name == it.name) {
                self.reject(
                    Code::Redefinition,
                    param,
                    format!("there are two generic parameters named `{}`", self.name(param)),
                );
            } else if !it.is_pack() && before.iter().any(|&other| self.decls[other].is_pack()) {
                self.reject(Code::InvalidPack, param, "packs must be the last generic parameters");
            }
        }
    }

    fn check_visibility(&mut self, decl: DeclId) {
        let it = &self.decls[decl];
        let (visibility, kind, parent) = (it.visibility, it.kind, &self.decls[it.parent]);
        if it.has(Keyword::Private) && !parent.kind.has_instances() {
            return self.reject(
                Code::InvalidModifier,
                decl,
                "only the members of a type can be `private`",
            );
        }
        if it.has(Keyword::Private) && parent.kind == Kind::Interface {
            return self.reject(
                Code::InvalidModifier,
                decl,
                "a requirement of an interface cannot be `private`",
            );
        }
        if !it.has(Keyword::Public) {
            return;
        }
        if parent.kind == Kind::Struct
            && parent.visibility < visibility
            && parent.block_variable.is_none()
        {
            let message = format!(
                "`{}` cannot be more visible than the struct `{}`",
                self.name(decl),
                self.name(it.parent)
            );
            return self.reject(Code::NotVisible, decl, message);
        }
        let mut pending = match kind {
            Kind::Alias | Kind::Field | Kind::Variable(_) if it.members.is_empty() => {
                vec![self.type_of(decl)]
            }
            _ if kind.has_signature() => {
                let signature = self.signature(decl);
                signature.params.iter().map(|it| it.ty).chain([signature.result]).collect()
            }
            _ => Vec::new(),
        };
        let mut seen = Set::default();
        while let Some(ty) = pending.pop() {
            if let Type::Named(used) = self.types[ty]
                && self.decls[used.decl].visibility < Visibility::Public
            {
                let message = format!(
                    "`{}` is public, but its type uses `{}`, which is not",
                    self.name(decl),
                    self.name(used.decl)
                );
                return self.reject(Code::NotVisible, decl, message);
            }
            pending.extend(self.types.parts(ty).into_iter().filter(|&part| seen.insert(part)));
        }
    }

    fn check_fields_of(&mut self, decl: DeclId) {
        let fields = self.fields(decl);
        for (at, field) in fields.iter().enumerate() {
            let place = if let FieldRole::Declared(field) = field.role { field } else { decl };
            if self.stores(field.ty, &|this, ty| matches!(this.types[ty], Type::Named(it) if it.decl == decl && this.is_self_reference(it))) {
                self.reject(Code::Cycle, decl, format!("`{}` contains itself, so it has no size", self.name(decl)));
                self.decls[decl].fields = crate::front::check::Query::Done([].into());
                return;
            }
            if at + 1 < fields.len()
                && self.stores(field.ty, &Self::lacks_length)
                && !self.stores(field.ty, &Self::is_resource)
            {
                self.reject(
                    Code::InvalidType,
                    place,
                    "only the last field of a struct can have no fixed size",
                );
            }
            self.check_buffer_contents(place, field.ty);
            if place != decl {
                self.check_resource(place, field.ty);
            }
        }
    }

    /// Whether the arguments are the struct's own parameters, or grow from them. `Box<Box<int>>`
    /// holds another `Box`, but ends.
    fn is_self_reference(&self, it: crate::front::check::DeclRef) -> bool {
        let args = &self.types[it.args];
        args.is_empty()
            || args.iter().all(|&arg| !self.types.is_closed(arg))
                && !args.iter().any(|&arg| matches!(self.types[arg], Type::Member(_)))
    }

    fn check_buffer_contents(&mut self, place: DeclId, mut ty: Ty) {
        let is_array = matches!(self.types[ty], Type::Array(..));
        let is_block = |this: &Self, ty| {
            matches!(this.as_builtin(ty), Some((Builtin::Buffer(BufferKind::ParameterBlock), _)))
        };
        if is_array && self.stores(ty, &is_block) {
            return self.reject(
                Code::Unsupported,
                place,
                "an array cannot hold a `ParameterBlock`, since each takes a whole set",
            );
        }
        while let Type::Array(element, _) = self.types[ty] {
            ty = element;
        }
        if let Some((
            Builtin::Buffer(BufferKind::Structured { .. } | BufferKind::Storage { .. }),
            contents,
        )) = self.as_builtin(ty)
            && self.stores(contents, &Self::is_resource)
        {
            let message = format!(
                "a storage buffer holds only data, and `{}` has a resource in it",
                self.show(contents)
            );
            self.reject(Code::InvalidType, place, message);
        }
    }

    fn check_extension(&mut self, decl: DeclId) {
        let target = self.type_of(decl);
        if self.is_interface(target) {
            let name = self.show(target);
            let message =
                format!("an interface cannot be extended; write `extension<T : {name}> T`");
            return self.reject(Code::InvalidDeclaration, decl, message);
        }
        if matches!(self.types[target], Type::Param(..))
            && self.constraints(decl).is_empty()
            && !self.is_broken(target)
        {
            let message = format!(
                "an extension cannot be for every type; give `{}` a constraint",
                self.show(target)
            );
            return self.reject(Code::InvalidDeclaration, decl, message);
        }
        if self.as_kind(target, Kind::Struct).is_some()
            && self.decls[decl].module != ModuleId::LIBRARY
        {
            self.check_struct_extension(decl, target);
        }
        let mut sources = vec![target];
        for constraint in self.constraints(decl).iter() {
            match *constraint {
                Constraint::Conforms { interface, .. } => sources.push(interface),
                Constraint::Equals(a, b) => sources.extend([a, b]),
                Constraint::NonEmpty(_) => {}
            }
        }
        for param in self.decls[decl].params.clone() {
            let ty = self.param_type(param);
            if target != Ty::ERROR
                && !self.index.matrix_orders.contains(&param)
                && !sources.iter().any(|&source| self.types.mentions(source, ty))
            {
                let message =
                    format!("the extended type does not determine `{}`", self.name(param));
                self.reject(Code::GenericArguments, param, message);
            }
        }
    }

    fn check_struct_extension(&mut self, decl: DeclId, target: Ty) {
        for constructor in self.filed(decl, Name::INIT).to_vec() {
            if self.decls[constructor].function().is_some_and(|it| it.params.is_empty()) {
                self.reject(
                    Code::InvalidDeclaration,
                    constructor,
                    "a constructor without parameters must stand in the struct itself",
                );
            }
        }
        let DeclKind::Extension { body, .. } = &self.decls[decl].syntax.clone().kind else {
            return;
        };
        for member in body.members.iter().flatten() {
            let restates_field = matches!(member.kind, DeclKind::Variable(_))
                && member.modifiers.has(Keyword::Extern);
            if restates_field && self.members(target, member.name.name).is_empty() {
                self.report_unknown_member(target, member.name);
            } else if restates_field
                && member.modifiers.attribute(AttributeKind::DerivativeMember).is_none()
                && !member.modifiers.has(Keyword::Static)
            {
                self.error(
                    Code::InvalidDeclaration,
                    member.name.span,
                    "an extension restates a field only to give it a `[DerivativeMember]`",
                );
            }
        }
    }

    fn check_alias(&mut self, decl: DeclId) {
        let subject = self.type_of(decl);
        for &(interface, span) in self.bases(decl).iter() {
            let constraint = Constraint::Conforms { subject, interface, optional: false };
            if !self.holds(constraint) {
                let message = self.explain_unmet(constraint);
                self.error(Code::UnmetConstraint, span, message);
            }
        }
    }

    fn check_variable(&mut self, decl: DeclId, storage: Storage) {
        let (it, name) = (&self.decls[decl], self.name(decl));
        let is_requirement = self.requirement_of(decl).is_some();
        match (storage, it.has_initializer()) {
            (Storage::Constant, true) if is_requirement => {
                self.reject(
                    Code::InvalidDeclaration,
                    decl,
                    "a constant that an interface requires cannot have a value",
                );
            }
            (Storage::Constant, false) if !is_requirement && !it.has(Keyword::Extern) => {
                self.reject(
                    Code::InvalidDeclaration,
                    decl,
                    format!("the constant `{name}` needs a value"),
                );
            }
            (Storage::Constant, true) if it.has(Keyword::Constexpr) && !it.has(Keyword::Static) => {
                self.reject(
                    Code::InvalidModifier,
                    decl,
                    format!("write `static` before the constant `{name}`"),
                );
            }
            (Storage::Groupshared, true) => self.report_groupshared_initializer(decl),
            (Storage::Parameter, true) if it.has(Keyword::Const) || it.has(Keyword::Uniform) => {
                let message = format!(
                    "the host supplies `{name}`, so it takes no value; a constant is `static const`"
                );
                self.reject(Code::InvalidDeclaration, decl, message);
            }
            (Storage::Parameter, true) => {
                let message = format!(
                    "the host supplies `{name}`, so this value is not used; a constant is `static const`"
                );
                self.warn(Code::IgnoredInitializer, it.span, message);
            }
            _ => {}
        }
        let has = |kind| self.has_attribute(decl, kind);
        let is_push_constant = has(AttributeKind::PushConstant);
        let is_supplied = is_push_constant
            || has(AttributeKind::SpecializationConstant)
            || has(AttributeKind::ConstantId);
        if self.decls[decl].has(Keyword::Static) && is_supplied {
            let message =
                "the host supplies a push or specialization constant, so it cannot be `static`";
            self.reject(Code::InvalidModifier, decl, message);
        }
        if storage == Storage::Specialization && is_push_constant {
            self.reject(
                Code::InvalidAttribute,
                decl,
                "a specialization constant cannot be a push constant too",
            );
        }
        let ty = self.type_of(decl);
        self.check_buffer_contents(decl, ty);
        self.check_resource(decl, ty);
        if storage != Storage::Parameter && self.stores(ty, &Self::lacks_length) {
            self.reject(
                Code::InvalidType,
                decl,
                format!("a variable needs a size, and `{}` has none", self.show(ty)),
            );
        }
    }

    pub(in crate::front::check) fn report_groupshared_initializer(&mut self, decl: DeclId) {
        self.reject(
            Code::InvalidDeclaration,
            decl,
            "`groupshared` memory cannot have an initializer; assign to it in one thread",
        );
    }

    fn check_function(&mut self, decl: DeclId) {
        let signature = self.signature(decl);
        self.check_optional(signature.result, self.decls[decl].span);
        signature.params.iter().for_each(|param| self.check_optional(param.ty, param.span));
        for param in signature.params.iter().filter_map(|it| it.syntax.as_ref()) {
            self.check_modifiers(param, Bearer::Parameter);
        }
        let it = &self.decls[decl];
        if signature.result == Ty::VOID && self.has_attribute(decl, AttributeKind::NoDiscard) {
            self.reject(
                Code::InvalidAttribute,
                decl,
                "`[NoDiscard]` needs a function that returns a value",
            );
        } else if it.kind == Kind::Constructor
            && it.has_body()
            && self.requirement_of(decl).is_some()
        {
            self.reject(
                Code::InvalidDeclaration,
                decl,
                "a constructor in an interface cannot have a body",
            );
        } else if self.has_attribute(decl, AttributeKind::Mutating)
            && signature.receiver.is_none()
            && it.kind != Kind::Constructor
        {
            self.reject(
                Code::InvalidAttribute,
                decl,
                "`[mutating]` is for methods that are not `static`",
            );
        }
    }

    fn check_accessors(&mut self, decl: DeclId, syntax: &ast::Accessed) {
        let ty = self.signature(decl).result;
        for (at, accessor) in syntax.accessors.iter().enumerate() {
            let written = accessor.param_type.as_ref().map(|it| self.written_type(it));
            let problem = if syntax.accessors[..at].iter().any(|it| it.kind == accessor.kind) {
                "this accessor is already defined"
            } else if written.is_some_and(|it| it != ty && it != Ty::ERROR && ty != Ty::ERROR) {
                "the new value must have the type that the getter returns"
            } else if accessor.body.is_some()
                && self.requirement_of(decl).is_some()
                && syntax.accessors.iter().any(|it| it.body.is_none())
            {
                "in an interface, all accessors have a default or none has"
            } else {
                continue;
            };
            self.error(Code::InvalidDeclaration, accessor.span, problem);
        }
    }

    fn check_static_assertion(&mut self, call: &ast::Expr) {
        let ast::ExprKind::Call(_, args) = &call.kind else { return };
        let Some(condition) = args.first() else { return };
        let value = self.value_as(condition, Ty::BOOL);
        let term = self.expect_constant(value, "the condition of `static_assert`");
        if self.types.as_int(term) == Some(0) {
            let message = match args.get(1).map(|it| &it.kind) {
                Some(&ast::ExprKind::String(text)) => {
                    format!("static assertion failed: {}", self.text(text))
                }
                _ => "static assertion failed".into(),
            };
            self.error(Code::StaticAssertion, condition.span, message);
        }
    }

    /// The rules that need all bodies and conformances.
    pub(super) fn check_uses(&mut self, decl: DeclId) {
        let it = &self.decls[decl];
        if it.kind == Kind::Function
            && it.has(Keyword::Override)
            && !self.index.overriders.contains(&decl)
        {
            let owner = self.owner(decl).map(|it| self.self_type(it));
            if !owner.is_some_and(|it| self.is_broken(it)) {
                self.reject(
                    Code::InvalidModifier,
                    decl,
                    format!("`{}` overrides nothing", self.name(decl)),
                );
            }
        } else if it.kind == Kind::Variable(Storage::Constant)
            && let Some(input) = self.runtime_input(decl)
        {
            let ty = self.type_of(decl);
            // A constant may be another name for a resource.
            if !self.stores(ty, &Self::is_resource) {
                let message = format!(
                    "the constant `{}` depends on `{}`, which is only known at run time",
                    self.name(decl),
                    self.name(input)
                );
                self.error(Code::NotConstant, self.decls[decl].span, message)
                    .note("a `static` variable may depend on it");
            }
        }
    }

    fn runtime_input(&mut self, root: DeclId) -> Option<DeclId> {
        let (mut seen, mut pending) = (Set::default(), vec![root]);
        while let Some(decl) = pending.pop() {
            let Some(body) = self.body(decl) else { continue };
            if body.runtime_input.is_some() {
                return body.runtime_input;
            }
            let is_own = |it: &DeclId| {
                self.decls[*it].module != ModuleId::LIBRARY
                    && !matches!(self.decls[*it].kind, Kind::Variable(_))
            };
            pending
                .extend(body.callees.iter().copied().filter(|it| is_own(it) && seen.insert(*it)));
        }
        None
    }
}
