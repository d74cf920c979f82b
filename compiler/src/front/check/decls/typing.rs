//! The types, values and bases of declarations.

use std::rc::Rc;

use super::{DeclId, Kind, Query, Storage};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{BinaryOp, Scalar, limits};
use crate::front::check::{Checker, DeclRef, LibraryItem, Operation, StmtKind, Ty, Type};
use crate::front::syntax::ast::{self, AttributeKind, DeclKind};

impl Checker<'_> {
    pub(in crate::front::check) fn report_cycle(&mut self, decl: DeclId) {
        let message = match self.decls[decl].kind {
            Kind::Extension => "the type of this extension depends on itself".into(),
            _ => format!("`{}` is defined in terms of itself", self.name(decl)),
        };
        self.session.report(Code::Cycle, self.decls[decl].span, message);
    }

    /// See [`super::Decl::ty`].
    pub fn type_of(&mut self, decl: DeclId) -> Ty {
        match self.decls[decl].ty.clone() {
            Query::Done(ty) => return ty,
            Query::Running => self.report_cycle(decl),
            Query::Pending if self.is_too_deep(decl) => {}
            Query::Pending => {
                self.decls[decl].ty = Query::Running;
                let ty = self.within(decl, |this| this.check_type_of(decl));
                self.decls[decl].ty = Query::Done(ty);
                return ty;
            }
        }
        Ty::ERROR
    }

    fn check_type_of(&mut self, decl: DeclId) -> Ty {
        let syntax = self.decls[decl].syntax.clone();
        match (self.decls[decl].kind, &syntax.kind) {
            (Kind::GenericParam(_), _) => self.value_param_type(decl),
            (Kind::GlobalTypeParam, _) => self.type_param_argument(decl),
            (_, DeclKind::Alias { target, .. }) => {
                let (ty, keywords) = (self.ordered_type(target), &syntax.modifiers.keywords);
                self.with_order(ty, keywords.iter().find_map(|(keyword, _)| keyword.matrix_order()))
            }
            (_, DeclKind::Extension { target, .. }) => self.written_type(target),
            (_, DeclKind::Enum { bases, .. }) => {
                let mut tag = Ty::INT;
                for (at, base) in bases.iter().enumerate() {
                    let ty = self.written_type(base);
                    let message = match self.types[ty] {
                        _ if ty == Ty::ERROR || self.is_interface(ty) => continue,
                        Type::Scalar(scalar) if !scalar.is_float() && at == 0 => {
                            tag = ty;
                            continue;
                        }
                        Type::Scalar(scalar) if !scalar.is_float() => {
                            "an enum has one type for its values, which comes first"
                        }
                        _ => "the values of an enum must be integers",
                    };
                    self.error(Code::InvalidBase, base.span, message);
                }
                tag
            }
            (_, DeclKind::ConstantBlock(_)) => {
                let contents = self.declared_type(self.decls[decl].members[0]);
                self.library_type(LibraryItem::ConstantBuffer, &[contents])
            }
            (Kind::Error, _) => Ty::ERROR,
            (_, DeclKind::Variable(variable)) => {
                let written = variable.ty.as_ref().map(|ty| self.variable_type(ty));
                match written {
                    Some(ty) if variable.init.is_none() || !self.lacks_length(ty) => ty,
                    _ if variable.init.is_some() => self.infer_from_initializer(decl, written),
                    _ => self.missing_type(syntax.name),
                }
            }
            _ => Ty::ERROR,
        }
    }

    pub(in crate::front::check) fn missing_type(&mut self, name: ast::Ident) -> Ty {
        let message = format!("`{}` needs a type or an initial value", self.text(name.name));
        self.error(Code::InvalidDeclaration, name.span, message);
        Ty::ERROR
    }

    pub fn lacks_length(&self, ty: Ty) -> bool {
        matches!(self.types[ty], Type::Array(_, Ty::UNSIZED))
    }

    /// The syntax of a generic parameter that the user wrote, and of the declaration that has it.
    fn written_param(&self, param: DeclId) -> (Rc<ast::Decl>, usize) {
        let owner = &self.decls[self.decls[param].parent];
        (owner.syntax.clone(), (self.decls[param].first_param - owner.first_param) as usize)
    }

    fn value_param_type(&mut self, param: DeclId) -> Ty {
        let (owner, at) = self.written_param(param);
        let Some(syntax) = owner.generics.params.get(at).and_then(|it| it.value_type.as_ref())
        else {
            return Ty::INT;
        };
        let ty = self.written_type(syntax);
        if ty == Ty::ERROR || self.integer_scalar(ty).is_some() || self.is_abstract(ty) {
            return ty;
        }
        let message = format!(
            "a generic value must be an integer, a bool or an enum, not `{}`",
            self.show(ty)
        );
        self.error(Code::InvalidType, syntax.span, message);
        Ty::ERROR
    }

    pub fn enum_scalar(&mut self, decl: DeclId) -> Scalar {
        let ty = self.type_of(decl);
        if let Type::Scalar(scalar) = self.types[ty] { scalar } else { Scalar::I32 }
    }

    /// See [`super::Decl::value`]. `None` for a constant that is no integer, or does not fold.
    pub fn constant_value(&mut self, decl: DeclId) -> Option<Ty> {
        match self.decls[decl].value.clone() {
            Query::Done(value) => return value,
            Query::Running => self.report_cycle(decl),
            Query::Pending if self.is_too_deep(decl) => {}
            Query::Pending => {
                self.decls[decl].value = Query::Running;
                let value = self.within(decl, |this| this.check_constant_value(decl));
                self.decls[decl].value = Query::Done(value);
                return value;
            }
        }
        Some(Ty::ERROR)
    }

    fn check_constant_value(&mut self, decl: DeclId) -> Option<Ty> {
        match self.decls[decl].kind {
            Kind::GenericParam(_) => self.param_default(decl),
            Kind::EnumCase => Some(self.case_value(decl)),
            Kind::Variable(Storage::Constant) => {
                let ty = self.type_of(decl);
                self.integer_scalar(ty)?;
                match self.body(decl)?.code.kind {
                    StmtKind::Return(Some(value)) => self.fold(value),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn param_default(&mut self, param: DeclId) -> Option<Ty> {
        let (owner, at) = self.written_param(param);
        let syntax = owner.generics.params.get(at)?.default.as_ref()?;
        let default = self.generic_argument(syntax);
        let later_params = self.decls[self.decls[param].parent].params[at..].to_vec();
        for later in later_params {
            let ty = self.param_type(later);
            if self.types.mentions(default, ty) {
                let message = format!(
                    "this default uses `{}`, which does not come before it",
                    self.name(later)
                );
                self.error(Code::GenericArguments, syntax.span, message);
                return Some(Ty::ERROR);
            }
        }
        if default != Ty::ERROR && self.is_value_term(default) != self.decls[param].is_value_param()
        {
            let message =
                format!("`{}` cannot be the default of `{}`", self.show(default), self.name(param));
            self.error(Code::GenericArguments, syntax.span, message);
            return Some(Ty::ERROR);
        }
        Some(default)
    }

    fn case_value(&mut self, case: DeclId) -> Ty {
        let (parent, syntax) = (self.decls[case].parent, self.decls[case].syntax.clone());
        let scalar = self.enum_scalar(parent);
        if let DeclKind::EnumCase(Some(value)) = &syntax.kind {
            let value = self.value(value);
            let value = self.expect_constant(value, "the value of an enum case");
            return self.apply(Operation::Convert(scalar), &[value]);
        }
        let is_flags = self.has_attribute(parent, AttributeKind::Flags);
        let cases = self.decls[parent].members.clone();
        let before = &cases[..cases.partition_point(|&it| it < case)];
        // In order, so that a long enum does not recurse once per case.
        let unknown =
            before.iter().rposition(|&it| !matches!(self.decls[it].value, Query::Pending));
        let mut previous = None;
        for &earlier in &before[unknown.unwrap_or(0)..] {
            previous = self.constant_value(earlier);
        }
        let one = self.types.int(1);
        match previous {
            None => self.types.int(is_flags.into()),
            Some(previous) if is_flags && self.types.as_int(previous) != Some(0) => {
                self.apply(Operation::Binary(BinaryOp::ShiftLeft, scalar), &[previous, one])
            }
            Some(previous) => {
                self.apply(Operation::Binary(BinaryOp::Add, scalar), &[previous, one])
            }
        }
    }

    /// What a declaration names after its colon, with conjunctions taken apart. While they are
    /// being resolved there are none, since that looks names up in the declaration itself.
    pub fn bases(&mut self, decl: DeclId) -> Rc<[(Ty, Span)]> {
        match &self.decls[decl].bases {
            Query::Done(bases) => return bases.clone(),
            Query::Running => self.provisional += 1,
            Query::Pending => {
                if self.is_too_deep(decl) {
                    self.session.halt();
                    self.decls[decl].bases = Query::Done([].into());
                    return Rc::new([]);
                }
                self.decls[decl].bases = Query::Running;
                let bases: Rc<[_]> = self.within(decl, |this| this.check_bases(decl)).into();
                self.decls[decl].bases = Query::Done(bases.clone());
                return bases;
            }
        }
        Rc::new([])
    }

    fn check_bases(&mut self, decl: DeclId) -> Vec<(Ty, Span)> {
        let syntax = self.decls[decl].syntax.clone();
        let written = match &syntax.kind {
            DeclKind::Struct(body)
            | DeclKind::Interface(body)
            | DeclKind::Extension { body, .. } => &body.bases,
            DeclKind::Enum { bases, .. } | DeclKind::Alias { bases, .. } => bases,
            DeclKind::AssociatedType { bounds } | DeclKind::GlobalTypeParam { bounds } => bounds,
            _ => return Vec::new(),
        };
        let kind = self.decls[decl].kind;
        let mut bases = Vec::new();
        for (at, syntax) in written.iter().enumerate() {
            let ty = self.written_type(syntax);
            for base in self.conjuncts(ty) {
                let is_struct =
                    self.as_kind(base, Kind::Struct).is_some() && self.as_builtin(base).is_none();
                let term = self.types[base];
                let problem = match term {
                    Type::Error => {
                        self.index.broken.insert(decl);
                        continue;
                    }
                    Type::Named(it) if self.inherits_from(it.decl, decl) => {
                        format!("`{}` inherits from itself", self.name(decl))
                    }
                    Type::Named(it)
                        if kind != Kind::AssociatedType
                            && kind != Kind::GlobalTypeParam
                            && self.is_sealed(it.decl) =>
                    {
                        format!(
                            "only its own module can inherit from `{}`, which is {}",
                            self.show(base),
                            if is_struct { "not `[open]`" } else { "`[sealed]`" }
                        )
                    }
                    _ if self.is_interface(base) => {
                        bases.push((base, syntax.span));
                        continue;
                    }
                    _ if kind == Kind::Enum => continue,
                    _ if !is_struct || kind != Kind::Struct => {
                        format!("`{}` is not an interface", self.show(base))
                    }
                    _ if at > 0 => "a struct has one base struct, which comes first".into(),
                    _ if self.modules[self.module()].version >= 2026 => {
                        "structs cannot inherit from structs in Slang 2026; hold it as a field"
                            .into()
                    }
                    _ => {
                        bases.push((base, syntax.span));
                        continue;
                    }
                };
                self.index.broken.insert(decl);
                self.error(Code::InvalidBase, syntax.span, problem);
            }
        }
        bases
    }

    /// A struct is sealed to other modules unless it says otherwise, and an interface is open.
    fn is_sealed(&self, base: DeclId) -> bool {
        let it = &self.decls[base];
        ![self.module(), super::ModuleId::LIBRARY].contains(&it.module)
            && match it.kind {
                Kind::Struct => self.attribute(base, AttributeKind::Open).is_none(),
                _ => self.has_attribute(base, AttributeKind::Sealed),
            }
    }

    pub fn conjuncts(&self, ty: Ty) -> Vec<Ty> {
        match self.types[ty] {
            Type::Both(a, b) => [self.conjuncts(a), self.conjuncts(b)].concat(),
            _ => vec![ty],
        }
    }

    /// Whether `decl` is `ancestor`, or names it among its bases at any depth.
    pub fn inherits_from(&mut self, decl: DeclId, ancestor: DeclId) -> bool {
        let (mut seen, mut at) = (vec![decl], 0);
        while let Some(&next) = seen.get(at) {
            if next == ancestor {
                return true;
            }
            for &(base, _) in self.bases(next).iter() {
                if let Type::Named(base) = self.types[base]
                    && !seen.contains(&base.decl)
                {
                    seen.push(base.decl);
                }
            }
            if seen.len() > limits::ANCESTORS {
                let message =
                    format!("`{}` inherits from over {} types", self.name(decl), limits::ANCESTORS);
                self.error(Code::LimitExceeded, self.decls[decl].span, message);
                self.session.halt();
                return true;
            }
            at += 1;
        }
        false
    }

    pub fn base_struct(&mut self, it: DeclRef) -> Option<Ty> {
        if self.decls[it.decl].builtin.is_some() {
            return None;
        }
        let &(base, _) = self.bases(it.decl).first()?;
        self.as_kind(base, Kind::Struct)?;
        Some(self.subst(base, it.args))
    }
}
